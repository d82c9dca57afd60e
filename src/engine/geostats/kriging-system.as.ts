// AssemblyScript. Weighs the samples for one target after another, and keeps what the next can use again.
// kriging-system.ts lays the memory out.
import { aim, configure, factor, solve } from './kriging-algebra.as';

/**
 * A system is unstable when the others explain all but this share of one sample's variance, and its weights also
 * swing beyond `WILDEST_WEIGHTS`. It is solved again with this share of the sill added to the nugget.
 */
const STEADYING_NUGGET = 0.01;
/** The sum of the weights' sizes. */
const WILDEST_WEIGHTS = 3.0;
/** A pivot below this share of the sill is rounding error. */
const SINGULAR = 1e-11;

const SOLVED = 0;
const REGULARISED = 1;
const ON_SAMPLES = 2;

@unmanaged
class System {
  sill: f64;
  /** NaN when `matrix` holds no plain factor of `rows`. */
  smallestPivot: f64;
  stride: usize;
  structureCount: usize;
  offsetCount: usize;
  isOrdinary: i32;
  /** The samples that the caller wants, and the same in ascending order. */
  wanted: usize;
  rows: usize;
  weights: usize;
  results: usize;
  structures: usize;
  offsets: usize;
  /** For all samples: x, y and z, and a mark. */
  points: usize;
  marks: usize;
  /** The samples whose covariances lie at `covariances`, and the place among them of each of `rows`. */
  covered: usize;
  origins: usize;
  samples: usize;
  matrix: usize;
  covariances: usize;
  spare: usize;
  count: usize;
  coveredCount: usize;
}

/** Keeps `rows` sorted by dropping and inserting only what changed, so that the order never depends on the past. */
function adopt(system: System, wantedCount: usize): void {
  const rows = system.rows;
  const marks = system.marks;
  const wanted = system.wanted;
  const wantedEnd = wanted + 4 * wantedCount;
  const end = rows + 4 * system.count;
  for (let at = wanted; at < wantedEnd; at += 4) store<u8>(marks + load<usize>(at), 4);
  let kept = rows;
  for (let at = rows; at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(kept, row);
    kept += load<u8>(marks + row);
    store<u8>(marks + row, 0);
  }
  if (kept == end && system.count == wantedCount) return;
  for (let next = wantedEnd - 4; kept < rows + 4 * wantedCount; next -= 4) {
    const row = load<usize>(next);
    if (load<u8>(marks + row) == 0) continue;
    store<u8>(marks + row, 0);
    let slot = kept;
    for (; slot > rows && load<usize>(slot - 4) > row; slot -= 4) store<usize>(slot, load<usize>(slot - 4));
    store<usize>(slot, row);
    kept += 4;
  }
  system.count = wantedCount;
  system.smallestPivot = NaN;
  const stride = system.stride;
  const points = system.points;
  for (let at = rows, sample = system.samples; at < kept; at += 4, sample += 8) {
    const point = points + 24 * load<usize>(at);
    store<f64>(sample, load<f64>(point));
    store<f64>(sample + stride, load<f64>(point, 8));
    store<f64>(sample + 2 * stride, load<f64>(point, 16));
  }
}

/** A point on top of samples takes their mean, whatever the model. False where there is none. */
function weighSamplesAt(system: System, x: f64, y: f64, z: f64): bool {
  const end = system.count * 8;
  const stride = system.stride;
  const weights = system.weights;
  let hits = f64x2.splat(0);
  // The place after the last sample must not match.
  store<f64>(system.samples + end, NaN);
  for (let at: usize = 0, sample = system.samples; at < end; at += 16, sample += 16) {
    const level = v128.and(
      f64x2.eq(v128.load(sample), f64x2.splat(x)),
      f64x2.eq(v128.load(sample + stride), f64x2.splat(y)),
    );
    const hit = v128.and(v128.and(level, f64x2.eq(v128.load(sample + 2 * stride), f64x2.splat(z))), f64x2.splat(1));
    v128.store(weights + at, hit);
    hits = f64x2.add(hits, hit);
  }
  store<f64>(system.samples + end, 0);
  const count = f64x2.extract_lane(hits, 0) + f64x2.extract_lane(hits, 1);
  for (let at = weights; count > 0 && at < weights + end; at += 8) store<f64>(at, load<f64>(at) / count);
  return count > 0;
}

/** Gives the smallest pivot. */
function factorWith(system: System, diagonal: f64): f64 {
  const covered = system.covered;
  const coveredEnd = covered + 4 * system.coveredCount;
  const rows = system.rows;
  for (let at: usize = 0, origin = covered; at < 4 * system.count; at += 4) {
    const row = load<usize>(rows + at);
    while (origin < coveredEnd && load<usize>(origin) < row) origin += 4;
    const isKept = origin < coveredEnd && load<usize>(origin) == row;
    store<i32>(system.origins + at, isKept ? <i32>((origin - covered) >> 2) : -1);
    origin += usize(isKept) << 2;
  }
  for (let at: usize = 0; at < 4 * system.count; at += 16) v128.store(covered + at, v128.load(rows + at));
  system.coveredCount = system.count;
  const earlier = system.covariances;
  system.covariances = system.spare;
  system.spare = earlier;
  return factor(system.count, diagonal, system.covariances, earlier, system.origins);
}

function weighTarget(system: System, x: f64, y: f64, z: f64): void {
  aim(system.count, x, y, z, system.offsets, system.offsetCount, system.weights);
  solve(system.count, system.isOrdinary != 0, system.weights, system.results);
}

function swing(system: System): f64 {
  let sum = 0.0;
  for (let at = system.weights; at < system.weights + 8 * system.count; at += 8) sum += abs(load<f64>(at));
  return sum;
}

/** Weighs the first `count` of the wanted samples, and says how. */
export function weigh(address: usize, count: usize, x: f64, y: f64, z: f64): i32 {
  const system = changetype<System>(address);
  const offsets = system.offsets;
  const sill = system.sill;
  adopt(system, count);
  if (
    system.offsetCount == 1 &&
    weighSamplesAt(system, x + load<f64>(offsets), y + load<f64>(offsets, 8), z + load<f64>(offsets, 16))
  )
    return ON_SAMPLES;
  configure(system.stride, system.structures, system.structureCount, system.samples, system.matrix);
  if (isNaN(system.smallestPivot)) system.smallestPivot = factorWith(system, sill);
  if (system.smallestPivot > SINGULAR * sill) {
    weighTarget(system, x, y, z);
    if (system.smallestPivot >= STEADYING_NUGGET * sill || swing(system) <= WILDEST_WEIGHTS) return SOLVED;
  }
  factorWith(system, sill * (1 + STEADYING_NUGGET));
  weighTarget(system, x, y, z);
  system.smallestPivot = NaN;
  return REGULARISED;
}

/** After a change of model, nothing that was worked out still holds. */
export function forget(address: usize, sill: f64): void {
  const system = changetype<System>(address);
  system.sill = sill;
  system.smallestPivot = NaN;
  system.coveredCount = 0;
}
