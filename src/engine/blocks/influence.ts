import { gather, rowsWhere } from '@shared/arrays';
import { buildTree } from '../neighbours/kd-tree';
import { createSearch } from '../neighbours/search';
import { createRandom } from '../random';
import { declusterWeights } from '../statistics/decluster';
import { cellIndices, GridFrame, type Grid } from './grid';

/** Points scattered through the estimated blocks, whatever their number, and the fewest that a small domain gets. */
const PROBES = { all: 60_000, fewestInDomain: 5_000 };

export interface EstimatedGround {
  grid: Grid;
  cells: Uint32Array;
  fraction: Float32Array;
  domains: Uint8Array;
  /** NaN where a block was left empty. */
  estimate: Float32Array;
}

/** How much of these rows, in blocks, is nearer to each point than to any other. The points are in the grid's frame. */
function volumesNearest(
  { grid, cells, fraction }: EstimatedGround,
  rows: Int32Array,
  points: Float64Array,
  probes: number,
): Float64Array {
  const search = createSearch(buildTree(points, 3), { count: 1 });
  const random = createRandom(1);
  const volumes = new Float64Array(points.length / 3);
  for (let probe = 0; probe < probes; probe++) {
    const row = rows[Math.floor(((probe + random.uniform()) * rows.length) / probes)];
    search.find(cellIndices(grid, cells[row]).map((index, axis) => (index + random.uniform()) * grid.size[axis]));
    volumes[search.rows[0]] += (fraction[row] * rows.length) / probes;
  }
  return volumes;
}

/**
 * Declustering weights that cover the same ground as the blocks. Each cell of samples weighs as much as the estimated
 * rock of their domain that is nearest to them: their polygons of influence (Isaaks and Srivastava 1989, chapter 10).
 * Cells of equal weight would stand for the drilled ground alone, which is mostly richer than its fringe.
 */
export function groundWeights(
  ground: EstimatedGround,
  samples: { points: Float64Array; domains: Int32Array; lengths?: Float64Array },
  cellSize: number,
): Float64Array {
  const { estimate, domains } = ground;
  const local = new GridFrame(ground.grid).allToLocal(samples.points);
  const estimated = rowsWhere(estimate.length, (row) => !Number.isNaN(estimate[row]));
  const lengths = samples.lengths?.every((length) => length > 0) ? samples.lengths : undefined;
  const weights = new Float64Array(samples.domains.length);
  for (const domain of new Set(samples.domains)) {
    const rows = estimated.filter((row) => domains[row] === domain);
    if (rows.length === 0) continue;
    const members = rowsWhere(weights.length, (sample) => samples.domains[sample] === domain);
    const probes = Math.max(PROBES.fewestInDomain, Math.ceil((PROBES.all * rows.length) / estimated.length));
    const shares = declusterWeights(
      [0, 1, 2].map((axis) => Float64Array.from(members, (sample) => local[3 * sample + axis])),
      [cellSize, cellSize, cellSize],
      lengths && gather(lengths, members),
      volumesNearest(ground, rows, gather(local, members, 3), probes),
    );
    members.forEach((sample, at) => (weights[sample] = shares[at]));
  }
  return weights;
}
