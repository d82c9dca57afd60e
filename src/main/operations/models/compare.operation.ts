import { z } from 'zod';
import type { Context } from '@engine/context';
import type { Method } from '@engine/methods/method';
import { methodNamed, methods } from '@engine/methods/registry';
import { inputProblem } from '@engine/model/fit';
import { crossValidate, type Validation } from '@engine/validation/cross-validate';
import { isBeyondNoise, marginBetween, type Margin } from '@engine/validation/margin';
import { scoreEstimates } from '@engine/validation/metrics';
import { groupNoun } from '@engine/validation/schemes';
import { LodecastError, toFailure } from '@shared/errors';
import { field } from '@shared/forms';
import { DATA_KINDS, itemNameSchema, tablePart } from '@shared/items';
import { countOf } from '@shared/number-format';
import { findColumn, numberColumn, tableOf, withColumns, type Column } from '@shared/table';
import { rankingPanels } from '../../views/models/ranking-panels';
import { defineOperation, type Draft } from '../operation';
import {
  adviseExperiment,
  fitRequestFor,
  inputsFor,
  loggedInputs,
  namesOf,
  offeredOnData,
  placeColumns,
  prepareExperiment,
  questionFields,
  suggestExperiment,
  targetLabel,
  validationFields,
  type Experiment,
} from './experiment';
import { DEFAULT_METHOD, methodChoices, YARDSTICK } from './method-choice';
import { modelDraft } from './model-draft';
import { entrantColumn, rankingPart, type Ranking } from './parts';

const USUAL_METHODS = [YARDSTICK, 'idw', 'extra-trees', 'ann', 'auto'];

const settingsSchema = z.object({
  ...questionFields,
  methods: field(z.array(z.string()).min(1), {
    title: 'Methods',
    help: 'The methods to score, each at its defaults or with a preset (ann:jaguar).',
  }),
  ...validationFields,
  keepBestAs: field(itemNameSchema.optional(), {
    title: 'Keep the leader as',
    help: 'Also fit the leading method to all the data, and store it under this name. A lead within noise of auto keeps auto.',
    empty: 'no model is kept',
  }),
  as: field(itemNameSchema, { title: 'Name', help: 'What to call the comparison.' }),
});

interface Run extends Validation {
  id: string;
  method: Method;
  preset?: string;
  inputs: Column[];
}

/** Ranked as a block would find it: with geology estimated, where it can be. */
const rankedEstimate = (run: Run, target: number): Float64Array => (run.asEstimated ?? run.heldOut)[target].estimate;

function rankTarget(experiment: Experiment, runs: Run[], index: number): Ranking['targets'][number] {
  const { name, values } = experiment.targets[index];
  // A method must not gain by declining the hard rows, so all are scored on those that every one estimated.
  const measured = values.map((value, row) =>
    runs.some((run) => Number.isNaN(rankedEstimate(run, index)[row])) ? NaN : value,
  );
  const margin = (ours: Run, theirs?: Run): Margin | undefined =>
    theirs && theirs !== ours
      ? marginBetween(
          measured,
          rankedEstimate(ours, index),
          rankedEstimate(theirs, index),
          experiment.grouping.groups,
          experiment.seed,
        )
      : undefined;
  const scored = runs
    .map((run) => ({ run, metrics: scoreEstimates(measured, rankedEstimate(run, index)) }))
    .sort((first, second) => first.metrics.rmse - second.metrics.rmse);
  const entrants = scored.map(({ run, metrics }) => ({
    method: run.id,
    title: run.preset ? `${run.method.title} (${run.preset})` : run.method.title,
    inputs: namesOf(run.inputs),
    loggedInputs: loggedInputs(experiment, run.inputs),
    metrics,
    asLogged: run.asEstimated && scoreEstimates(measured, run.heldOut[index].estimate),
    marginOverKriging: margin(
      run,
      runs.find(({ id }) => id === YARDSTICK),
    ),
    seconds: run.foldSeconds,
  }));
  return { target: name, entrants, lead: margin(scored[0].run, scored[1]?.run) };
}

/** Roughly, for the time left: the default method is a whole comparison inside each fold. */
const effortOf = ({ id }: { id: string }): number => (id === DEFAULT_METHOD ? 25 : 1);

async function runMethods(ids: string[], keepsOne: boolean, experiment: Experiment, context: Context): Promise<Run[]> {
  const entries = [...new Set(ids.map((id) => id.toLowerCase()))].map((id) => {
    const [name, preset] = id.split(':');
    const method = methodNamed(name);
    const inputs = inputsFor(method, experiment);
    return { id, method, preset, inputs, request: fitRequestFor(experiment, { method, preset }, inputs) };
  });
  const runs: Run[] = [];
  const effort = entries.reduce((sum, entry) => sum + effortOf(entry), 0);
  let done = 0;
  for (const { request, ...entry } of entries) {
    const span = context.within(done / effort, (done += effortOf(entry)) / effort, entry.method.title);
    // The likely winner is fitted to all the data beside its folds, on a core that the last of them would leave idle.
    const keepModel = experiment.plan.fixed || (keepsOne && entry.id === DEFAULT_METHOD);
    try {
      runs.push({ ...entry, ...(await crossValidate(request, experiment.plan, span, { keepModel })) });
    } catch (error) {
      if (toFailure(error).code === 'internal') throw error;
      experiment.notices.push(`${entry.method.title} is not in the ranking. ${toFailure(error).message}`);
    }
  }
  if (runs.length === 0) throw new LodecastError('bad-data', experiment.notices.join(' '));
  return runs;
}

/** Held-out holes say little about blocks at the edge of the data, where a lone learner can swing wildly. It must win clearly. */
function runToKeep({ targets, grouping, seed }: Experiment, runs: Run[], leading: string): Run {
  const [leader, usual] = [runs.find(({ id }) => id === leading)!, runs.find(({ id }) => id === DEFAULT_METHOD)];
  if (!usual) return leader;
  return isBeyondNoise(
    marginBetween(targets[0].values, rankedEstimate(leader, 0), rankedEstimate(usual, 0), grouping.groups, seed),
  )
    ? leader
    : usual;
}

async function leaderDraft(
  settings: z.infer<typeof settingsSchema>,
  experiment: Experiment,
  runs: Run[],
  leader: Run,
  context: Context,
): Promise<Draft> {
  const { method, preset, inputs } = leader;
  const request = fitRequestFor(experiment, { method, preset }, inputs);
  const model =
    leader.model ??
    (await crossValidate(request, { splits: [], fixed: false }, context.within(0, 0.9), { keepModel: true })).model!;
  const kriging = runs.find((run) => run.id === YARDSTICK && run !== leader)?.heldOut;
  const { methods: _methods, keepBestAs, ...shared } = settings;
  const { draft } = await modelDraft(keepBestAs!, experiment, { ...leader, model, kriging }, context.within(0.9, 1));
  const training = {
    ...shared,
    inputs: namesOf(inputs),
    method: method.id,
    preset,
    set: {},
    yardstick: true,
    as: keepBestAs,
  };
  return { ...draft, madeBy: { operation: 'train', settings: training } };
}

export default defineOperation({
  name: 'compare',
  title: 'Compare methods',
  help: 'Score several methods, kriging among them, on the same held-out holes, rank them, and say whether the lead is more than noise.',
  settings: settingsSchema,
  offeredOn: offeredOnData(10),

  async suggest(given, project) {
    const suggested = await suggestExperiment(given, project);
    if (given.data === undefined) return suggested;
    const table = await project.table(project.item(given.data, DATA_KINDS));
    const inputs = (given.inputs ?? suggested.inputs ?? []).flatMap((name) => findColumn(table, name) ?? []);
    const suits = (method: Method): boolean => !inputProblem(method, inputsFor(method, { table, inputs }));
    const usual = USUAL_METHODS.filter((id) => methods.some((method) => method.id === id && suits(method)));
    return { ...suggested, methods: usual, as: project.freeName(`${targetLabel(suggested)} comparison`.trim()) };
  },

  async advise(values, project) {
    const advice = await adviseExperiment(values, project);
    const presets = methods.flatMap(({ id, title, presets: offered = {} }) =>
      Object.entries(offered).map(([name, { description }]) => ({
        value: `${id}:${name}`,
        label: `${title} (${name})`,
        help: description,
      })),
    );
    return { ...advice, choices: { ...advice.choices, methods: [...methodChoices(), ...presets] } };
  },

  async run(settings, context) {
    if (settings.keepBestAs?.toLowerCase() === settings.as.toLowerCase())
      throw new LodecastError('bad-settings', 'The comparison and the model that it keeps need different names.');
    const experiment = await prepareExperiment(settings, context.project);
    const { plan, targets, grouping } = experiment;
    if (plan.splits.length === 0)
      throw new LodecastError('bad-settings', 'A comparison needs held-out rows. Choose a validation other than none.');
    const keepsOne = settings.keepBestAs !== undefined;
    const share = !keepsOne ? 1 : settings.methods.includes(DEFAULT_METHOD) ? 0.97 : 0.85;
    const runs = await runMethods(settings.methods, keepsOne, experiment, context.within(0, share));
    const ranking: Ranking = {
      scheme: plan.description,
      noun: groupNoun(grouping),
      targets: targets.map((_, index) => rankTarget(experiment, runs, index)),
    };
    const estimates = targets.flatMap((target, index) => [
      target,
      ...runs.map((run) =>
        numberColumn(entrantColumn(target.name, run.id), rankedEstimate(run, index), { unit: target.unit }),
      ),
    ]);
    const [{ entrants, lead }] = ranking.targets;
    // The kept model re-runs by itself. Keeping a leader again would overwrite whatever the user has since made of it.
    const { keepBestAs: _kept, ...repeatable } = settings;
    const drafts: Draft[] = [
      {
        name: settings.as,
        kind: 'comparison',
        caption: `${countOf(runs.length, 'method')} for ${namesOf(targets).join(', ')}; ${entrants[0].title} leads`,
        summary: {
          best: entrants[0].method,
          lead,
          validation: plan.description,
          ranking: entrants.map(({ metrics, asLogged, ...entrant }) => ({
            ...entrant,
            metrics: { test: metrics, asLogged },
          })),
          targets: targets.length > 1 ? ranking.targets : undefined,
        },
        notices: [...experiment.notices],
        parts: [rankingPart.of(ranking), tablePart.of(withColumns(tableOf(placeColumns(experiment)), estimates))],
        madeBy: { operation: 'compare', settings: repeatable },
      },
    ];
    if (settings.keepBestAs) {
      const leader = runToKeep(experiment, runs, entrants[0].method);
      if (leader.id !== entrants[0].method) {
        drafts[0].notices!.push(
          `${entrants[0].title} leads ${leader.method.title} by no more than noise, so ${leader.method.title} is the model kept.`,
        );
      }
      drafts.push(
        await leaderDraft(
          settings,
          experiment,
          runs,
          leader,
          context.within(share, 1, `Fitting ${leader.method.title} to all the data`),
        ),
      );
    }
    return {
      drafts,
      panels: ranking.targets.flatMap((ranked, index) => rankingPanels(ranking, ranked, targets[index].unit)),
    };
  },
});
