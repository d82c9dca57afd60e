import { gather, rowsWhere } from '@shared/arrays';
import { defineTask, type Context } from '../../context';
import { takeInputs } from '../../model/training-set';
import { type Curve, curveOf, ladder } from '../../tuning/curve';
import { someRows, spreadOf, tuningGroups } from '../../tuning/held-out';
import { tuneStretches } from '../../tuning/stretches';
import type { Inputs, TrainingSet } from '../method';
import { type Distance, type Patterns, smoother } from './smoothing';

const MOST_TESTED = 4000;
const TESTED_A_PIECE = 250;

interface Trial {
  patterns: Patterns;
  distance: Distance;
  queries: Inputs;
  sigmas: number[];
  stretches: Float64Array;
}

/** A tested row's place among the queries, its target, and the span of the patterns that its group holds. */
type Tested = [query: number, target: number, from: number, to: number];

/** Each σ's summed squared error. */
const scoreTask = defineTask(
  'grnn/score',
  ({ patterns, distance, queries, sigmas, stretches }: Trial) =>
    (rows: Tested[]): number[] => {
      const smooth = smoother(patterns, stretches, distance, queries);
      const sums = sigmas.map(() => 0);
      for (const [query, target, from, to] of rows) {
        smooth.aim(query, from, to);
        for (let index = 0; index < sigmas.length; index++)
          sums[index] += (smooth.estimate(sigmas[index]) - target) ** 2;
      }
      return sums;
    },
);

/** The RMSE for each σ, where a feature's own is σ times its stretch. */
export type SigmaScorer = (sigmas: number[], stretches: Float64Array) => Promise<number[]>;

/**
 * Scores by leaving out each tested row's whole group. Every row stands at its cluster's centre, which is the cluster
 * form with that group's share taken out of A and B.
 */
export function sigmaScorer(
  data: TrainingSet,
  distance: Distance,
  centreOf: Int32Array,
  context: Context,
): SigmaScorer {
  const { inputs } = data;
  const [target] = data.targets;
  const groups = tuningGroups(data);
  const order = rowsWhere(inputs.rows).sort((one, other) => groups[one] - groups[other] || one - other);
  const ends: number[] = [];
  for (const [place, row] of order.entries()) ends[groups[row]] = place + 1;
  const patterns = {
    centres: gather(inputs.values, gather(centreOf, order), inputs.width),
    sums: gather(target, order),
    counts: new Float64Array(inputs.rows).fill(1),
  };
  const tested = someRows(rowsWhere(inputs.rows), MOST_TESTED, data.seed);
  const queries = takeInputs(inputs, tested);
  const rows = Array.from(tested, (row, query): Tested => [
    query,
    target[row],
    ends[groups[row] - 1] ?? 0,
    ends[groups[row]],
  ]);
  const pieces = Array.from({ length: Math.ceil(rows.length / TESTED_A_PIECE) }, (_, piece) =>
    rows.slice(piece * TESTED_A_PIECE, (piece + 1) * TESTED_A_PIECE),
  );
  return async (sigmas, stretches) => {
    const sums = await context.silent().map(scoreTask, { patterns, distance, queries, sigmas, stretches }, pieces);
    return sigmas.map((_, index) => Math.sqrt(sums.reduce((sum, own) => sum + own[index], 0) / tested.length));
  };
}

/** Gives each feature's σ, and the error curve about it. */
export async function tuneSigmas(
  data: TrainingSet,
  score: SigmaScorer,
  perInput: boolean,
  context: Context,
): Promise<{ sigmas: Float64Array; curve: Curve }> {
  const alike = new Float64Array(data.inputs.width).fill(1);
  const coarse = ladder(spreadOf(data.inputs) / 256, 2, 10);
  const sigma = curveOf('σ', coarse, await score(coarse, alike)).chosen;
  // Stretching one input calls for a somewhat different σ for all.
  const errorOf = async (stretches: Float64Array): Promise<number> =>
    Math.min(...(await score([sigma / 1.4, sigma, sigma * 1.4], stretches)));
  const stretches = perInput ? await tuneStretches(data.encoding, errorOf, context) : alike;
  const fine = ladder(sigma / 4, 2 ** (1 / 3), 13);
  const curve = curveOf('σ', fine, await score(fine, stretches));
  return { sigmas: stretches.map((stretch) => stretch * curve.chosen), curve };
}
