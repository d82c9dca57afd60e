// The loops of ANFIS, over one block of rows. Every array is a list of columns, and a column holds one float64 for each
// row of the block, `bytes` in all, a multiple of 64.
import { exponential, laneSum, multiplyAdd } from '../../numeric/lanes.as';
import * as products from '../../numeric/products.as';

/** A rule this far below a row's strongest, in logs, has no share in it. */
const NEGLIGIBLE: f64 = -36;

export function multiply(out: usize, left: usize, right: usize, bytes: usize): void {
  products.multiply<f64>(out, left, right, bytes);
}

export function multiplyPairs(out: usize, columns: usize, count: usize, bytes: usize): void {
  products.multiplyPairs<f64>(out, columns, count, bytes);
}

export function addMoments(
  factors: usize,
  factorCount: usize,
  terms: usize,
  termCount: usize,
  others: usize,
  otherCount: usize,
  bytes: usize,
  spare: usize,
  sums: usize,
): void {
  products.addMoments<f64>(factors, 0, factorCount, terms, termCount, others, otherCount, bytes, spare, sums);
}

/** Layers 2 and 3: from each set's log membership to each rule's share. `spare` holds two columns. */
export function fire(
  logs: usize,
  ruleSets: usize,
  conditions: usize,
  rules: usize,
  strengths: usize,
  spare: usize,
  bytes: usize,
): void {
  const totals = spare + bytes;
  const end = strengths + rules * bytes;
  for (let at: usize = 0; at < bytes; at += 16) v128.store(spare + at, f64x2.splat(-Infinity));
  memory.fill(totals, 0, bytes);
  for (let own = strengths; own < end; own += bytes, ruleSets += 4 * conditions) {
    for (let at: usize = 0; at < bytes; at += 64) {
      let sum0 = f64x2.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (let set = ruleSets; set < ruleSets + 4 * conditions; set += 4) {
        const column = logs + load<usize>(set) * bytes + at;
        sum0 = f64x2.add(sum0, v128.load(column));
        sum1 = f64x2.add(sum1, v128.load(column, 16));
        sum2 = f64x2.add(sum2, v128.load(column, 32));
        sum3 = f64x2.add(sum3, v128.load(column, 48));
      }
      inline.always(storeAndRaise(own + at, spare + at, sum0));
      inline.always(storeAndRaise(own + at + 16, spare + at + 16, sum1));
      inline.always(storeAndRaise(own + at + 32, spare + at + 32, sum2));
      inline.always(storeAndRaise(own + at + 48, spare + at + 48, sum3));
    }
  }
  for (let own = strengths; own < end; own += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const below = f64x2.sub(v128.load(own + at), v128.load(spare + at));
      const strength = v128.and(f64x2.gt(below, f64x2.splat(NEGLIGIBLE)), inline.always(exponential(below)));
      v128.store(totals + at, f64x2.add(v128.load(totals + at), strength));
      v128.store(own + at, strength);
    }
  }
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(totals + at, f64x2.div(f64x2.splat(1), v128.load(totals + at)));
  for (let own = strengths; own < end; own += bytes) multiply(own, own, totals, bytes);
}

function storeAndRaise(place: usize, greatest: usize, value: v128): void {
  v128.store(place, value);
  v128.store(greatest, f64x2.pmax(v128.load(greatest), value));
}

function storeAndAdd(place: usize, sum: usize, share: usize, value: v128): void {
  v128.store(place, value);
  v128.store(sum, inline.always(multiplyAdd<f64>(v128.load(share), value, v128.load(sum))));
}

/** Layers 4 and 5. `terms` are the columns 1, x₁, x₂ and so on, and `coefficients` each rule's multiples of them. */
export function conclude(
  terms: usize,
  termCount: usize,
  coefficients: usize,
  rules: usize,
  strengths: usize,
  outputs: usize,
  estimates: usize,
  bytes: usize,
): void {
  memory.fill(estimates, 0, bytes);
  for (; rules > 0; rules--, outputs += bytes, strengths += bytes, coefficients += 8 * termCount) {
    for (let at: usize = 0; at < bytes; at += 64) {
      let sum0 = v128.load64_splat(coefficients);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (let term: usize = 1, column = terms + bytes + at; term < termCount; term++, column += bytes) {
        const coefficient = v128.load64_splat(coefficients + 8 * term);
        sum0 = inline.always(multiplyAdd<f64>(coefficient, v128.load(column), sum0));
        sum1 = inline.always(multiplyAdd<f64>(coefficient, v128.load(column, 16), sum1));
        sum2 = inline.always(multiplyAdd<f64>(coefficient, v128.load(column, 32), sum2));
        sum3 = inline.always(multiplyAdd<f64>(coefficient, v128.load(column, 48), sum3));
      }
      inline.always(storeAndAdd(outputs + at, estimates + at, strengths + at, sum0));
      inline.always(storeAndAdd(outputs + at + 16, estimates + at + 16, strengths + at + 16, sum1));
      inline.always(storeAndAdd(outputs + at + 32, estimates + at + 32, strengths + at + 32, sum2));
      inline.always(storeAndAdd(outputs + at + 48, estimates + at + 48, strengths + at + 48, sum3));
    }
  }
}

/** From the error's derivative in each estimate (`misses`), turns each rule's output into that in its log strength. */
export function pull(
  misses: usize,
  estimates: usize,
  outputs: usize,
  strengths: usize,
  rules: usize,
  bytes: usize,
): void {
  for (; rules > 0; rules--, outputs += bytes, strengths += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const gap = f64x2.sub(v128.load(outputs + at), v128.load(estimates + at));
      v128.store(outputs + at, f64x2.mul(gap, f64x2.mul(v128.load(misses + at), v128.load(strengths + at))));
    }
  }
}

export function add(out: usize, left: usize, right: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.add(v128.load(left + at), v128.load(right + at)));
}

export function squaredGaps(out: usize, inputs: usize, centre: f64, factor: f64, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const gap = f64x2.sub(v128.load(inputs + at), f64x2.splat(centre));
    v128.store(out + at, f64x2.mul(f64x2.splat(factor), f64x2.mul(gap, gap)));
  }
}

let squaredGapSum: f64 = 0;

/** Σ pull·(input − centre). `lastSquaredGapSum` then gives the same with that gap squared. */
export function gapSum(pulls: usize, inputs: usize, centre: f64, bytes: usize): f64 {
  let plain = f64x2.splat(0);
  let squared = plain;
  for (let at: usize = 0; at < bytes; at += 32) {
    const first = f64x2.sub(v128.load(inputs + at), f64x2.splat(centre));
    const second = f64x2.sub(v128.load(inputs + at, 16), f64x2.splat(centre));
    const firstPulled = f64x2.mul(v128.load(pulls + at), first);
    const secondPulled = f64x2.mul(v128.load(pulls + at, 16), second);
    plain = f64x2.add(plain, f64x2.add(firstPulled, secondPulled));
    squared = f64x2.add(squared, inline.always(multiplyAdd<f64>(firstPulled, first, f64x2.mul(secondPulled, second))));
  }
  squaredGapSum = laneSum<f64>(squared);
  return laneSum<f64>(plain);
}

export function lastSquaredGapSum(): f64 {
  return squaredGapSum;
}
