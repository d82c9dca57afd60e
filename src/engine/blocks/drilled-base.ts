import { boundsOf, type Surface } from '../surfaces/mesh';
import { groundFromCollars } from '../surfaces/topography';
import { GridFrame, type Grid, type Triple } from './grid';
import type { Samples } from './samples';

/** The sine of 30°. A flatter hole does not say how deep the ground was tested. */
const LEAST_STEEPNESS = 0.5;
const MOST_VERTICES = 10_000;

export interface Drilling extends Pick<Samples, 'points' | 'holes'> {
  lengths?: Float64Array;
}

/** The elevation at which each sample's hole ends; NaN for a flat hole or a lone sample. */
function endElevations({ points, holes, lengths }: Drilling): Float64Array {
  const ends = new Float64Array(holes.length).fill(NaN);
  const heightOf = (sample: number): number => points[3 * sample + 2];
  for (const samples of Map.groupBy(holes.keys(), (sample) => holes[sample]).values()) {
    samples.sort((one, other) => heightOf(one) - heightOf(other));
    const [lowest, highest] = [samples[0], samples.at(-1)!];
    const span = Math.hypot(...[0, 1, 2].map((axis) => points[3 * highest + axis] - points[3 * lowest + axis]));
    const steepness = (heightOf(highest) - heightOf(lowest)) / span;
    if (!(steepness >= LEAST_STEEPNESS)) continue;
    const lastLength = lengths?.[lowest] || span / (samples.length - 1);
    for (const sample of samples) ends[sample] = heightOf(lowest) - (steepness * lastLength) / 2;
  }
  return ends;
}

/** The lowest of the points in each square of a plan, with squares wide enough to leave a manageable number. */
function lowestInSquares(points: Triple[], side: number): Triple[] {
  const lowest = new Map<string, Triple>();
  for (const point of points) {
    const square = `${Math.floor(point[0] / side)},${Math.floor(point[1] / side)}`;
    if (point[2] < (lowest.get(square)?.[2] ?? Infinity)) lowest.set(square, point);
  }
  const kept = [...lowest.values()];
  return kept.length > MOST_VERTICES ? lowestInSquares(kept, 2 * side) : kept;
}

const upsideDown = (points: Float64Array): Float64Array => points.map((value, at) => (at % 3 === 2 ? -value : value));

/**
 * The base of the drilling: a sheet that lies, under each hole, as deep as that hole ends. It is the ground through the
 * collars turned over, so it passes under a short hole among deep ones. Under flat holes and lone samples it is `reach`
 * deep, and where there is nothing else there is no base.
 */
export function baseOfDrilling(drillings: Drilling[], grid: Grid, reach: number): Surface | undefined {
  const ends = drillings.map(endElevations);
  if (ends.every((elevations) => elevations.every(Number.isNaN))) return undefined;
  const feet = drillings.flatMap(({ points }, set) =>
    Array.from(ends[set], (end, sample): Triple => {
      const [x, y, z] = points.subarray(3 * sample, 3 * sample + 3);
      return [x, y, Number.isNaN(end) ? z - reach : end];
    }),
  );
  const frame = new GridFrame(grid);
  const [width, length] = grid.size.map((size, axis) => size * grid.count[axis]);
  const cover = boundsOf([0, width].flatMap((x) => [0, length].flatMap((y) => frame.toWorld(x, y, 0))));
  const vertices = Float64Array.from(lowestInSquares(feet, Math.min(reach, grid.size[0], grid.size[1]) / 2).flat());
  const { surface } = groundFromCollars(upsideDown(vertices), cover);
  return { ...surface, vertices: upsideDown(surface.vertices) };
}
