// Float32 loops over many points, four at a time. Arrays are given by address, and `bytes` is their length, a multiple
// of 16. Points are stored feature by feature, `stride` bytes apart.
import { laneSum, multiplyAdd, powerOfTwo } from '../numeric/lanes.as';

/** Weights below 2⁻³⁰ count as nothing. */
const SMALLEST_EXPONENT: f32 = -30;
const RUN_BYTES: usize = 128;

function addSquaredGap(sum: v128, point: v128, query: v128): v128 {
  const gap = f32x4.sub(point, query);
  return inline.always(multiplyAdd<f32>(gap, gap, sum));
}

/** Each point's squared distance (measure 0), city-block distance (1) or inner product (2) with the query. */
export function measure(
  kind: i32,
  points: usize,
  stride: usize,
  width: usize,
  query: usize,
  bytes: usize,
  out: usize,
): void {
  memory.fill(out, 0, bytes);
  let feature: usize = 0;
  // Three coordinates are the common case, and are worth one pass in place of three.
  for (; kind == 0 && feature + 2 < width; feature += 3, points += 3 * stride) {
    const first = v128.load32_splat(query + 4 * feature);
    const second = v128.load32_splat(query + 4 * feature, 4);
    const third = v128.load32_splat(query + 4 * feature, 8);
    for (let at: usize = 0; at < bytes; at += 16) {
      let sum = inline.always(addSquaredGap(v128.load(out + at), v128.load(points + at), first));
      sum = inline.always(addSquaredGap(sum, v128.load(points + stride + at), second));
      v128.store(out + at, inline.always(addSquaredGap(sum, v128.load(points + 2 * stride + at), third)));
    }
  }
  for (; feature < width; feature++, points += stride) {
    const value = v128.load32_splat(query + 4 * feature);
    if (kind == 0)
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(out + at, inline.always(addSquaredGap(v128.load(out + at), v128.load(points + at), value)));
    else if (kind == 1)
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(out + at, f32x4.add(v128.load(out + at), f32x4.abs(f32x4.sub(v128.load(points + at), value))));
    else
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(out + at, f32x4.add(v128.load(out + at), f32x4.mul(v128.load(points + at), value)));
  }
}

function leastLane(lanes: v128): f32 {
  const pairs = f32x4.pmin(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

/** Gives the least value, and writes that of each run of 32 to `minima`. */
export function minimum(values: usize, bytes: usize, minima: usize): f32 {
  let overall = f32x4.splat(Infinity);
  for (let at: usize = 0; at < bytes; minima += 4) {
    let least = f32x4.splat(Infinity);
    for (const end = min(bytes, at + RUN_BYTES); at < end; at += 16) least = f32x4.pmin(least, v128.load(values + at));
    store<f32>(minima, inline.always(leastLane(least)));
    overall = f32x4.pmin(overall, least);
  }
  return leastLane(overall);
}

/** Replaces each distance d by exp(−rate·d). */
export function decay(values: usize, bytes: usize, rate: f32): void {
  const factor = f32x4.splat(-rate * <f32>Math.LOG2E);
  const floor = f32x4.splat(SMALLEST_EXPONENT);
  for (let at = values; at < values + bytes; at += 16) {
    const exponent = f32x4.mul(v128.load(at), factor);
    const counts = f32x4.gt(exponent, floor);
    v128.store(at, v128.any_true(counts) ? v128.and(inline.always(powerOfTwo(exponent)), counts) : counts);
  }
}

/** Σ w·sums / Σ w·counts, where w = exp(−rate·(distance − nearest)). A run's minimum tells whether it counts at all. */
export function weightedMean(
  distances: usize,
  bytes: usize,
  minima: usize,
  nearest: f32,
  rate: f32,
  sums: usize,
  counts: usize,
): f64 {
  const factor = -rate * <f32>Math.LOG2E;
  const floor = f32x4.splat(SMALLEST_EXPONENT);
  const offset = f32x4.splat(nearest);
  let above = f32x4.splat(0);
  let below = f32x4.splat(0);
  for (let run: usize = 0; run < bytes; run += RUN_BYTES, minima += 4) {
    if (!((load<f32>(minima) - nearest) * factor > SMALLEST_EXPONENT)) continue;
    for (let at = run, end = min(bytes, run + RUN_BYTES); at < end; at += 16) {
      const exponent = f32x4.mul(f32x4.sub(v128.load(distances + at), offset), f32x4.splat(factor));
      const weight = v128.and(inline.always(powerOfTwo(exponent)), f32x4.gt(exponent, floor));
      above = f32x4.add(above, f32x4.mul(weight, v128.load(sums + at)));
      below = f32x4.add(below, f32x4.mul(weight, v128.load(counts + at)));
    }
  }
  return laneSum<f32>(above) / laneSum<f32>(below);
}

export function raise(values: usize, bytes: usize, degree: i32): void {
  for (let at = values; at < values + bytes; at += 16) {
    const base = v128.load(at);
    let power = base;
    for (let step = 1; step < degree; step++) power = f32x4.mul(power, base);
    v128.store(at, power);
  }
}

/** Short runs are summed in float32 and their totals in float64, so that rounding does not build up. */
export function innerProduct(left: usize, right: usize, bytes: usize): f64 {
  let total: f64 = 0;
  for (let at: usize = 0; at < bytes;) {
    let run = f32x4.splat(0);
    for (const end = min(bytes, at + 256); at < end; at += 16)
      run = f32x4.add(run, f32x4.mul(v128.load(left + at), v128.load(right + at)));
    total += inline.always(laneSum<f32>(run));
  }
  return total;
}

// The two passes of a step of sequential minimal optimisation; ../methods/svr/solver.ts explains their terms.

function placeOfLeast(least: v128, places: v128): i32 {
  const lane = ctz(i32x4.bitmask(f32x4.eq(least, f32x4.splat(leastLane(least)))));
  const pair = lane < 2 ? places : v128.shuffle<i32>(places, places, 2, 3, 0, 1);
  return (lane & 1 ? i32x4.extract_lane(pair, 1) : i32x4.extract_lane(pair, 0)) / 4 + lane;
}

/** Adds step·(rising − falling) to the residuals, and gives the row of least residual + rise. */
export function moveAndChoose(
  residuals: usize,
  rising: usize,
  falling: usize,
  step: f32,
  rises: usize,
  bytes: usize,
): i32 {
  const factor = f32x4.splat(step);
  let least = f32x4.splat(Infinity);
  let places = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const change = f32x4.mul(factor, f32x4.sub(v128.load(rising + at), v128.load(falling + at)));
    const residual = f32x4.add(v128.load(residuals + at), change);
    v128.store(residuals + at, residual);
    const slope = f32x4.add(residual, v128.load(rises + at));
    if (!v128.any_true(f32x4.lt(slope, least))) continue;
    places = v128.bitselect(i32x4.splat(<i32>at), places, f32x4.lt(slope, least));
    least = f32x4.pmin(least, slope);
  }
  return placeOfLeast(least, places);
}

/** The row whose fall, against the rise of a row of this slope, gains most; −1 if no gap is above the tolerance. */
export function choosePartner(
  residuals: usize,
  falls: usize,
  diagonal: usize,
  rising: usize,
  slope: f32,
  ownDiagonal: f32,
  tolerance: f32,
  bytes: usize,
): i32 {
  const zero = f32x4.splat(0);
  let widest = zero;
  let least = zero;
  let places = zero;
  for (let at: usize = 0; at < bytes; at += 16) {
    const gap = f32x4.sub(f32x4.add(v128.load(residuals + at), v128.load(falls + at)), f32x4.splat(slope));
    const open = f32x4.pmax(zero, gap);
    widest = f32x4.pmax(widest, open);
    const shared = v128.load(rising + at);
    const curvature = f32x4.sub(
      f32x4.add(v128.load(diagonal + at), f32x4.splat(ownDiagonal)),
      f32x4.add(shared, shared),
    );
    const change = f32x4.neg(f32x4.div(f32x4.mul(open, open), f32x4.pmax(curvature, f32x4.splat(1e-7))));
    if (!v128.any_true(f32x4.lt(change, least))) continue;
    places = v128.bitselect(i32x4.splat(<i32>at), places, f32x4.lt(change, least));
    least = f32x4.pmin(least, change);
  }
  return v128.any_true(f32x4.gt(widest, f32x4.splat(tolerance))) ? placeOfLeast(least, places) : -1;
}
