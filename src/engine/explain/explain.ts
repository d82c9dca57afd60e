import { takeColumnRows, type Column } from '@shared/table';
import { defineTask, mapInTurn, type Context } from '../context';
import { definedMethod, type Inputs } from '../methods/method';
import { encodeInputs } from '../model/encode';
import type { Encoding } from '../model/encoding';
import { createEstimator } from '../model/estimator';
import { inputsOf, type FittedModel } from '../model/fit';
import { predictsOnJobThread } from '../model/predict';
import type { Background } from './background';
import { chooseCoalitions, contributionSolver, type Coalitions } from './kernel-shap';

export interface Explanation {
  /** The mean estimate over the background. */
  base: number;
  estimates: Float64Array;
  /** For each input, its contribution to each explained row. */
  contributions: Float64Array[];
}

/** The stand-ins and the explained rows as one of the model's members reads them. */
interface Encoded {
  standIns: Inputs;
  explained: Inputs;
}

interface Problem {
  model: FittedModel;
  encoded: Encoded[];
  weights: Float64Array;
  coalitions: Coalitions;
}

/** For each target: the base, the row's estimate and its contributions. */
type RowExplanation = { base: number; estimate: number; contributions: Float64Array }[];

/** For one explained row after another: every set against every stand-in, and last the row itself. */
function mixer({ features }: Encoding, { standIns, explained }: Encoded, sets: Uint8Array[]): (row: number) => Inputs {
  const { width, values: background } = standIns;
  const mixed = {
    rows: sets.length * standIns.rows + 1,
    width,
    values: new Float64Array(sets.length * background.length + width),
  };
  const { values } = mixed;
  for (const set of sets.keys()) values.set(background, set * background.length);
  return (row) => {
    for (let feature = 0; feature < width; feature++) {
      const own = (values[values.length - width + feature] = explained.values[row * width + feature]);
      for (let set = 0; set < sets.length; set++) {
        if (!sets[set][features[feature].input]) continue;
        const end = (set + 1) * background.length;
        for (let cell = set * background.length + feature; cell < end; cell += width) values[cell] = own;
      }
    }
    return mixed;
  };
}

const explainTask = defineTask('explain/row', async ({ model, encoded, weights, coalitions }: Problem, context) => {
  const estimator = await createEstimator(definedMethod(model.method), { model, columns: [] }, context);
  const solve = contributionSolver(coalitions);
  const standIns = weights.length;
  const sets = [...coalitions.members, new Uint8Array(coalitions.inputs)];
  const mixers = model.members.map(({ encoding }, member) => mixer(encoding, encoded[member], sets));

  return async (row: number): Promise<RowExplanation> => {
    return (await estimator.ofEncoded(mixers.map((mix) => mix(row)))).map(({ estimate }) => {
      const values = new Float64Array(sets.length);
      for (let set = 0; set < sets.length; set++) {
        for (let standIn = 0; standIn < standIns; standIn++)
          values[set] += weights[standIn] * estimate[set * standIns + standIn];
      }
      const [base, own] = [values[sets.length - 1], estimate.at(-1)!];
      return { base, estimate: own, contributions: solve(values, base, own) };
    });
  };
});

/** Kernel SHAP for some rows, in the target's own unit. A category is one input, however it is encoded. */
export async function explainRows(
  { model, columns, background }: { model: FittedModel; columns: Column[]; background: Background },
  rows: Int32Array,
  seed: number,
  context: Context,
): Promise<{ targets: Explanation[]; exact: boolean }> {
  const standIns = columns.map((column, input) => takeColumnRows(column, background.rows[input]));
  const explained = columns.map((column) => takeColumnRows(column, rows));
  const encoded = model.members.map(({ encoding }) => ({
    standIns: encodeInputs(encoding, standIns, background.weights.length),
    explained: encodeInputs(encoding, explained, rows.length),
  }));
  const problem = { model, encoded, weights: background.weights, coalitions: chooseCoalitions(columns.length, seed) };
  const results = await (predictsOnJobThread(definedMethod(model.method), inputsOf(model))
    ? mapInTurn(context, explainTask, problem, [...rows.keys()])
    : context.map(explainTask, problem, [...rows.keys()]));
  const targets = results[0].map(({ base }, target) => ({
    base,
    estimates: Float64Array.from(results, (result) => result[target].estimate),
    contributions: columns.map((_, input) =>
      Float64Array.from(results, (result) => result[target].contributions[input]),
    ),
  }));
  return { targets, exact: problem.coalitions.exact };
}
