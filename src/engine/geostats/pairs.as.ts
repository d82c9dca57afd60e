// AssemblyScript. Sorts the pairs of one sample, the head, into bins. Its tails are taken 64 at a time, and those that
// pass a test are the set bits of a mask. pairs.ts owns the memory's layout.
import { multiplyAdd, multiplySubtract } from '../numeric/lanes.as';

const CHUNK_BYTES: usize = 8 * 64;
/** Where a chunk's arrays lie, from `chunk`. The lags along x, y and z come first. */
const SQUARES: usize = 3 * CHUNK_BYTES;
const DISTANCES: usize = 4 * CHUNK_BYTES;
const BINS: usize = 5 * CHUNK_BYTES;
/** Pairs in a row often share a bin, so each bin is kept four times, lest each sum wait for the last. */
const COPY_BYTES: usize = 48;
const BIN_BYTES: usize = 4 * COPY_BYTES;

/** The samples' x, y, z and values, `stride` bytes apart. */
let samples: usize = 0;
let stride: usize = 0;
let chunk: usize = 0;
let sums: usize = 0;
let binCount: usize = 0;
let reach: f64 = 0;
let lag: f64 = 0;

export function configure(
  samplesAt: usize,
  strideBytes: usize,
  chunkAt: usize,
  sumsAt: usize,
  binsInASet: usize,
  longest: f64,
  lagLength: f64,
): void {
  samples = samplesAt;
  stride = strideBytes;
  chunk = chunkAt;
  sums = sumsAt;
  binCount = binsInASet;
  reach = longest;
  lag = lagLength;
}

/** Shifts two lanes' verdicts into a mask, which is filled from its last tails down. */
function push(mask: u64, verdicts: v128): u64 {
  return (mask << 2) | (<u64>i64x2.bitmask(verdicts));
}

/** Writes a whole number as a bin's offset in the low word of its lane. */
function storeBins(at: usize, bins: v128): void {
  v128.store(
    at,
    inline.always(multiplyAdd<f64>(bins, f64x2.splat(<f64>BIN_BYTES), f64x2.splat(6755399441055744.0))),
    BINS,
  );
}

/** Fills the chunk for the tails from `first`, and gives those at another place within reach. */
function measure(head: usize, first: usize, end: usize): u64 {
  const own = chunk;
  const xs = samples + first - own;
  const ys = xs + stride;
  const zs = ys + stride;
  const x = v128.load64_splat(samples + head);
  const y = v128.load64_splat(samples + stride + head);
  const z = v128.load64_splat(samples + 2 * stride + head);
  const longest = f64x2.splat(reach);
  let mask: u64 = 0;
  for (let at = own + CHUNK_BYTES; at > own;) {
    at -= 16;
    const east = f64x2.sub(v128.load(xs + at), x);
    const north = f64x2.sub(v128.load(ys + at), y);
    const up = f64x2.sub(v128.load(zs + at), z);
    const square = f64x2.add(f64x2.add(f64x2.mul(east, east), f64x2.mul(north, north)), f64x2.mul(up, up));
    const distance = f64x2.sqrt(square);
    v128.store(at, east);
    v128.store(at, north, CHUNK_BYTES);
    v128.store(at, up, 2 * CHUNK_BYTES);
    v128.store(at, square, SQUARES);
    v128.store(at, distance, DISTANCES);
    mask = inline.always(push(mask, v128.and(f64x2.le(distance, longest), f64x2.gt(distance, f64x2.splat(0)))));
  }
  return mask & (u64.MAX_VALUE >> u64((CHUNK_BYTES - min(CHUNK_BYTES, end - first)) >> 3));
}

/** Adds the masked pairs to their bins of one set, as pair-sums.ts lays a bin out. */
function addPairs(mask: u64, head: usize, first: usize, set: usize): void {
  const own = chunk;
  const bins = sums + set * binCount * BIN_BYTES;
  const tails = samples + 3 * stride + first;
  const a = load<f64>(samples + 3 * stride + head);
  const ones = f64x2.splat(1);
  const headTerms = f64x2(a, a * a);
  for (; mask != 0; mask &= mask - 1) {
    const tail = <usize>ctz(mask);
    const at = own + (tail << 3);
    const bin = bins + load<usize>(at, BINS) + (tail & 3) * COPY_BYTES;
    const b = tails + (tail << 3);
    const terms = inline.always(multiplyAdd<f64>(v128.load64_splat(b), v128.load64_lane(b, ones, 1), headTerms));
    v128.store(bin, f64x2.add(v128.load(bin), v128.load64_lane(at, ones, 1, DISTANCES)));
    v128.store(bin, f64x2.add(v128.load(bin, 16), terms), 16);
    store<f64>(bin, load<f64>(bin, 32) + (a - load<f64>(b)) * (a - load<f64>(b)), 32);
  }
}

/** One set of bins for each axis. Bin i holds the distances above i − `shift` lags and up to one lag more. */
export function addAlongAxes(
  head: usize,
  from: usize,
  to: usize,
  axes: usize,
  axisCount: usize,
  leastCosine: f64,
  bandwidth: f64,
  shift: f64,
): void {
  const own = chunk;
  // A shade under 1/lag, so that rounding never moves a whole number of lags into the next bin.
  const perLag = f64x2.splat((1 - 1e-15) / lag);
  for (let first = from; first < to; first += CHUNK_BYTES) {
    const near = measure(head, first, to);
    if (near == 0) continue;
    for (let at = own; at < own + CHUNK_BYTES; at += 16) {
      const lags = inline.always(multiplyAdd<f64>(v128.load(at, DISTANCES), perLag, f64x2.splat(shift)));
      inline.always(storeBins(at, f64x2.pmin(f64x2.floor(lags), f64x2.splat(<f64>binCount - 1))));
    }
    for (let axis: usize = 0; axis < axisCount; axis++) {
      const east = v128.load64_splat(axes + 24 * axis);
      const north = v128.load64_splat(axes + 24 * axis, 8);
      const up = v128.load64_splat(axes + 24 * axis, 16);
      const cosine = f64x2.splat(leastCosine);
      const widest = f64x2.splat(bandwidth * bandwidth);
      let mask: u64 = 0;
      for (let at = own + CHUNK_BYTES; at > own;) {
        at -= 16;
        const level = f64x2.add(f64x2.mul(east, v128.load(at)), f64x2.mul(north, v128.load(at, CHUNK_BYTES)));
        const along = f64x2.abs(inline.always(multiplyAdd<f64>(up, v128.load(at, 2 * CHUNK_BYTES), level)));
        const inCone = f64x2.ge(along, f64x2.mul(cosine, v128.load(at, DISTANCES)));
        const inBand = f64x2.le(inline.always(multiplySubtract<f64>(along, along, v128.load(at, SQUARES))), widest);
        mask = inline.always(push(mask, v128.and(inCone, inBand)));
      }
      addPairs(mask & near, head, first, axis);
    }
  }
}

/** A square map of `side` cells for each of the planes xy, xz and yz, from the pairs within one lag of it. */
export function addOnPlanes(head: usize, from: usize, to: usize, side: f64): void {
  const length = f64x2.splat(lag);
  const middle = f64x2.splat(side / 2);
  const last = f64x2.splat(side - 1);
  for (let first = from; first < to; first += CHUNK_BYTES) {
    const near = measure(head, first, to);
    for (let plane: usize = 0; plane < 3 && near != 0; plane++) {
      const across: usize = plane == 2 ? CHUNK_BYTES : 0;
      const up: usize = plane == 0 ? CHUNK_BYTES : 2 * CHUNK_BYTES;
      let mask: u64 = 0;
      for (let at = chunk + CHUNK_BYTES; at > chunk;) {
        at -= 16;
        const isNear = f64x2.le(f64x2.abs(v128.load(at + 3 * CHUNK_BYTES - across - up)), length);
        mask = inline.always(push(mask, isNear));
        if (!v128.any_true(isNear)) continue;
        const column = f64x2.pmin(f64x2.floor(f64x2.add(f64x2.div(v128.load(at + across), length), middle)), last);
        const row = f64x2.pmin(f64x2.floor(f64x2.add(f64x2.div(v128.load(at + up), length), middle)), last);
        const zero = f64x2.splat(0);
        inline.always(
          storeBins(at, f64x2.add(f64x2.pmax(column, zero), f64x2.mul(f64x2.pmax(row, zero), f64x2.splat(side)))),
        );
      }
      addPairs(mask & near, head, first, plane);
    }
  }
}
