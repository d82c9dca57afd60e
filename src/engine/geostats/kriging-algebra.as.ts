// AssemblyScript. The algebra of one kriging system, two float64 lanes at a time.
// Every array is `stride` bytes long, with room past its end for the lanes that overshoot.
import { exponential, multiplyAdd, multiplySubtract } from '../numeric/lanes.as';

let stride: usize = 0;
/** For each structure, 12 numbers: its type, its sill and its ellipsoid's matrix. */
let structures: usize = 0;
let structureCount: usize = 0;
/** The x, y and z arrays of the samples, then the same three in each structure's own space. */
let samples: usize = 0;
/** Column by column; the row below the last holds the ones of ordinary kriging. */
let matrix: usize = 0;
/** The covariances that `matrix` is the factor of, laid out alike. */
let covariances: usize = 0;

const STRUCTURE_BYTES: usize = 96;
/** The spherical model is 1 + h(0.5h² − 1.5). The others decay at a rate of 3, and are held at e⁻⁶⁰. */
const SHAPE_TERMS = memory.data<f64>([1, 0.5, -1.5, -3, -60]);

export function configure(
  strideBytes: usize,
  structuresAt: usize,
  count: usize,
  samplesAt: usize,
  matrixAt: usize,
): void {
  stride = strideBytes;
  structures = structuresAt;
  structureCount = count;
  samples = samplesAt;
  matrix = matrixAt;
}

function plus(left: v128, right: v128, sum: v128): v128 {
  return inline.always(multiplyAdd<f64>(left, right, sum));
}

function minus(left: v128, right: v128, sum: v128): v128 {
  return inline.always(multiplySubtract<f64>(left, right, sum));
}

/** Adds `share` of one structure's covariance between a point, in that structure's space, and a span of the samples. */
function addCovariances(
  structure: usize,
  x: f64,
  y: f64,
  z: f64,
  share: f64,
  from: usize,
  to: usize,
  sums: usize,
): void {
  const type = i32(load<f64>(structures + structure * STRUCTURE_BYTES));
  const sill = f64x2.splat(share * load<f64>(structures + structure * STRUCTURE_BYTES, 8));
  const xs = samples + 3 * (structure + 1) * stride;
  const ys = xs + stride;
  const zs = ys + stride;
  const xx = f64x2.splat(x);
  const yy = f64x2.splat(y);
  const zz = f64x2.splat(z);
  for (let at = from; at < to; at += 16) {
    const east = f64x2.sub(v128.load(xs + at), xx);
    const north = f64x2.sub(v128.load(ys + at), yy);
    const up = f64x2.sub(v128.load(zs + at), zz);
    const square = plus(east, east, plus(north, north, f64x2.mul(up, up)));
    let correlation: v128;
    if (type == 0) {
      const one = v128.load64_splat(SHAPE_TERMS);
      const held = f64x2.pmin(square, one);
      correlation = plus(
        f64x2.sqrt(held),
        plus(held, v128.load64_splat(SHAPE_TERMS, 8), v128.load64_splat(SHAPE_TERMS, 16)),
        one,
      );
    } else {
      const power = f64x2.mul(type == 1 ? f64x2.sqrt(square) : square, v128.load64_splat(SHAPE_TERMS, 24));
      correlation = inline.always(exponential(f64x2.pmax(power, v128.load64_splat(SHAPE_TERMS, 32))));
    }
    v128.store(sums + at, plus(sill, correlation, v128.load(sums + at)));
  }
}

function project(structure: usize, axis: usize, x: f64, y: f64, z: f64): f64 {
  const row = structures + structure * STRUCTURE_BYTES + 16 + 24 * axis;
  return load<f64>(row) * x + load<f64>(row, 8) * y + load<f64>(row, 16) * z;
}

function clear(from: usize, to: usize): void {
  for (let at = from; at < to; at += 16) v128.store(at, f64x2.splat(0));
}

function projectSamples(end: usize): void {
  const step = stride;
  for (let structure: usize = 0, own = samples + 3 * step; structure < structureCount; structure++) {
    const rows = structures + structure * STRUCTURE_BYTES + 16;
    for (let row = rows; row < rows + 72; row += 24, own += step) {
      const x = v128.load64_splat(row);
      const y = v128.load64_splat(row, 8);
      const z = v128.load64_splat(row, 16);
      for (let at: usize = 0, given = samples; at < end; at += 16, given += 16) {
        const level = f64x2.add(f64x2.mul(x, v128.load(given)), f64x2.mul(y, v128.load(given + step)));
        v128.store(own + at, f64x2.add(level, f64x2.mul(z, v128.load(given + 2 * step))));
      }
    }
  }
}

/** The covariances of one sample with a span of them all. */
function writeCovariances(sample: usize, from: usize, to: usize, sums: usize): void {
  inline.always(clear(sums + from, sums + to));
  for (let structure: usize = 0; structure < structureCount; structure++) {
    const own = samples + 3 * (structure + 1) * stride + (sample << 3);
    addCovariances(structure, load<f64>(own), load<f64>(own + stride), load<f64>(own + 2 * stride), 1, from, to, sums);
  }
}

/**
 * Neighbouring targets share most samples, so most covariances are copied from the `earlier` matrix. `origins` holds
 * each sample's place there as an i32, or −1 where it is new.
 */
function fillCovariances(count: usize, diagonal: f64, earlier: usize, origins: usize): void {
  const end = count << 3;
  const step = stride;
  projectSamples(end);
  let keptEnd: usize = 0;
  for (let column: usize = 0; column < count; column++) {
    const start = covariances + column * step;
    const origin = load<i32>(origins + (column << 2));
    if (origin < 0) {
      // Kept columns to the left lack this sample's row, which is its own column above the diagonal.
      writeCovariances(column, keptEnd > 0 ? 0 : (column << 3) & ~15, end, start);
      for (let left: usize = 0; left < keptEnd; left++) {
        store<f64>(covariances + left * step + (column << 3), load<f64>(start + (left << 3)));
      }
    } else {
      keptEnd = column + 1;
      const source = earlier + usize(origin) * step;
      for (let at = (keptEnd << 3) & ~15, own = origins + (at >> 1); at < end; at += 16, own += 8) {
        const upper = v128.load64_zero(source + (load<i32>(own) << 3));
        v128.store(start + at, v128.load64_lane(source + (load<i32>(own, 4) << 3), upper, 1));
      }
    }
    store<f64>(start + (column << 3), diagonal);
    v128.store(start + end, f64x2(1, 0));
    v128.store(start + end, f64x2.splat(0), 16);
  }
  clear(covariances + count * step + (end & ~15), covariances + count * step + end + 32);
}

/** Takes from a pair of columns what all the earlier ones explain, in the four rows from `at`, or eight if `isTall`. */
function eliminate(left: usize, top: usize, at: usize, isTall: bool): void {
  const step = stride;
  const given = left - matrix + covariances + at;
  let left0 = v128.load(given);
  let left1 = v128.load(given, 16);
  let left2 = v128.load(given, 32);
  let left3 = v128.load(given, 48);
  let right0 = v128.load(given + step);
  let right1 = v128.load(given + step, 16);
  let right2 = v128.load(given + step, 32);
  let right3 = v128.load(given + step, 48);
  for (let earlier = matrix; earlier < left; earlier += step) {
    const forLeft = v128.load64_splat(earlier + top);
    const forRight = v128.load64_splat(earlier + top, 8);
    const rows = earlier + at;
    left0 = minus(v128.load(rows), forLeft, left0);
    right0 = minus(v128.load(rows), forRight, right0);
    left1 = minus(v128.load(rows, 16), forLeft, left1);
    right1 = minus(v128.load(rows, 16), forRight, right1);
    if (!isTall) continue;
    left2 = minus(v128.load(rows, 32), forLeft, left2);
    right2 = minus(v128.load(rows, 32), forRight, right2);
    left3 = minus(v128.load(rows, 48), forLeft, left3);
    right3 = minus(v128.load(rows, 48), forRight, right3);
  }
  v128.store(left + at, left0);
  v128.store(left + at, left1, 16);
  v128.store(left + step + at, right0);
  v128.store(left + step + at, right1, 16);
  if (!isTall) return;
  v128.store(left + at, left2, 32);
  v128.store(left + at, left3, 48);
  v128.store(left + step + at, right2, 32);
  v128.store(left + step + at, right3, 48);
}

/**
 * Builds the samples' covariance matrix at `target`, and its Cholesky factor L, with reciprocals on the diagonal and
 * L⁻¹·1 in the row below. Gives the smallest pivot; the factor is spoilt unless that is positive.
 */
export function factor(count: usize, diagonal: f64, target: usize, earlier: usize, origins: usize): f64 {
  covariances = target;
  fillCovariances(count, diagonal, earlier, origins);
  const end = count << 3;
  let smallest = f64x2.splat(diagonal);
  for (let column: usize = 0; column < count; column += 2) {
    const left = matrix + column * stride;
    const right = left + stride;
    const top = column << 3;
    let row = top;
    for (; row + 32 <= end; row += 64) inline.always(eliminate(left, top, row, true));
    if (row <= end) inline.always(eliminate(left, top, row, false));
    // The second pivot times the first needs no division, so both roots are taken at once.
    const leftPivot = load<f64>(left + top);
    const below = load<f64>(left + top, 8);
    const product = column + 1 < count ? leftPivot * load<f64>(right + top, 8) - below * below : leftPivot * diagonal;
    if (!(leftPivot > 0 && product > 0)) return 0;
    const scales = f64x2.div(f64x2.splat(1), f64x2.sqrt(f64x2(leftPivot, product)));
    const leftScale = f64x2.extract_lane(scales, 0);
    const rightScale = f64x2.extract_lane(scales, 1) * (leftPivot * leftScale);
    const link = below * leftScale;
    smallest = f64x2.pmin(smallest, f64x2(leftPivot, product * leftScale * leftScale));
    for (let at = top + 16; at <= end; at += 16) {
      const scaled = f64x2.mul(v128.load(left + at), f64x2.splat(leftScale));
      const rest = minus(scaled, f64x2.splat(link), v128.load(right + at));
      v128.store(left + at, scaled);
      v128.store(right + at, f64x2.mul(rest, f64x2.splat(rightScale)));
    }
    store<f64>(left + top, leftScale);
    store<f64>(left + top, link, 8);
    store<f64>(right + top, rightScale, 8);
  }
  return min(f64x2.extract_lane(smallest, 0), f64x2.extract_lane(smallest, 1));
}

/** The mean covariance of each sample with the target's points, which are x, y, z offsets from its centre. */
export function aim(count: usize, x: f64, y: f64, z: f64, offsets: usize, offsetCount: usize, sums: usize): void {
  const share = 1 / f64(offsetCount);
  clear(sums, sums + (count << 3) + 16);
  for (let at = offsets; at < offsets + 24 * offsetCount; at += 24) {
    const east = x + load<f64>(at);
    const north = y + load<f64>(at, 8);
    const up = z + load<f64>(at, 16);
    for (let structure: usize = 0; structure < structureCount; structure++) {
      const major = inline.always(project(structure, 0, east, north, up));
      const semiMajor = inline.always(project(structure, 1, east, north, up));
      const minor = inline.always(project(structure, 2, east, north, up));
      addCovariances(structure, major, semiMajor, minor, share, 0, count << 3, sums);
    }
  }
}

/**
 * Replaces the covariances c that `aim` left by the weights w = L⁻ᵀv, where y = L⁻¹c, u = L⁻¹·1 and v = y − μu.
 * Writes three results: Lagrange's μ (0 in simple kriging), w·c = v·y, and the estimate's own variance v·v.
 */
export function solve(count: usize, ordinary: bool, weights: usize, results: usize): void {
  const end = count << 3;
  let uu = 0.0;
  let uy = 0.0;
  let yy = 0.0;
  for (let column: usize = 0; column < count; column += 2) {
    const left = matrix + column * stride;
    const right = left + stride;
    const top = column << 3;
    const paired = column + 1 < count;
    const first = load<f64>(weights + top) * load<f64>(left + top);
    const second = paired
      ? (load<f64>(weights + top, 8) - first * load<f64>(left + top, 8)) * load<f64>(right + top, 8)
      : 0;
    store<f64>(weights + top, first);
    store<f64>(weights + top, second, 8);
    for (let at = top + 16; at < end; at += 16) {
      const rest = minus(v128.load(left + at), f64x2.splat(first), v128.load(weights + at));
      v128.store(weights + at, minus(v128.load(right + at), f64x2.splat(second), rest));
    }
    const leftOne = load<f64>(left + end);
    const rightOne = paired ? load<f64>(right + end) : 0;
    uu += leftOne * leftOne + rightOne * rightOne;
    uy += leftOne * first + rightOne * second;
    yy += first * first + second * second;
  }
  const mu = ordinary ? (uy - 1) / uu : 0;
  store<f64>(results, mu);
  store<f64>(results, yy - mu * uy, 8);
  store<f64>(results, yy - 2 * mu * uy + mu * mu * uu, 16);
  // With μ in the place below the last weight, the row of ones subtracts μu in passing.
  store<f64>(weights + end, mu);
  store<f64>(weights + end, 0, 8);
  for (let column = isize(count - 1) & ~1; column >= 0; column -= 2) {
    const left = matrix + column * stride;
    const right = left + stride;
    const top = usize(column) << 3;
    let leftSums = f64x2.splat(0);
    let rightSums = f64x2.splat(0);
    for (let at = end & ~15; at > top; at -= 16) {
      const solved = v128.load(weights + at);
      leftSums = plus(v128.load(left + at), solved, leftSums);
      rightSums = plus(v128.load(right + at), solved, rightSums);
    }
    const rightRest = load<f64>(weights + top, 8) - f64x2.extract_lane(rightSums, 0) - f64x2.extract_lane(rightSums, 1);
    const second = top + 8 < end ? rightRest * load<f64>(right + top, 8) : mu;
    const leftRest = load<f64>(weights + top) - f64x2.extract_lane(leftSums, 0) - f64x2.extract_lane(leftSums, 1);
    const first = (leftRest - second * load<f64>(left + top, 8)) * load<f64>(left + top);
    v128.store(weights + top, f64x2(first, second));
  }
}
