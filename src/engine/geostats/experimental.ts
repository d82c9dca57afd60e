import { momentsOf } from '../statistics/summary';
import { BIN_LENGTH, readBin, type Bin } from './pair-sums';
import { sumPairs } from './pairs';
import { takeSamples, type Samples } from './samples';

export interface Lags {
  lag: number;
  lagCount: number;
}

export interface Directions {
  /** Unit vectors (east, north, up), end to end. */
  axes: ArrayLike<number>;
  /** The half-angle of the cone about each, in degrees. */
  tolerance: number;
  /** The farthest that a pair may lie from the axis. */
  bandwidth?: number;
}

/** The sums of each lag, which `binsOf` reads. One pair in `stride` was counted. */
export interface PairSums {
  sums: Float64Array[];
  variance: number;
  stride: number;
}

/** All pairs are counted up to 10,000 samples at the least. */
export const MOST_PAIRS = 5e7;

function centred(samples: Samples): Samples & { variance: number } {
  const { mean, variance } = momentsOf(samples.values);
  return { ...samples, values: samples.values.map((value) => value - mean), variance };
}

/** One variogram for each axis, all in one pass. Lag i holds the distances above i lags and up to i + 1, as in gstat. */
export function directionalSums(
  given: Samples,
  { lag, lagCount }: Lags,
  directions: Directions,
  mostPairs = MOST_PAIRS,
): PairSums {
  const samples = centred(given);
  const { axes, tolerance, bandwidth = Infinity } = directions;
  const leastCosine = tolerance >= 90 ? 0 : Math.cos((tolerance * Math.PI) / 180);
  const binning = { reach: lag * lagCount, lag, binCount: lagCount, axes, leastCosine, bandwidth, shift: 0 };
  return { ...sumPairs(samples, binning, mostPairs), variance: samples.variance };
}

/** The rows of each hole that has several. */
export function holesOf({ groups }: Samples): number[][] {
  return [...Map.groupBy(groups.keys(), (row) => groups[row]).values()].filter((rows) => rows.length > 1);
}

/** Pairs within one hole. Lags are centred on multiples of `lag`, where the pairs of equal composites lie. */
export function downholeSums(given: Samples, { lag, lagCount }: Lags): PairSums {
  const samples = centred(given);
  const sums = new Float64Array((lagCount + 1) * BIN_LENGTH);
  let stride = 1;
  const everyWay = { axes: [0, 0, 1], leastCosine: 0, bandwidth: Infinity };
  const binning = { reach: lag * (lagCount + 0.5), lag, binCount: lagCount + 1, shift: 0.5, ...everyWay };
  for (const rows of holesOf(samples)) {
    const own = sumPairs(takeSamples(samples, rows), binning, MOST_PAIRS);
    own.sums[0].forEach((sum, at) => (sums[at] += sum));
    stride = Math.max(stride, own.stride);
  }
  return { sums: [sums], variance: samples.variance, stride };
}

/** The two axes of each map, by their number: a plan, a west-east section and a south-north one. */
export const MAP_PLANES = [
  [0, 1],
  [0, 2],
  [1, 2],
];

/** Square maps of 2 × lagCount + 1 cells a side, row by row, from the pairs within one lag of each plane. */
export function mapSums(given: Samples, { lag, lagCount }: Lags): PairSums {
  const samples = centred(given);
  const side = 2 * lagCount + 1;
  const { sums, stride } = sumPairs(samples, { reach: lag * (lagCount + 0.5), lag, side }, MOST_PAIRS / 2);
  // A pair counts in both of its senses.
  const opposite = (at: number): number =>
    (side ** 2 - 1 - Math.floor(at / BIN_LENGTH)) * BIN_LENGTH + (at % BIN_LENGTH);
  return { sums: sums.map((own) => own.map((sum, at) => sum + own[opposite(at)])), variance: samples.variance, stride };
}

/** Reads the sums, with each `joined` neighbouring lags taken as one. */
export function binsOf(sums: Float64Array, variance: number, joined = 1): Bin[] {
  const count = Math.ceil(sums.length / BIN_LENGTH / joined);
  const totals = new Float64Array(count * BIN_LENGTH);
  sums.forEach((sum, at) => (totals[Math.floor(at / BIN_LENGTH / joined) * BIN_LENGTH + (at % BIN_LENGTH)] += sum));
  return Array.from({ length: count }, (_, bin) => readBin(totals, bin, variance));
}
