import { z } from 'zod';
import { gather, rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { settingsSchema, type Settings } from '@shared/items';
import {
  categoryColumns,
  coordinateColumns,
  requireColumn,
  requireNumbers,
  takeColumnRows,
  type Column,
  type NumberColumn,
  type Table,
} from '@shared/table';
import type { Context } from '../context';
import { fitGeology, geologySchema, pointsOf } from '../geology/geology';
import type { Method, TrainingSet } from '../methods/method';
import { deriveSeed } from '../random';
import { groupSplits } from '../validation/folds';
import { findFloorCorrection, findLogCorrection } from './decode';
import { encodeInputs, encodeTarget, isCoordinate, usableRowTest } from './encode';
import { encodingSchema, type Preparation } from './encoding';
import { categoryProblem, learnEncoding } from './learn-encoding';
import { resolveMethodSettings } from './settings';
import { renumberGroups, takeInputs, takeTraining } from './training-set';

/** One fit of the method, for one target or for all. Each target has a correction, for logs or for the floor (decode.ts). */
const memberSchema = z.object({ encoding: encodingSchema, state: z.unknown(), corrections: z.array(z.number()) });
export type Member = z.infer<typeof memberSchema>;

export const fittedModelSchema = z.object({
  method: z.string(),
  /** Complete: the method's defaults, its preset and the user's settings. */
  settings: settingsSchema,
  /** Their targets, end to end, are the model's. */
  members: z.array(memberSchema).min(1),
  /** For each category input, the means to estimate it where it was not logged. */
  geology: z.array(geologySchema),
});
export type FittedModel = z.infer<typeof fittedModelSchema>;

export interface FitRequest<MethodType = Method> {
  method: MethodType;
  preset?: string;
  settings?: Settings;
  table: Table;
  targets: string[];
  inputs: string[];
  /** A label for each row's hole. Without them each row is its own group. */
  groups?: Int32Array;
  /** 1 for rows of the user's check set. */
  check?: Uint8Array;
  seed: number;
}

const LOG_CORRECTION_FOLDS = 4;

/** Why the method cannot read these inputs, if it cannot. */
export function inputProblem(method: Method, inputs: Column[]): string | undefined {
  const { coordinatesOnly, imagesOnly } = method.capabilities;
  if (inputs.length === 0) return 'Choose at least one input.';
  if (coordinatesOnly && (inputs.length < 2 || !inputs.every(isCoordinate))) {
    return `${method.title} reads x, y and z coordinates and nothing else. Choose those as the inputs, or another method.`;
  }
  if (imagesOnly && inputs.some((column) => column.kind !== 'image')) {
    return `${method.title} reads a photograph and nothing else. Choose the image as the input, or another method.`;
  }
  return inputs.map(categoryProblem).find(Boolean);
}

async function logCorrectionsOf(
  method: Method,
  data: TrainingSet,
  settings: Settings,
  measured: NumberColumn[],
  context: Context,
): Promise<number[]> {
  const splits = groupSplits(data.groups, LOG_CORRECTION_FOLDS, deriveSeed(data.seed, 1));
  const everyRow = rowsWhere(data.inputs.rows);
  const heldOut = [];
  for (const [index, { train, test }] of (splits.length > 0
    ? splits
    : [{ train: everyRow, test: everyRow }]
  ).entries()) {
    const span = context.within(index / LOG_CORRECTION_FOLDS, (index + 1) / LOG_CORRECTION_FOLDS);
    const state = await method.fit(takeTraining(data, train), settings, span);
    const predictor = await method.predictor(state, data.encoding, context.within(0, 0));
    heldOut.push({ test, predictions: await predictor.points(takeInputs(data.inputs, test)) });
    predictor.dispose?.();
  }
  const corrections: number[] = [];
  for (const [index, target] of data.encoding.targets.entries()) {
    const pairs = heldOut.map(({ test, predictions }) => ({
      prediction: predictions[index],
      measured: gather(measured[index].values, test),
    }));
    corrections.push(findLogCorrection(target, pairs));
  }
  return corrections;
}

async function floorCorrectionsOf(
  method: Method,
  data: TrainingSet,
  state: unknown,
  measured: NumberColumn[],
  context: Context,
): Promise<number[]> {
  if (!method.capabilities.overshoots) return measured.map(() => 0);
  const predictor = await method.predictor(state, data.encoding, context);
  const predictions = await predictor.points(data.inputs);
  predictor.dispose?.();
  return data.encoding.targets.map((target, index) =>
    findFloorCorrection(target, predictions[index], measured[index].values),
  );
}

async function fitMember(
  request: FitRequest & { groups: Int32Array },
  columns: { inputs: Column[]; targets: NumberColumn[] },
  { own, preparation }: { own: Settings; preparation: Preparation },
  context: Context,
): Promise<Member> {
  const { method, table, check } = request;
  const usable = usableRowTest(columns.inputs);
  const rows = rowsWhere(
    table.rowCount,
    (row) =>
      usable(row) && !Number.isNaN(columns.targets[0].values[row]) && (method.capabilities.checkSet || !check?.[row]),
  );
  if (rows.length === 0) {
    throw new LodecastError(
      'bad-data',
      `No training row has both ${columns.targets[0].name} and the inputs. It may be measured only in rows that are held out together: choose other columns, or another validation.`,
    );
  }
  const inputs = columns.inputs.map((column) => takeColumnRows(column, rows));
  const targets = columns.targets.map((column) => takeColumnRows(column, rows));
  const encoding = learnEncoding(inputs, targets, preparation);
  const checked = check && gather(check, rows);
  const data: TrainingSet = {
    inputs: encodeInputs(encoding, inputs, rows.length),
    targets: targets.map((column, index) => encodeTarget(encoding.targets[index], column)),
    encoding,
    ...renumberGroups(gather(request.groups, rows)),
    check: checked?.includes(1) ? checked : undefined,
    logged: categoryColumns(table).flatMap((column) =>
      columns.inputs.includes(column) ? [] : takeColumnRows(column, rows),
    ),
    seed: request.seed,
  };
  const share = preparation.logTarget ? 1 / LOG_CORRECTION_FOLDS : 1;
  const state = await method.fit(data, own, context.within(0, share));
  const corrections = preparation.logTarget
    ? await logCorrectionsOf(method, data, own, targets, context.within(share, 1))
    : await floorCorrectionsOf(method, data, state, targets, context.within(1, 1));
  return { encoding, state, corrections };
}

/** Fits a method to a table. All that is learned, the scaling and encoding too, comes from that table alone. */
export async function fitModel<Own, State>(
  given: FitRequest<Method<Own, State>>,
  context: Context,
): Promise<FittedModel> {
  const { table } = given;
  const request = { ...given, method: given.method as Method, groups: given.groups ?? rowsWhere(table.rowCount) };
  const { method } = request;
  const settings = resolveMethodSettings(method, request.preset, request.settings);
  const inputs = request.inputs.map((name) => requireColumn(table, name));
  const targets = request.targets.map((name) => requireNumbers(table, name));
  const problem = inputProblem(method, inputs);
  if (problem) throw new LodecastError('bad-settings', problem);

  // Targets measured on different rows are fitted apart, so that none loses rows to another's gaps.
  const sameRows = targets.every(({ values }) =>
    values.every((value, row) => Number.isNaN(value) === Number.isNaN(targets[0].values[row])),
  );
  const sets = method.capabilities.severalTargets && sameRows ? [targets] : targets.map((target) => [target]);
  const members: Member[] = [];
  for (const [index, set] of sets.entries()) {
    const span = context.within(index / sets.length, (index + 1) / sets.length);
    members.push(await fitMember(request, { inputs, targets: set }, settings, span));
  }

  const coordinates = coordinateColumns(table);
  const categories = coordinates.length > 0 ? inputs.filter((column) => column.kind === 'text') : [];
  const geology = categories.map((column) => fitGeology(pointsOf(coordinates), column, request.groups));
  return { method: method.id, settings: settings.all, members, geology };
}

export const targetsOf = (model: FittedModel): Member['encoding']['targets'] =>
  model.members.flatMap((member) => member.encoding.targets);

export const inputsOf = (model: FittedModel): Member['encoding']['inputs'] => model.members[0].encoding.inputs;

/** The inputs that nothing can supply at a block: dip, azimuth, other assays. */
export function inputsUnknownAtBlocks(model: FittedModel): string[] {
  const known = (input: Member['encoding']['inputs'][number]): boolean =>
    isCoordinate(input) || model.geology.some(({ name }) => name === input.name);
  return inputsOf(model).flatMap((input) => (known(input) ? [] : input.name));
}
