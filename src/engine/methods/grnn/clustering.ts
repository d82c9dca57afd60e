import { gather, rowsWhere } from '@shared/arrays';
import { PointSet } from '../../kernels/point-set';
import { roundUp } from '../../numeric/kernel-memory';
import { someRows } from '../../tuning/held-out';
import { shrinkBy } from '../../tuning/stretches';
import type { Inputs } from '../method';
import { type Distance, measureOf, type Patterns } from './smoothing';

export interface Clusters {
  radius: number;
  /** For each row, the row that is the centre of its cluster. */
  centreOf: Int32Array;
}

const MOST_MEASURED = 10_000;

/** Specht's one pass: a row joins the nearest centre within the radius, or else is a new one. Gives up past `most` centres. */
export function clusterRows(inputs: Inputs, distance: Distance, radius: number, most = Infinity): Clusters | undefined {
  const points = new PointSet(inputs.values, inputs.width, measureOf(distance), 2);
  const [distances, minima] = [points.newArray(), points.newArray()];
  const reach = distance === 'euclidean' ? radius ** 2 : radius;
  const centres: number[] = [];
  const centreOf = new Int32Array(inputs.rows);
  for (let row = 0; row < inputs.rows; row++) {
    const padded = roundUp(centres.length, 4);
    points.measure(inputs.values, row, distances.byteOffset, 4 * padded);
    distances.fill(Infinity, centres.length, padded);
    const nearest = points.loops.minimum(distances.byteOffset, 4 * padded, minima.byteOffset);
    centreOf[row] = nearest <= reach ? centres[distances.indexOf(nearest)] : row;
    if (nearest <= reach) continue;
    points.place(centres.length, row);
    if (centres.push(row) > most) return undefined;
  }
  return { radius, centreOf };
}

/** The published rule: the least distance between two rows, plus 5% (under 50 rows) or 10% of the span of those distances. */
export function publishedRadius(inputs: Inputs, distance: Distance, seed: number): number {
  const rows = someRows(rowsWhere(inputs.rows), MOST_MEASURED, seed);
  if (rows.length < 2) return 0;
  const values = gather(inputs.values, rows, inputs.width);
  const points = new PointSet(values, inputs.width, measureOf(distance), 1);
  const distances = points.newArray();
  let least = Infinity;
  let greatest = 0;
  for (let row = 1; row < rows.length; row++) {
    points.measure(values, row, distances.byteOffset, 4 * roundUp(row, 4));
    for (let other = 0; other < row; other++) {
      if (distances[other] < least) least = distances[other];
      if (distances[other] > greatest) greatest = distances[other];
    }
  }
  if (distance === 'euclidean') [least, greatest] = [Math.sqrt(least), Math.sqrt(greatest)];
  return least + (inputs.rows < 50 ? 0.05 : 0.1) * (greatest - least);
}

/** Rows this near one another, counted in σ, weigh nearly alike from anywhere. */
const NEAR_IN_SIGMAS = 0.5;

/** Merges only what the smoothing would blur anyway, or nothing if that leaves more than `most` centres. */
export function clustersWithinSigma(
  inputs: Inputs,
  distance: Distance,
  sigmas: Float64Array,
  most: number,
): Clusters | undefined {
  const clusters = clusterRows({ ...inputs, values: shrinkBy(inputs.values, sigmas) }, distance, NEAR_IN_SIGMAS, most);
  return clusters && { ...clusters, radius: NEAR_IN_SIGMAS * Math.min(...sigmas) };
}

export function patternsOf(inputs: Inputs, target: Float64Array, centreOf: Int32Array): Patterns {
  const sums = new Float64Array(inputs.rows);
  const counts = new Float64Array(inputs.rows);
  for (const [row, centre] of centreOf.entries()) {
    sums[centre] += target[row];
    counts[centre]++;
  }
  const centres = rowsWhere(inputs.rows, (row) => centreOf[row] === row);
  return {
    centres: gather(inputs.values, centres, inputs.width),
    sums: gather(sums, centres),
    counts: gather(counts, centres),
  };
}
