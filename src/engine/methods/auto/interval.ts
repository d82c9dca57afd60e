import { z } from 'zod';
import { gather, rowsWhere } from '@shared/arrays';
import { cholesky } from '../../numeric/cholesky';
import { addGram } from '../../numeric/gram';
import { momentsOf, quantilesOf } from '../../statistics/summary';

/**
 * A 90% interval by split conformal prediction. An error's expected size is a product of powers of the local grade, the
 * local spread and the kriging variance; the quantiles of held-out errors over that size then set the two ends.
 */
export const intervalSchema = z.object({
  floor: z.number(),
  lift: z.number(),
  powers: z.array(z.number()),
  /** Errors are more skewed at low grade than at high, so each class of estimate has its own quantiles. */
  classes: z.array(z.object({ estimate: z.number(), low: z.number(), high: z.number() })).min(1),
});
export type Interval = z.infer<typeof intervalSchema>;

/** What an interval's width may depend on. Without coordinates there is only the estimate. */
export interface Doubts {
  estimate: Float64Array;
  spread?: Float64Array;
  variance?: Float64Array;
}

const COVERAGE = 0.9;
const CLASSES = { most: 4, leastRows: 200 };
/** The interval always widens with distance from data, though held-out holes seldom lie far enough out to show it. */
const LEAST_POWERS = [0, 0, 0.25];

function logTerms(
  { floor, lift }: Pick<Interval, 'floor' | 'lift'>,
  { estimate, spread, variance }: Doubts,
): Float64Array[] {
  const grade = estimate.map((value) => Math.log(Math.max(0, value - floor) + lift));
  if (!spread || !variance) return [grade];
  return [grade, spread.map((value) => Math.log(value + lift)), variance.map((value) => Math.log(value + 1e-9))];
}

function sizesOf(terms: Float64Array[], powers: number[]): Float64Array {
  return terms[0].map((_, row) => Math.exp(powers.reduce((sum, power, term) => sum + power * terms[term][row], 0)));
}

function fitPowers(terms: Float64Array[], logSizes: Float64Array): number[] {
  const columns = [...terms, logSizes];
  const [rows, width] = [logSizes.length, columns.length];
  const means = columns.map((column) => momentsOf(column).mean);
  const centred = new Float64Array(rows * width).map(
    (_, cell) => columns[cell % width][Math.floor(cell / width)] - means[cell % width],
  );
  const gram = new Float64Array(width * width);
  addGram(centred, rows, width, gram);
  const normal = new Float64Array(terms.length ** 2).map(
    (_, cell) => gram[Math.floor(cell / terms.length) * width + (cell % terms.length)],
  );
  const powers = gram.slice(terms.length * width, width * width - 1);
  cholesky(normal, terms.length, 1 + rows / 100)?.solve(powers);
  return Array.from(powers, (power, term) => Math.min(1, Math.max(LEAST_POWERS[term], power)));
}

export function calibrateInterval(heldOut: Doubts, measured: Float64Array): Interval {
  const { estimate } = heldOut;
  const { min: floor, mean } = momentsOf(measured);
  const lift = (mean - floor) / 20 || 1;
  const terms = logTerms({ floor, lift }, heldOut);
  const powers = fitPowers(
    terms,
    measured.map((value, row) => Math.log(Math.abs(value - estimate[row]) + lift / 5)),
  );
  const ratios = sizesOf(terms, powers).map((size, row) => (measured[row] - estimate[row]) / size);
  const order = rowsWhere(measured.length).sort((first, second) => estimate[first] - estimate[second]);
  const count = Math.max(1, Math.min(CLASSES.most, Math.floor(order.length / CLASSES.leastRows)));
  const classes = Array.from({ length: count }, (_, index) => {
    const rows = order.subarray((index * order.length) / count, ((index + 1) * order.length) / count);
    const tail = Math.max(0, (1 - (COVERAGE * (rows.length + 1)) / rows.length) / 2);
    const [low, high] = quantilesOf(gather(ratios, rows), [tail, 1 - tail]);
    return { estimate: estimate[rows[rows.length >> 1]], low: Math.min(0, low), high: Math.max(0, high) };
  });
  return { floor, lift, powers, classes };
}

/** `narrowing` scales each row's width, as for a block. */
export function intervalAt(
  interval: Interval,
  doubts: Doubts,
  narrowing?: Float64Array,
): { lower: Float64Array; upper: Float64Array } {
  const { classes } = interval;
  const sizes = sizesOf(logTerms(interval, doubts), interval.powers);
  const endAt = (end: 'low' | 'high'): Float64Array =>
    doubts.estimate.map((estimate, row) => {
      const above = classes.findIndex((centre) => centre.estimate > estimate);
      const [from, to] =
        above < 0 ? [classes.at(-1)!, classes.at(-1)!] : [classes[Math.max(0, above - 1)], classes[above]];
      const share = from === to ? 0 : (estimate - from.estimate) / (to.estimate - from.estimate);
      return estimate + (from[end] + share * (to[end] - from[end])) * sizes[row] * (narrowing?.[row] ?? 1);
    });
  return { lower: endAt('low'), upper: endAt('high') };
}
