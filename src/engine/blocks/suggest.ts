import { formatNumber } from '@shared/number-format';
import { buildTree } from '../neighbours/kd-tree';
import { createSearch } from '../neighbours/search';
import { quantilesOf } from '../statistics/summary';
import { boundsOf } from '../surfaces/mesh';
import { GridFrame, type Grid, type Triple } from './grid';
import type { Samples } from './samples';

const PROBES = 2000;
/** On a square pattern these are all one spacing away; on fences they weigh both spacings. */
const NEIGHBOURING_HOLES = 4;
/** A suggested grid has no more blocks than this near the samples, and no more cells than this over their extent. */
const MOST_SUGGESTED = { blocks: 1_000_000, cells: 100_000_000, cellsASide: 10_000 };
const ROUND_SIZES = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];

/** The median, over the samples, of the mean distance to the four nearest other holes. */
export function drillSpacing({ points, holes }: Pick<Samples, 'points' | 'holes'>): number {
  const search = createSearch(buildTree(points, 3), { count: NEIGHBOURING_HOLES, groups: holes, mostPerGroup: 1 });
  const means: number[] = [];
  for (let sample = 0; sample < holes.length; sample += Math.ceil(holes.length / PROBES)) {
    const found = search.find(points, 3 * sample, holes[sample]);
    means.push(
      search.squaredDistances.subarray(0, found).reduce((sum, squared) => sum + Math.sqrt(squared), 0) / found,
    );
  }
  const { low, high } = boundsOf(points);
  return quantilesOf(means, [0.5])[0] || Math.hypot(...high.map((end, axis) => end - low[axis])) / 10 || 1;
}

function roundSize(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  const misfit = (size: number): number => Math.abs(Math.log((size * power) / rough));
  return Number(
    (power * ROUND_SIZES.reduce((best, size) => (misfit(size) < misfit(best) ? size : best))).toPrecision(2),
  );
}

export const suggestMaxDistance = (spacing: number): number => Number((1.5 * spacing).toPrecision(2));

/** About the volume, or on a plan the area, within `reach` of the points: that of the cubes that hold or touch one. */
function roomAround(points: Float64Array, reach: number, isPlan: boolean): number {
  const side = reach / 1.5;
  const held = new Map<string, number[]>();
  for (let at = 0; at < points.length; at += 3) {
    const cube = [0, 1, 2].map((axis) => Math.floor(points[at + axis] / side));
    held.set(cube.join(), cube);
  }
  const [steps, stepsUp] = [[-1, 0, 1], isPlan ? [0] : [-1, 0, 1]];
  const near = new Set<string>();
  for (const [x, y, z] of held.values())
    for (const east of steps)
      for (const north of steps) for (const up of stepsUp) near.add(`${x + east},${y + north},${z + up}`);
  return near.size * side ** (isPlan ? 2 : 3);
}

/** Half the drill spacing across and half that in height, but no lower than a sample is long. */
export function suggestSize(points: Float64Array, spacing: number, sampleLength: number, isPlan: boolean): Triple {
  const { low, high } = boundsOf(points);
  let room: number | undefined;
  for (let width = spacing / 2; ; width *= 1.25) {
    const across = roundSize(width);
    const size: Triple = [across, across, isPlan ? 1 : roundSize(Math.min(across, Math.max(across / 2, sampleLength)))];
    const counts = size.map((length, axis) => 1 + (high[axis] - low[axis]) / length);
    const cells = counts[0] * counts[1] * counts[2];
    if (cells <= MOST_SUGGESTED.blocks) return size;
    if (cells > MOST_SUGGESTED.cells || Math.max(...counts) > MOST_SUGGESTED.cellsASide) continue;
    // Around a long or scattered deposit most cells stay empty, and cost next to nothing.
    room ??= roomAround(points, suggestMaxDistance(spacing), isPlan);
    if (room / (size[0] * size[1] * size[2]) <= MOST_SUGGESTED.blocks) return size;
  }
}

/** Points about a sixth of the drill spacing apart: a closer mesh sees no more of the estimate's shape. */
export function suggestPoints(size: Triple, spacing: number, isPlan: boolean): Triple {
  const [across, along, up] = size.map((length) => Math.max(2, Math.min(4, Math.round((6 * length) / spacing))));
  return isPlan ? [4, 4, 1] : [across, along, up];
}

export interface GridRequest {
  size: Triple;
  rotation: number;
  origin?: Triple;
  count?: Triple;
  isPlan: boolean;
}

/** The grid asked for, completed so as to hold the points and `margin` around them, with faces on multiples of its size. */
export function fitGrid(
  { size, rotation, origin, count, isPlan }: GridRequest,
  points: Float64Array,
  margin: number,
): Grid {
  const frame = new GridFrame({ origin: origin ?? [0, 0, 0], size, count: [1, 1, 1], rotation });
  const { low, high } = boundsOf(frame.allToLocal(points));
  const start = size.map((length, axis) =>
    origin || (isPlan && axis === 2) ? 0 : length * Math.floor((low[axis] - margin) / length),
  ) as Triple;
  const needed = size.map((length, axis) =>
    isPlan && axis === 2 ? 1 : Math.max(1, Math.ceil((high[axis] + margin - start[axis]) / length)),
  ) as Triple;
  const corner = origin ?? (frame.toWorld(...start).map((value) => Number(value.toFixed(6))) as Triple);
  return { origin: corner, size, count: count ?? needed, rotation };
}

export function describeSize(size: Triple, unit?: string): string {
  return `${size.map((length) => formatNumber(length)).join(' × ')}${unit ? ` ${unit}` : ''}`;
}
