// AssemblyScript. The loops of extra trees, over one node: `count` row numbers (i32) at `order`, with their targets (f64)
// in the same order at `targets`. A feature's values (f32) are first gathered to `gathered`, and then read four at a time.
import { laneSum } from '../numeric/lanes.as';

function valueAt(values: usize, order: usize): usize {
  return values + 4 * load<usize>(order);
}

/** Gathers a feature's values, and writes the least and the greatest to `result`. */
export function gather(values: usize, order: usize, count: usize, gathered: usize, result: usize): void {
  const last = order + 4 * (count - 1);
  let low = v128.load32_splat(valueAt(values, last));
  let high = low;
  for (; order <= last; order += 16, gathered += 16) {
    // The last row stands in for those past the end.
    let four = v128.load32_splat(valueAt(values, order));
    four = v128.load32_lane(valueAt(values, min(order + 4, last)), four, 1);
    four = v128.load32_lane(valueAt(values, min(order + 8, last)), four, 2);
    four = v128.load32_lane(valueAt(values, min(order + 12, last)), four, 3);
    v128.store(gathered, four);
    low = f32x4.pmin(low, four);
    high = f32x4.pmax(high, four);
  }
  const lows = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
  const highs = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
  v128.store32_lane(result, f32x4.pmin(lows, v128.shuffle<f32>(lows, lows, 1, 0, 3, 2)), 0);
  v128.store32_lane(result + 4, f32x4.pmax(highs, v128.shuffle<f32>(highs, highs, 1, 0, 3, 2)), 0);
}

/** Counts the gathered values that are at most the threshold, and writes the sum of their targets to `result`. */
export function countLeft(gathered: usize, targets: usize, count: usize, threshold: f32, result: usize): i32 {
  const limit = f32x4.splat(threshold);
  let remaining = i32x4.sub(i32x4.splat(<i32>count), i32x4(0, 1, 2, 3));
  let counts = i32x4.splat(0);
  let lower = f64x2.splat(0);
  let upper = lower;
  for (const end = gathered + 4 * count; gathered < end; gathered += 16, targets += 32) {
    const goesLeft = v128.and(f32x4.le(v128.load(gathered), limit), i32x4.gt_s(remaining, i32x4.splat(0)));
    remaining = i32x4.sub(remaining, i32x4.splat(4));
    counts = i32x4.sub(counts, goesLeft);
    lower = f64x2.add(lower, v128.and(v128.load(targets), v128.shuffle<i32>(goesLeft, goesLeft, 0, 0, 1, 1)));
    upper = f64x2.add(upper, v128.and(v128.load(targets, 16), v128.shuffle<i32>(goesLeft, goesLeft, 2, 2, 3, 3)));
  }
  store<f64>(result, laneSum<f64>(f64x2.add(lower, upper)));
  const pairs = i32x4.add(counts, v128.shuffle<i32>(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Moves the rows that go left to the front, keeping their order. `spare` has 16 bytes for each row. */
export function partition(
  values: usize,
  order: usize,
  targets: usize,
  count: usize,
  threshold: f32,
  spare: usize,
): void {
  let left: usize = 0;
  let right = spare;
  // No branch: one on a random threshold would be mispredicted half the time.
  for (let index: usize = 0; index < count; index++) {
    const row = load<usize>(order + 4 * index);
    const target = load<u64>(targets + 8 * index);
    const goesLeft = usize(load<f32>(values + 4 * row) <= threshold);
    store<usize>(order + 4 * left, row);
    store<u64>(targets + 8 * left, target);
    store<u64>(right, target);
    store<usize>(right, row, 8);
    left += goesLeft;
    right += (goesLeft ^ 1) << 4;
  }
  for (; spare < right; spare += 16, left++) {
    store<u64>(targets + 8 * left, load<u64>(spare));
    store<usize>(order + 4 * left, load<usize>(spare, 8));
  }
}
