// AssemblyScript. The steps of a layer on columns of float32, four rows at a time. Columns lie end to end, `size` bytes
// each, a multiple of 64.
import { laneSum, multiplyAdd, powerOfTwo } from '../../numeric/lanes.as';
import * as products from '../../numeric/products.as';

const TANH = 1;
const LOGISTIC = 2;

/** Replaces each x by 1 − h/(eʰˣ + 1): tanh for a `height` h of 2, and the logistic for 1. The error is about 1e-7. */
function squash(from: usize, to: usize, height: f32): void {
  const one = f32x4.splat(1);
  const heights = f32x4.splat(height);
  const steepness = f32x4.splat(height * <f32>Math.LOG2E);
  const greatest = f32x4.splat(height * 30);
  const least = f32x4.neg(greatest);
  for (let at = from; at < to; at += 16) {
    const held = f32x4.pmin(f32x4.pmax(f32x4.mul(v128.load(at), steepness), least), greatest);
    v128.store(at, f32x4.sub(one, f32x4.div(heights, f32x4.add(inline.always(powerOfTwo(held)), one))));
  }
}

/** Writes the columns of `units` units: each one's activation of its weighted sum of `count` columns. */
export function layer(
  result: usize,
  units: usize,
  size: usize,
  columns: usize,
  count: usize,
  weights: usize,
  activation: i32,
): void {
  const first = result;
  for (; units > 0; units--, weights += 4 * count) {
    for (let at: usize = 0; at < size; at += 64, result += 64) {
      let sum0 = f32x4.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (let own = weights, column = columns + at; own < weights + 4 * count; own += 4, column += size) {
        const weight = v128.load32_splat(own);
        sum0 = inline.always(multiplyAdd<f32>(weight, v128.load(column), sum0));
        sum1 = inline.always(multiplyAdd<f32>(weight, v128.load(column, 16), sum1));
        sum2 = inline.always(multiplyAdd<f32>(weight, v128.load(column, 32), sum2));
        sum3 = inline.always(multiplyAdd<f32>(weight, v128.load(column, 48), sum3));
      }
      v128.store(result, sum0);
      v128.store(result, sum1, 16);
      v128.store(result, sum2, 32);
      v128.store(result, sum3, 48);
    }
  }
  if (activation == TANH || activation == LOGISTIC) squash(first, result, activation == TANH ? 2 : 1);
}

/** The chain rule through `units` units: `incoming` × the activation's slope where each gave `activated`. */
export function chain(
  result: usize,
  units: usize,
  size: usize,
  incoming: usize,
  activated: usize,
  activation: i32,
): void {
  // Each slope is a quadratic in the unit's value: 1 − v², v − v² or 1.
  const constant = f32x4.splat(activation == LOGISTIC ? 0 : 1);
  const linear = f32x4.splat(activation == LOGISTIC ? 1 : 0);
  const square = f32x4.splat(activation == TANH || activation == LOGISTIC ? -1 : 0);
  for (; units > 0; units--, result += size, activated += size) {
    for (let at: usize = 0; at < size; at += 16) {
      const value = v128.load(activated + at);
      const slope = inline.always(
        multiplyAdd<f32>(inline.always(multiplyAdd<f32>(square, value, linear)), value, constant),
      );
      v128.store(result + at, f32x4.mul(v128.load(incoming + at), slope));
    }
  }
}

/** Writes `count` columns, `stride` bytes apart: each of `columns` multiplied, row by row, by `factors`. */
export function scaleColumns(
  result: usize,
  stride: usize,
  count: usize,
  size: usize,
  columns: usize,
  factors: usize,
): void {
  for (; count > 0; count--, columns += size, result += stride) products.multiply<f32>(result, columns, factors, size);
}

export function multiplyPairs(result: usize, columns: usize, count: usize, size: usize): void {
  products.multiplyPairs<f32>(result, columns, count, size);
}

export function addMoments(
  factors: usize,
  firstFactor: usize,
  endFactor: usize,
  terms: usize,
  termCount: usize,
  others: usize,
  otherCount: usize,
  size: usize,
  spare: usize,
  sums: usize,
): void {
  products.addMoments<f32>(factors, firstFactor, endFactor, terms, termCount, others, otherCount, size, spare, sums);
}

/** Writes (`estimates` − `targets`) × `mask`. */
export function subtract(result: usize, size: usize, estimates: usize, targets: usize, mask: usize): void {
  for (let at: usize = 0; at < size; at += 16) {
    const difference = f32x4.sub(v128.load(estimates + at), v128.load(targets + at));
    v128.store(result + at, f32x4.mul(difference, v128.load(mask + at)));
  }
}

export function dot(left: usize, right: usize, size: usize): f64 {
  let even = f32x4.splat(0);
  let odd = even;
  for (let at: usize = 0; at < size; at += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(left + at), v128.load(right + at)));
    odd = f32x4.add(odd, f32x4.mul(v128.load(left + at, 16), v128.load(right + at, 16)));
  }
  return laneSum<f32>(f32x4.add(even, odd));
}
