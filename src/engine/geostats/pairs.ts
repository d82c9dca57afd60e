import { rowsWhere } from '@shared/arrays';
import { layOut } from '../numeric/wasm-arrays';
import { BIN_LENGTH } from './pair-sums';
import instantiate from './pairs.as.ts?wasm';
import { extentOf, type Samples } from './samples';

// The layout that pairs.as.ts describes, counted in float64s.
const CHUNK_TAILS = 64;
const CHUNK_ARRAYS = 6;
const [COPIES, COPY_LENGTH] = [4, 6];

type Kernel = Record<'configure' | 'addAlongAxes' | 'addOnPlanes', (...values: number[]) => void>;
let instance: ReturnType<typeof instantiate<Kernel>> | undefined;

interface Cones {
  axes: ArrayLike<number>;
  leastCosine: number;
  bandwidth: number;
  /** How far, in lags, the first bin reaches below zero. */
  shift: number;
}

/** How pairs are sorted: into a set of bins for each cone, or into a square map for each of the planes xy, xz and yz. */
export type Binning = { reach: number; lag: number } & (({ binCount: number } & Cones) | { side: number });

/** In order of the longest axis, a head's tails end where that axis alone puts them out of reach. */
function sweepOf(points: Float64Array, reach: number): { order: Int32Array; ends: Int32Array; candidates: number } {
  const extent = extentOf(points);
  const longest = extent.indexOf(Math.max(...extent));
  const along = (row: number): number => points[3 * row + longest];
  const order = rowsWhere(points.length / 3).sort((first, second) => along(first) - along(second));
  const ends = new Int32Array(order.length);
  let candidates = 0;
  for (let head = 0, end = 0; head < order.length; head++) {
    while (end < order.length && along(order[end]) - along(order[head]) <= reach) end++;
    candidates += (ends[head] = end) - head - 1;
  }
  return { order, ends, candidates };
}

/**
 * Sums each pair of distinct places within reach once. Where more than `mostPairs` would have to be looked at, every
 * nth is, with all samples taking part alike; that n is the `stride`.
 */
export function sumPairs(
  { points, values }: Pick<Samples, 'points' | 'values'>,
  binning: Binning,
  mostPairs: number,
): { sums: Float64Array[]; stride: number } {
  const kernel = (instance ??= instantiate<Kernel>());
  const { order, ends, candidates } = sweepOf(points, binning.reach);
  const stride = Math.max(1, Math.ceil(candidates / mostPairs));
  const [setCount, binCount] = 'side' in binning ? [3, binning.side ** 2] : [binning.axes.length / 3, binning.binCount];

  // Every nth sample lies in one run, so that a head's tails are side by side.
  const runLength = Math.ceil(order.length / stride);
  const length = runLength * stride + CHUNK_TAILS;
  const placeOf = (rank: number): number => (rank % stride) * runLength + Math.floor(rank / stride);
  const { chunk, copies, samples, axes } = layOut(kernel.memory, {
    chunk: [Float64Array, CHUNK_ARRAYS * CHUNK_TAILS],
    copies: [Float64Array, setCount * binCount * COPIES * COPY_LENGTH],
    samples: [Float64Array, 4 * length],
    axes: [Float64Array, 3 * setCount],
  });
  copies.fill(0);
  for (const [rank, row] of order.entries()) {
    for (let axis = 0; axis < 3; axis++) samples[axis * length + placeOf(rank)] = points[3 * row + axis];
    samples[3 * length + placeOf(rank)] = values[row];
  }
  if ('axes' in binning) axes.set(binning.axes);
  kernel.configure(
    samples.byteOffset,
    8 * length,
    chunk.byteOffset,
    copies.byteOffset,
    binCount,
    binning.reach,
    binning.lag,
  );

  for (let rank = 0; rank < order.length; rank++) {
    // The golden ratio spreads the starts evenly, in step with no pattern of drilling.
    const start = rank + 1 + Math.floor(((rank * 0.6180339887) % 1) * stride);
    const [head, from] = [8 * placeOf(rank), 8 * placeOf(start)];
    const to = from + 8 * Math.max(0, Math.ceil((ends[rank] - start) / stride));
    if ('side' in binning) kernel.addOnPlanes(head, from, to, binning.side);
    else
      kernel.addAlongAxes(
        head,
        from,
        to,
        axes.byteOffset,
        setCount,
        binning.leastCosine,
        binning.bandwidth,
        binning.shift,
      );
  }

  const sums = Array.from({ length: setCount }, (_, set) =>
    new Float64Array(binCount * BIN_LENGTH).map((sum, at) => {
      const first = (set * binCount + Math.floor(at / BIN_LENGTH)) * COPIES * COPY_LENGTH + (at % BIN_LENGTH);
      for (let copy = 0; copy < COPIES; copy++) sum += copies[first + copy * COPY_LENGTH];
      return sum;
    }),
  );
  return { sums, stride };
}
