// The loops of histogram boosting. `codes` holds a column of bins (u8) for each feature, `stride` bytes each: a multiple
// of 64. A leaf's rows are the set bits of its `members`, which has a bit for each of those bytes.
// A histogram holds 256 bins for each feature, and a bin the sum of its residuals and its count (two f64).
import { multiplySubtract } from '../numeric/lanes.as';

const FEATURE_BYTES: usize = 256 * 16;

function addToBin(histogram: usize, code: u8, entry: v128): void {
  const bin = histogram + 16 * <usize>code;
  v128.store(bin, f64x2.add(v128.load(bin), entry));
}

function addRow(histogram: usize, codes: usize, stride: usize, width: usize, residuals: usize, row: usize): void {
  const entry = v128.load64_lane(residuals + 8 * row, f64x2.splat(1), 0);
  const end = histogram + width * FEATURE_BYTES;
  let own = codes + row;
  for (; histogram + 2 * FEATURE_BYTES < end; histogram += 3 * FEATURE_BYTES, own += 3 * stride) {
    inline.always(addToBin(histogram, load<u8>(own), entry));
    inline.always(addToBin(histogram + FEATURE_BYTES, load<u8>(own + stride), entry));
    inline.always(addToBin(histogram + 2 * FEATURE_BYTES, load<u8>(own + 2 * stride), entry));
  }
  for (; histogram < end; histogram += FEATURE_BYTES, own += stride)
    inline.always(addToBin(histogram, load<u8>(own), entry));
}

/** `spare` has room for a list of the rows. */
export function fill(
  histogram: usize,
  members: usize,
  codes: usize,
  stride: usize,
  width: usize,
  residuals: usize,
  spare: usize,
): void {
  memory.fill(histogram, 0, width * FEATURE_BYTES);
  let end = spare;
  for (let first: usize = 0; first < stride; first += 64, members += 8) {
    for (let bits = load<u64>(members); bits != 0; bits &= bits - 1, end += 4)
      store<usize>(end, first + <usize>ctz(bits));
  }
  // Rows in a hole share bins, and each sum would wait for the last. So the list is read at three places in turn.
  const third = ((end - spare) / 12) * 4;
  for (let at = spare; at < spare + third; at += 4) {
    inline.always(addRow(histogram, codes, stride, width, residuals, load<usize>(at)));
    inline.always(addRow(histogram, codes, stride, width, residuals, load<usize>(at + third)));
    inline.always(addRow(histogram, codes, stride, width, residuals, load<usize>(at + 2 * third)));
  }
  for (let at = spare + 3 * third; at < end; at += 4)
    addRow(histogram, codes, stride, width, residuals, load<usize>(at));
}

export function subtract(whole: usize, part: usize, width: usize): void {
  for (const end = whole + width * FEATURE_BYTES; whole < end; whole += 16, part += 16)
    v128.store(whole, f64x2.sub(v128.load(whole), v128.load(part)));
}

/**
 * Finds the split with the largest Σ (sum of a side)² / (rows of that side), if any is above `score`. Gives its feature
 * × 256 + the last bin that goes left, or −1, and writes its score, its left sum and its left rows to `result`.
 */
export function findSplit(
  histogram: usize,
  width: usize,
  sum: f64,
  rows: f64,
  leafRows: f64,
  score: f64,
  result: usize,
): i32 {
  let best = -1;
  const whole = f64x2(sum, rows);
  for (let first = histogram; first < histogram + width * FEATURE_BYTES; first += FEATURE_BYTES) {
    let left = f64x2.splat(0);
    for (let bin = first; ; bin += 16) {
      if (load<u64>(bin, 8) == 0) continue;
      left = f64x2.add(left, v128.load(bin));
      const right = f64x2.sub(whole, left);
      const leftRows = f64x2.extract_lane(left, 1);
      const rightRows = f64x2.extract_lane(right, 1);
      if (rightRows < leafRows) break;
      // The score times both counts, to spare two divisions a bin.
      const leftSum = f64x2.extract_lane(left, 0);
      const rightSum = f64x2.extract_lane(right, 0);
      const scaled = leftSum * leftSum * rightRows + rightSum * rightSum * leftRows;
      if (scaled <= score * (leftRows * rightRows) || leftRows < leafRows) continue;
      score = scaled / (leftRows * rightRows);
      best = <i32>((bin - histogram) / 16);
      store<f64>(result, score);
      v128.store(result, left, 8);
    }
  }
  return best;
}

function sixteenAtMost(codes: usize, lastBin: v128): u64 {
  return <u64>i8x16.bitmask(i8x16.le_u(v128.load(codes), lastBin));
}

/** Moves the members whose code is at most `lastBin`, or else all the others, to `moved`. */
export function partition(
  members: usize,
  moved: usize,
  codes: usize,
  stride: usize,
  lastBin: u8,
  movesLeft: bool,
): void {
  const last = i8x16.splat(lastBin);
  const flip: u64 = movesLeft ? 0 : u64.MAX_VALUE;
  for (const end = codes + stride; codes < end; codes += 64, members += 8, moved += 8) {
    const own = load<u64>(members);
    let taken: u64 = 0;
    if (own != 0) {
      const low = inline.always(sixteenAtMost(codes, last)) | (inline.always(sixteenAtMost(codes + 16, last)) << 16);
      const high =
        inline.always(sixteenAtMost(codes + 32, last)) | (inline.always(sixteenAtMost(codes + 48, last)) << 16);
      taken = own & ((low | (high << 32)) ^ flip);
      store<u64>(members, own ^ taken);
    }
    store<u64>(moved, taken);
  }
}

/** Takes a step off the residuals of a leaf's rows, and off their sums in `whole`, the histogram of all rows. */
export function lower(
  histogram: usize,
  members: usize,
  stride: usize,
  width: usize,
  residuals: usize,
  whole: usize,
  step: f64,
): void {
  for (const end = residuals + 8 * stride; residuals < end; residuals += 8 * 64, members += 8) {
    let bits = load<u64>(members);
    if (bits == u64.MAX_VALUE) {
      for (let at = residuals; at < residuals + 8 * 64; at += 16)
        v128.store(at, f64x2.sub(v128.load(at), f64x2.splat(step)));
      continue;
    }
    for (; bits != 0; bits &= bits - 1) {
      const residual = residuals + 8 * <usize>ctz(bits);
      store<f64>(residual, load<f64>(residual) - step);
    }
  }
  const steps = f64x2(step, 0);
  for (const end = whole + width * FEATURE_BYTES; whole < end; whole += 16, histogram += 16)
    v128.store(whole, inline.always(multiplySubtract<f64>(steps, v128.load64_splat(histogram, 8), v128.load(whole))));
}
