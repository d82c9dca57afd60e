import { z } from 'zod';
import { float64s, rowsWhere } from '@shared/arrays';
import type { Context } from '../../context';
import type { Encoding } from '../../model/encoding';
import { takeInputs } from '../../model/training-set';
import { EpochWatch, learningCurveSchema } from '../../networks/learning-curve';
import { curveSchema } from '../../tuning/curve';
import { someRows, tuningSplits } from '../../tuning/held-out';
import type { Inputs, TrainingSet } from '../method';
import { type Examples, meanSquaredError, takeExamples } from './examples';
import { learn, normalEquations, withConclusions } from './hybrid';
import { runSystem } from './layers';
import { adjustRules, overrule, verdictsOf } from './own-rules';
import { refuseIfTooLarge, startSystem } from './partition';
import { type OwnRule, ownRuleSchema, readRule } from './rule-text';
import type { AnfisSettings } from './settings';
import { systemSchema, unitInputs } from './system';
import { tuneDesign, tuneEpochs } from './tuning';

export const stateSchema = z.object({
  system: systemSchema,
  /** The sets before training. */
  firstSets: float64s,
  ownRules: z.array(ownRuleSchema),
  ridge: z.number(),
  learning: learningCurveSchema,
  curves: z.array(curveSchema),
});
export type AnfisState = z.infer<typeof stateSchema>;

const MOST_ROWS_A_TRIAL = 3000;
/** The sets are learned on at most this many rows; the conclusions, in the end, on all. */
const MOST_ROWS_FOR_SETS = 15_000;
const EPOCHS_WITH_A_CHECK_SET = 200;

function examplesOf({ inputs, targets, encoding }: TrainingSet, ownRules: OwnRule[]): Examples {
  const weights = verdictsOf(ownRules, inputs, encoding).truths.map((truth) => 1 - truth);
  return { inputs: unitInputs(inputs, encoding.features), target: targets[0], weights };
}

export async function fitAnfis(
  data: TrainingSet,
  settings: AnfisSettings,
  context: Context,
  mostRowsForSets = MOST_ROWS_FOR_SETS,
): Promise<AnfisState> {
  const { encoding, seed } = data;
  const { partition, shape, step } = settings;
  const smallest = {
    partition,
    shape,
    sets: settings.sets ?? (partition === 'grid' ? 2 : 1),
    features: encoding.features,
    seed,
  };
  refuseIfTooLarge(smallest);
  const written = settings.rules.map((text) => readRule(text, encoding));

  // A check set counts only where some rows are left to train on.
  const isCheck = (row: number): boolean => data.check?.[row] === 1 && data.check.includes(0);
  const trainRows = rowsWhere(data.inputs.rows, (row) => !isCheck(row));
  const everything = examplesOf(data, written);
  const train = takeExamples(everything, trainRows);
  const check = takeExamples(everything, rowsWhere(data.inputs.rows, isCheck));
  const hasCheck = check.inputs.rows > 0;

  const folds = data.inputs.rows > MOST_ROWS_A_TRIAL ? 3 : data.inputs.rows > 100 ? 5 : 10;
  const splits = tuningSplits(data, folds, MOST_ROWS_A_TRIAL);
  const { design, ridge, curves } = await tuneDesign(
    everything,
    splits,
    smallest,
    settings,
    context.within(0, 0.2, 'Tuning'),
  );
  let epochs = settings.epochs ?? EPOCHS_WITH_A_CHECK_SET;
  if (!settings.epochs && !hasCheck) {
    curves.push(
      await tuneEpochs({ examples: everything, design, ridge, step }, splits, context.within(0.2, 0.7, 'Tuning')),
    );
    epochs = curves.at(-1)!.chosen;
  }

  const sample = takeExamples(train, someRows(rowsWhere(trainRows.length), mostRowsForSets, seed));
  const start = startSystem(design, sample);
  const run = learn(start, sample, ridge, step);
  const watch = new EpochWatch(Infinity);
  let kept = start;
  for (let epoch = 1; epoch <= epochs; epoch++) {
    const { system, error } = run.next().value;
    const checkError = hasCheck ? Math.sqrt(meanSquaredError(runSystem(system, check.inputs), check)) : undefined;
    if (watch.record(Math.sqrt(error), checkError)) kept = system;
    context.curve(watch.point('ANFIS', encoding));
    context.progress(0.7 + (0.3 * epoch) / epochs, 'Training');
  }
  if (sample.inputs.rows < trainRows.length) kept = withConclusions(kept, normalEquations(kept, train), ridge);

  const ownRules = adjustRules(written, takeInputs(data.inputs, trainRows), train.target, encoding);
  return { system: kept, firstSets: start.sets, ownRules, ridge, learning: watch.curve, curves };
}

export function runAnfis({ system, ownRules }: AnfisState, inputs: Inputs, encoding: Encoding): Float64Array {
  return overrule(runSystem(system, unitInputs(inputs, encoding.features)), ownRules, inputs, encoding);
}
