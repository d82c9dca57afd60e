import type { KdTree } from './kd-tree';
import { EVERY_OCTANT, PlacedTree, type SearchRules } from './placed-tree';

export type { SearchRules };

/** The answer to the latest query, nearest first and ties by row. The next query overwrites it. */
export interface Search {
  readonly rows: Int32Array;
  readonly squaredDistances: Float64Array;
  /** Searches around the point that starts at `values[offset]`, and gives the number found. */
  find(values: ArrayLike<number>, offset?: number, leftOutGroup?: number): number;
}

type Answer = Omit<Search, 'find'>;

/** Ranks after every row. */
const NO_ROW = 2 ** 30 - 1;

const answerFor = (count: number): Answer => ({
  rows: new Int32Array(count),
  squaredDistances: new Float64Array(count),
});

class NearestSearch implements Search {
  readonly rows: Int32Array;
  readonly squaredDistances: Float64Array;

  constructor(private readonly tree: PlacedTree) {
    ({ rows: this.rows, squaredDistances: this.squaredDistances } = answerFor(tree.capacity));
  }

  find(values: ArrayLike<number>, offset = 0, leftOutGroup = -1): number {
    return this.tree.find(values, offset, EVERY_OCTANT, leftOutGroup, this);
  }
}

/** Searches each octant by itself, then takes the nearest of them all that the limit for a group allows. */
class OctantSearch implements Search {
  readonly rows: Int32Array;
  readonly squaredDistances: Float64Array;
  private readonly tree: PlacedTree;
  private readonly octants: Answer[];
  private readonly foundIn = new Int32Array(8);
  private readonly nextIn = new Int32Array(8);

  constructor(
    tree: KdTree,
    private readonly rules: SearchRules,
  ) {
    ({ rows: this.rows, squaredDistances: this.squaredDistances } = answerFor(Math.min(rules.count, tree.rows.length)));
    this.tree = new PlacedTree(tree, rules);
    this.octants = Array.from({ length: 2 ** Math.min(tree.dimensions, 3) }, () => answerFor(this.tree.capacity));
  }

  find(values: ArrayLike<number>, offset = 0, leftOutGroup = -1): number {
    const { octants, foundIn, nextIn } = this;
    for (let octant = 0; octant < octants.length; octant++) {
      foundIn[octant] = this.tree.find(values, offset, octant, leftOutGroup, octants[octant]);
      nextIn[octant] = 0;
    }
    let found = 0;
    while (found < this.rows.length) {
      let chosen = -1;
      let row = NO_ROW;
      let distance = Infinity;
      for (let octant = 0; octant < octants.length; octant++) {
        if (nextIn[octant] === foundIn[octant]) continue;
        const nextRow = octants[octant].rows[nextIn[octant]];
        const nextDistance = octants[octant].squaredDistances[nextIn[octant]];
        if (nextDistance > distance || (nextDistance === distance && nextRow > row)) continue;
        chosen = octant;
        row = nextRow;
        distance = nextDistance;
      }
      if (chosen < 0) break;
      nextIn[chosen]++;
      if (this.groupIsFull(row, found)) continue;
      this.rows[found] = row;
      this.squaredDistances[found++] = distance;
    }
    return found;
  }

  private groupIsFull(row: number, found: number): boolean {
    const { groups, mostPerGroup } = this.rules;
    if (!groups || mostPerGroup === undefined) return false;
    let held = 0;
    for (let slot = 0; slot < found; slot++) held += +(groups[this.rows[slot]] === groups[row]);
    return held >= mostPerGroup;
  }
}

/** A search over a tree. Make one for each thread and reuse it: `find` allocates nothing. */
export function createSearch(tree: KdTree, rules: SearchRules): Search {
  return rules.mostPerOctant === undefined
    ? new NearestSearch(new PlacedTree(tree, rules))
    : new OctantSearch(tree, rules);
}
