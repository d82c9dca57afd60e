import { Workspace, type Room } from '../numeric/workspace';
import { MOST_IN_A_LEAF, type KdTree } from './kd-tree';
import instantiate from './search.as.ts?wasm';

export interface SearchRules {
  /** The most neighbours to find. */
  count: number;
  /** Points farther than this are ignored. */
  radius?: number;
  /** The hole of each row, numbered from 0. `mostPerGroup` and leaving a group out need it. */
  groups?: Int32Array;
  mostPerGroup?: number;
  /** The most from each octant (quadrant in two dimensions) around the query. */
  mostPerOctant?: number;
}

export const EVERY_OCTANT = -1;

interface Kernel {
  find(tree: number, answer: number, octant: number, leftOut: number): number;
}

const USUAL_BYTES = 2 ** 25;
const ENTRY_BYTES = 16;
const DEEPEST = 40;

let threadWorkspace: Workspace<Kernel> | undefined;

/** A tree and its rules in the search kernel's memory, as search.as.ts describes, with an answer for each octant. */
export class PlacedTree {
  readonly capacity: number;
  private readonly workspace = (threadWorkspace ??= new Workspace(instantiate<Kernel>(), USUAL_BYTES));
  private readonly groupCount: number;
  private room?: Room<'query' | 'answers'>;

  constructor(
    private readonly tree: KdTree,
    private readonly rules: SearchRules,
  ) {
    this.capacity = Math.min(rules.count, rules.mostPerOctant ?? Infinity, tree.rows.length);
    this.groupCount = rules.groups?.reduce((most, group) => Math.max(most, group + 1), 1) ?? 1;
  }

  /** Writes the rows nearest to the point at `values[offset]`, and their squared distances, and gives their number. */
  find(
    values: ArrayLike<number>,
    offset: number,
    octant: number,
    leftOutGroup: number,
    { rows, squaredDistances }: { rows: Int32Array; squaredDistances: Float64Array },
  ): number {
    if (this.capacity === 0) return 0;
    const { workspace } = this;
    const { start, at } = workspace.holds(this.room) ? this.room : this.moveIn();
    const { floats, integers } = workspace;
    for (let axis = 0; axis < this.tree.dimensions; axis++) floats[(at.query >>> 3) + axis] = values[offset + axis];
    const answer = at.answers + (octant + 1) * (this.capacity + 1) * ENTRY_BYTES;
    const found = workspace.kernel.find(start, answer, octant, leftOutGroup < this.groupCount ? leftOutGroup : -1);
    for (let slot = 0, entry = (answer + ENTRY_BYTES) >>> 3; slot < found; slot++, entry += 2) {
      squaredDistances[slot] = floats[entry];
      rows[slot] = integers[2 * entry + 3];
    }
    return found;
  }

  private moveIn(): Room<'query' | 'answers'> {
    const { workspace, capacity, groupCount } = this;
    const { width, leafCount, leafStarts, points, rows, boxes } = this.tree;
    const { groups, mostPerGroup = Infinity, radius = Infinity, mostPerOctant } = this.rules;
    const positions = MOST_IN_A_LEAF * leafCount;
    // In the order of the kernel's `Tree`.
    const parts = {
      query: 8 * width,
      points: 8 * width * positions,
      boxes: 32 * width * leafCount,
      rows: 4 * positions,
      groups: 4 * positions,
      leaves: 4 * leafCount,
      held: 4 * groupCount,
      limits: 8 * groupCount,
      limited: 4 * (groupCount + 1),
      marked: 4 * capacity,
      pending: 16 * DEEPEST,
      distances: 8 * MOST_IN_A_LEAF,
      answers: (mostPerOctant === undefined ? 1 : 9) * (capacity + 1) * ENTRY_BYTES,
    };
    const room = workspace.take(parts, this.room);
    const { floats, integers } = workspace;
    const { at } = room;
    floats[room.start / 8] = radius ** 2;
    const limit = groups && mostPerGroup < capacity ? mostPerGroup : 0;
    integers.set([width, leafCount, capacity, limit, ...Object.values(at)], room.start / 4 + 2);
    floats.fill(Infinity, at.limits / 8, at.limits / 8 + groupCount);
    // A place without a point is at no distance.
    floats.fill(NaN, at.points / 8, at.points / 8 + width * positions);
    for (let leaf = 0; leaf < leafCount; leaf++) {
      const count = (integers[at.leaves / 4 + leaf] = leafStarts[leaf + 1] - leafStarts[leaf]);
      for (let place = 0, from = leafStarts[leaf]; place < count; place++, from++) {
        integers[at.rows / 4 + leaf * MOST_IN_A_LEAF + place] = rows[from];
        if (groups) integers[at.groups / 4 + leaf * MOST_IN_A_LEAF + place] = groups[rows[from]];
        for (let axis = 0; axis < width; axis++) {
          floats[at.points / 8 + (leaf * width + axis) * MOST_IN_A_LEAF + place] = points[from * width + axis];
        }
      }
    }
    for (let child = 2; child < 2 * leafCount; child++) {
      for (let end = 0; end < 2 * width; end++) {
        floats[at.boxes / 8 + 4 * width * (child >> 1) + 2 * end + (child & 1)] = boxes[2 * width * child + end];
      }
    }
    return (this.room = room);
  }
}
