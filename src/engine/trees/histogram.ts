import { roundUp } from '../numeric/kernel-memory';
import { layOut } from '../numeric/wasm-arrays';
import { MAX_BINS } from './binning';
import instantiate from './histogram.as.ts?wasm';

/** The functions of histogram.as.ts. Their arguments are addresses, counts and plain numbers. */
type Loops = Record<'fill' | 'subtract' | 'findSplit' | 'partition' | 'lower', (...values: number[]) => number>;

/** A leaf of a growing tree, and the best way to split it. */
export interface Leaf {
  rows: number;
  /** Of its residuals. */
  sum: number;
  /** The addresses of the bits that mark its rows, and of its histogram. */
  members: number;
  histogram: number;
  feature: number;
  /** The last bin that goes left. */
  bin: number;
  /** The fall in squared error; 0 where it cannot be split. */
  gain: number;
  leftSum: number;
  leftRows: number;
}

/** The residuals of the training rows, and their histograms in each leaf of one tree at a time. */
export interface Histograms {
  /** Starts a tree. */
  root(): Leaf;
  split(parent: Leaf): [Leaf, Leaf];
  /** Takes a step off the residuals of a leaf's rows. */
  lower(leaf: Leaf, step: number): void;
}

let instance: ReturnType<typeof instantiate<Loops>> | undefined;

/** `target` is centred. All histograms of a thread share one memory, so these are void once others are made. */
export function histogramsOf(
  binCodes: Uint8Array,
  target: Float64Array,
  maxLeaves: number,
  leafRows: number,
): Histograms {
  const loops = (instance ??= instantiate<Loops>());
  const [width, stride] = [binCodes.length / target.length, roundUp(target.length, 64)];
  const [memberBytes, histogramLength] = [stride / 8, width * MAX_BINS * 2];
  const { codes, residuals, spare, result, everyRow, whole, memberships, histograms } = layOut(loops.memory, {
    codes: [Uint8Array, width * stride],
    residuals: [Float64Array, stride],
    spare: [Int32Array, target.length],
    result: [Float64Array, 3],
    everyRow: [Uint8Array, memberBytes],
    whole: [Float64Array, histogramLength],
    memberships: [Uint8Array, maxLeaves * memberBytes],
    histograms: [Float64Array, maxLeaves * histogramLength],
  });
  for (let feature = 0; feature < width; feature++) {
    codes.set(binCodes.subarray(feature * target.length, (feature + 1) * target.length), feature * stride);
  }
  residuals.set(target);
  everyRow.fill(0).fill(255, 0, target.length >> 3)[target.length >> 3] = 2 ** (target.length % 8) - 1;
  const [codesAt, residualsAt, spareAt, resultAt] = [codes, residuals, spare, result].map((each) => each.byteOffset);
  const count = (histogram: number, members: number): number =>
    loops.fill(histogram, members, codesAt, stride, width, residualsAt, spareAt);
  count(whole.byteOffset, everyRow.byteOffset);
  let total = target.reduce((sum, value) => sum + value, 0);
  let leafCount = 0;

  function leafOf(rows: number, sum: number, members: number, histogram: number): Leaf {
    const unsplit = (sum * sum) / rows;
    // The margin keeps rounding from passing for a gain.
    const best = loops.findSplit(histogram, width, sum, rows, leafRows, unsplit * (1 + 1e-12), resultAt);
    return {
      rows,
      sum,
      members,
      histogram,
      feature: Math.floor(best / MAX_BINS),
      bin: best % MAX_BINS,
      gain: best < 0 ? 0 : result[0] - unsplit,
      leftSum: result[1],
      leftRows: result[2],
    };
  }

  return {
    root() {
      leafCount = 1;
      memberships.set(everyRow);
      histograms.set(whole);
      return leafOf(target.length, total, memberships.byteOffset, histograms.byteOffset);
    },
    split({ rows, sum, leftRows, leftSum, feature, bin, members, histogram }) {
      // Only the smaller branch is counted; the larger one is what remains of the parent.
      const leftIsSmaller = 2 * leftRows < rows;
      const moved = memberships.byteOffset + leafCount * memberBytes;
      const counted = histograms.byteOffset + 8 * leafCount++ * histogramLength;
      loops.partition(members, moved, codesAt + feature * stride, stride, bin, Number(leftIsSmaller));
      count(counted, moved);
      loops.subtract(histogram, counted, width);
      return leftIsSmaller
        ? [leafOf(leftRows, leftSum, moved, counted), leafOf(rows - leftRows, sum - leftSum, members, histogram)]
        : [leafOf(leftRows, leftSum, members, histogram), leafOf(rows - leftRows, sum - leftSum, moved, counted)];
    },
    lower({ rows, members, histogram }, step) {
      loops.lower(histogram, members, stride, width, residualsAt, whole.byteOffset, step);
      total -= rows * step;
    },
  };
}
