// AssemblyScript. Sums over rows of products of columns. A column is `bytes` long, a multiple of 16.
// The sums are float64, in rows padded to a multiple of three. What the padding holds means nothing.
import { laneSum, multiplyAdd } from './lanes.as';

function addLanes<T>(address: usize, lanes: v128): void {
  store<f64>(address, load<f64>(address) + inline.always(laneSum<T>(lanes)));
}

/** Three columns by three, which is what the vector registers hold. They lie `stride` bytes apart. */
export function addTile<T>(
  left: usize,
  right: usize,
  bytes: usize,
  stride: usize,
  sums: usize,
  sumRowBytes: usize,
): void {
  const zero = f32x4.splat(0);
  let sum00 = zero;
  let sum01 = zero;
  let sum02 = zero;
  let sum10 = zero;
  let sum11 = zero;
  let sum12 = zero;
  let sum20 = zero;
  let sum21 = zero;
  let sum22 = zero;
  const twoColumns = stride << 1;
  const end = left + bytes;
  do {
    const right0 = v128.load(right);
    const right1 = v128.load(right + stride);
    const right2 = v128.load(right + twoColumns);
    let value = v128.load(left);
    sum00 = inline.always(multiplyAdd<T>(value, right0, sum00));
    sum01 = inline.always(multiplyAdd<T>(value, right1, sum01));
    sum02 = inline.always(multiplyAdd<T>(value, right2, sum02));
    value = v128.load(left + stride);
    sum10 = inline.always(multiplyAdd<T>(value, right0, sum10));
    sum11 = inline.always(multiplyAdd<T>(value, right1, sum11));
    sum12 = inline.always(multiplyAdd<T>(value, right2, sum12));
    value = v128.load(left + twoColumns);
    sum20 = inline.always(multiplyAdd<T>(value, right0, sum20));
    sum21 = inline.always(multiplyAdd<T>(value, right1, sum21));
    sum22 = inline.always(multiplyAdd<T>(value, right2, sum22));
    left += 16;
    right += 16;
  } while (left < end);
  inline.always(addLanes<T>(sums, sum00));
  inline.always(addLanes<T>(sums + 8, sum01));
  inline.always(addLanes<T>(sums + 16, sum02));
  sums += sumRowBytes;
  inline.always(addLanes<T>(sums, sum10));
  inline.always(addLanes<T>(sums + 8, sum11));
  inline.always(addLanes<T>(sums + 16, sum12));
  sums += sumRowBytes;
  inline.always(addLanes<T>(sums, sum20));
  inline.always(addLanes<T>(sums + 8, sum21));
  inline.always(addLanes<T>(sums + 16, sum22));
}

/** Adds to the lower triangle of `sums` the products of every two of `width` columns, a multiple of three. */
export function addProducts<T>(columns: usize, bytes: usize, width: usize, sums: usize): void {
  for (let left: usize = 0; left < width; left += 3) {
    for (let right: usize = 0; right <= left; right += 3) {
      const corner = sums + 8 * (left * width + right);
      addTile<T>(columns + left * bytes, columns + right * bytes, bytes, bytes, corner, 8 * width);
    }
  }
}

/** Here `bytes` is a multiple of 64. */
export function multiply<T>(result: usize, left: usize, right: usize, bytes: usize): void {
  for (const end = result + bytes; result < end; result += 64, left += 64, right += 64) {
    v128.store(result, v128.mul<T>(v128.load(left), v128.load(right)));
    v128.store(result, v128.mul<T>(v128.load(left, 16), v128.load(right, 16)), 16);
    v128.store(result, v128.mul<T>(v128.load(left, 32), v128.load(right, 32)), 32);
    v128.store(result, v128.mul<T>(v128.load(left, 48), v128.load(right, 48)), 48);
  }
}

/** Writes the product of every two of `count` columns, in the order of the lower triangle. */
export function multiplyPairs<T>(result: usize, columns: usize, count: usize, bytes: usize): void {
  for (let left = columns; left < columns + count * bytes; left += bytes) {
    for (let right = columns; right <= left; right += bytes, result += bytes) multiply<T>(result, left, right, bytes);
  }
}

/**
 * Adds Σ factor × term × other. A row of `sums` stands for one term of one factor, from `firstFactor` up to `endFactor`,
 * and has a place for each of the others. Where they are the factors themselves, only those up to its own are summed.
 * `spare` holds three columns.
 */
export function addMoments<T>(
  factors: usize,
  firstFactor: usize,
  endFactor: usize,
  terms: usize,
  termCount: usize,
  others: usize,
  otherCount: usize,
  bytes: usize,
  spare: usize,
  sums: usize,
): void {
  const sumRowBytes = ((otherCount + 2) / 3) * 24;
  for (let factor = firstFactor, term: usize = 0; factor < endFactor; sums += 3 * sumRowBytes) {
    let end = otherCount;
    for (let place = spare; place < spare + 3 * bytes && factor < endFactor; place += bytes) {
      inline.always(multiply<T>(place, factors + factor * bytes, terms + term * bytes, bytes));
      if (others == factors) end = factor + 1;
      if (++term < termCount) continue;
      term = 0;
      factor++;
    }
    for (let other: usize = 0; other < end; other += 3)
      addTile<T>(spare, others + other * bytes, bytes, bytes, sums + 8 * other, sumRowBytes);
  }
}
