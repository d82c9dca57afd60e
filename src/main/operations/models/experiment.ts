import { z } from 'zod';
import { inputProblem, type FitRequest } from '@engine/model/fit';
import { isCoordinate, usableRowTest } from '@engine/model/encode';
import { categoryNotices, categoryProblem } from '@engine/model/learn-encoding';
import type { Method } from '@engine/methods/method';
import { defaultGroupColumn, groupRows, type Grouping } from '@engine/validation/groups';
import { defaultScheme, groupNoun, planValidation, SCHEME_HELP, type Plan } from '@engine/validation/schemes';
import { rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { field, type Choice } from '@shared/forms';
import { DATA_KINDS, type Item } from '@shared/items';
import { countOf, withUnit } from '@shared/number-format';
import {
  asText,
  coordinateColumns,
  findColumn,
  measuredColumns,
  requireColumn,
  requireNumbers,
  takeRows,
  withColumns,
  type Column,
  type NumberColumn,
  type Table,
} from '@shared/table';
import type { ProjectReader } from '../../project/reader';
import type { Advice } from '../operation';
import { estimateColumns, SPARE_FOLD_COLUMN } from './parts';

/** What is estimated from what: the settings that training, comparing and searching share. */
export const questionFields = {
  data: field(z.string(), {
    title: 'Data',
    help: 'The composites, sample table or photo set to learn from.',
    items: DATA_KINDS,
  }),
  target: field(z.array(z.string()).min(1), { title: 'Target', help: 'The grade, or grades, to estimate.' }),
  inputs: field(z.array(z.string()).min(1), {
    title: 'Inputs',
    help: 'What to estimate it from: by default the coordinates, the image, or else the other measurements. At a block only coordinates and categories are known.',
  }),
};

/** How the answer is scored. */
export const validationFields = {
  validate: field(z.string(), {
    title: 'Validation',
    help: `Which rows are held out for the score; by default five folds of whole holes. Typed as ${SCHEME_HELP}.`,
  }),
  group: field(z.string().optional(), {
    title: 'Hold out by',
    help: 'The column whose rows stay together, in the score and in all tuning: by default the hole. Give "none" for no grouping.',
    empty: 'each row alone',
    advanced: true,
  }),
  categorical: field(z.array(z.string()).default([]), {
    title: 'Numbers that are categories',
    help: 'Columns, such as rock codes, whose numbers are only names.',
    advanced: true,
  }),
  seed: field(
    z
      .int()
      .min(0)
      .max(2 ** 31 - 1)
      .default(1),
    {
      title: 'Seed',
      help: 'The same data, settings and seed give the same result.',
      advanced: true,
    },
  ),
};

const experimentSchema = z.object({ ...questionFields, ...validationFields });
export type ExperimentSettings = z.infer<typeof experimentSchema>;

export interface Experiment {
  /** The rows that have a target and can be estimated. */
  table: Table;
  targets: NumberColumn[];
  inputs: Column[];
  grouping: Grouping;
  plan: Plan;
  seed: number;
  notices: string[];
}

export const offeredOnData =
  (rank: number) =>
  (item: Item): number | undefined =>
    DATA_KINDS.includes(item.kind) ? rank : undefined;

export const namesOf = (columns: { name: string }[]): string[] => columns.map(({ name }) => name);

const dataOf = (name: string, project: ProjectReader): Promise<Table> => project.table(project.item(name, DATA_KINDS));

export const groupColumnOf = (table: Table, group?: string): string | undefined =>
  !group || (group.toLowerCase() === 'none' && !findColumn(table, group)) ? undefined : group;

export async function suggestExperiment(
  given: Partial<ExperimentSettings>,
  project: ProjectReader,
): Promise<Partial<ExperimentSettings>> {
  if (given.data === undefined) return {};
  const table = await dataOf(given.data, project);
  const target = given.target ?? namesOf(measuredColumns(table).slice(0, 1));
  const group = given.group ?? defaultGroupColumn(table);
  const taken = [...target, group ?? '', /^column:(.*)/i.exec(given.validate ?? '')?.[1] ?? ''].map((name) =>
    findColumn(table, name),
  );
  const candidates = [
    table.columns.filter(({ kind }) => kind === 'image'),
    coordinateColumns(table),
    measuredColumns(table),
  ];
  const inputs = candidates
    .map((columns) => columns.filter((column) => !taken.includes(column)))
    .find(({ length }) => length > 0);
  return {
    target,
    inputs: inputs && namesOf(inputs),
    group,
    validate: defaultScheme(groupColumnOf(table, group) !== undefined),
  };
}

/** The target as a part of a suggested name. */
export const targetLabel = ({ target }: Partial<ExperimentSettings>): string => (target ?? []).join(' ').slice(0, 60);

export async function adviseExperiment(values: Partial<ExperimentSettings>, project: ProjectReader): Promise<Advice> {
  if (values.data === undefined) return {};
  const table = await dataOf(values.data, project);
  const choices = (keep: (column: Column) => boolean): Choice[] =>
    table.columns.filter(keep).map(({ name, unit }) => ({ value: name, label: withUnit(name, unit) }));
  const grouped = groupColumnOf(table, values.group) !== undefined;
  const noun = groupNoun({ column: grouped ? findColumn(table, values.group!) : undefined });
  const schemes: (Choice | false)[] = [
    grouped && { value: 'groups:5', label: `5 folds of whole ${noun}s` },
    grouped && { value: 'groups:10', label: `10 folds of whole ${noun}s` },
    coordinateColumns(table).length > 0 && { value: 'blocks:5', label: '5 spatial blocks' },
    { value: 'random:5', label: grouped ? '5 random folds (flatters)' : '5 random folds' },
    { value: 'loo', label: `Leave one ${noun} out` },
    ...table.columns.map(
      ({ name }) => /fold|split|^set$/i.test(name) && { value: `column:${name}`, label: `By the column ${name}` },
    ),
    { value: 'none', label: 'None' },
  ];
  return {
    choices: {
      target: choices((column) => measuredColumns(table).includes(column as NumberColumn)),
      inputs: choices(
        ({ name, role }) =>
          !values.target?.includes(name) && !['hole', 'sample', 'weight', 'length'].includes(role ?? ''),
      ),
      group: choices((column) => column.kind !== 'image' && !isCoordinate(column) && column.role !== 'grade'),
      categorical: choices(({ kind, role }) => kind === 'number' && role === undefined),
      validate: schemes.filter((scheme) => scheme !== false),
    },
    open: ['validate'],
  };
}

export async function prepareExperiment(settings: ExperimentSettings, project: ProjectReader): Promise<Experiment> {
  const stored = await dataOf(settings.data, project);
  const named = settings.categorical.map((name) => ({ ...asText(requireColumn(stored, name)), role: undefined }));
  const whole = withColumns(stored, named);
  const targetsIn = (table: Table): NumberColumn[] => [
    ...new Set(settings.target.map((name) => requireNumbers(table, name))),
  ];
  const inputsIn = (table: Table): Column[] => [...new Set(settings.inputs.map((name) => requireColumn(table, name)))];
  const [targets, inputs] = [targetsIn(whole), inputsIn(whole)];
  const both = targets.find((column) => inputs.includes(column));
  if (both)
    throw new LodecastError(
      'bad-settings',
      `${both.name} cannot be both a target and an input. Take it out of the inputs.`,
    );
  const written = targets.flatMap(({ name }) => Object.values(estimateColumns(name.toLowerCase())));
  const clashing = inputs.find(({ name }) => written.includes(name.toLowerCase()));
  if (clashing)
    throw new LodecastError(
      'bad-settings',
      `The input ${clashing.name} has the name of a column that a model writes. Rename it in its file, or take it out of the inputs.`,
    );

  const measured = (row: number): boolean => targets.some(({ values }) => !Number.isNaN(values[row]));
  const usable = usableRowTest(inputs);
  const rows = rowsWhere(whole.rowCount, (row) => measured(row) && usable(row));
  const unmeasured = whole.rowCount - rowsWhere(whole.rowCount, measured).length;
  const unusable = whole.rowCount - unmeasured - rows.length;
  if (rows.length === 0) {
    throw new LodecastError(
      'bad-data',
      `No row of "${settings.data}" has both ${namesOf(targets).join(' or ')} and the inputs. Choose other columns.`,
    );
  }
  const kept = takeRows(whole, rows);
  const crowded = inputsIn(kept).map(categoryProblem).find(Boolean);
  if (crowded) throw new LodecastError('bad-settings', crowded);
  const grouping = groupRows(kept, groupColumnOf(kept, settings.group));
  const plan = planValidation(settings.validate, kept, grouping, settings.seed);
  const table = {
    ...kept,
    columns: kept.columns.filter(({ name }) => name !== plan.column || namesOf([...inputs, ...targets]).includes(name)),
  };
  const twins = grouping.twins.map((names) => names.join(' + '));
  const notices = [
    unmeasured > 0 && `Left out: ${countOf(unmeasured, 'row')} with no ${namesOf(targets).join(' or ')}.`,
    unusable > 0 && `Left out: ${countOf(unusable, 'row')} with a coordinate, or every input, missing.`,
    twins.length > 0 &&
      `Holes that share a trace count as one: ${twins.slice(0, 6).join('; ')}${twins.length > 6 ? `; and ${twins.length - 6} more sets` : ''}.`,
    ...inputsIn(kept).flatMap(categoryNotices),
    ...plan.notices,
  ].filter((notice) => notice !== false);
  return { table, targets: targetsIn(table), inputs: inputsIn(table), grouping, plan, seed: settings.seed, notices };
}

export function fitRequestFor(
  experiment: Experiment,
  choice: Pick<FitRequest, 'method' | 'preset' | 'settings'>,
  inputs = experiment.inputs,
): FitRequest {
  const problem = inputProblem(choice.method, inputs);
  if (problem) throw new LodecastError('bad-settings', problem);
  const { table, targets, grouping, seed } = experiment;
  return { ...choice, table, targets: namesOf(targets), inputs: namesOf(inputs), groups: grouping.groups, seed };
}

/** The inputs that a method gets in a comparison: those chosen, or the coordinates if it reads nothing else. */
export function inputsFor(method: Method, { table, inputs }: Pick<Experiment, 'table' | 'inputs'>): Column[] {
  return method.capabilities.coordinatesOnly && inputProblem(method, inputs) ? coordinateColumns(table) : inputs;
}

/** Inputs that are known only where a sample was taken, so that a score which uses them is "as logged". */
export function loggedInputs({ table }: Pick<Experiment, 'table'>, inputs: Column[]): string[] {
  return coordinateColumns(table).length > 0
    ? namesOf(inputs.filter((column) => !isCoordinate(column) && column.kind !== 'image'))
    : [];
}

/** The columns that say where each row is, for the tables of held-out estimates. */
export function placeColumns({ table, grouping, plan, inputs, targets }: Experiment): Column[] {
  const placing = ['sample', 'from', 'to', 'x', 'y', 'z'];
  const columns = table.columns.filter(
    ({ name, role }) => placing.includes(role ?? '') && name !== grouping.column?.name,
  );
  const group = grouping.column ? [{ ...grouping.column, role: 'hole' as const }] : [];
  const taken = namesOf([...group, ...inputs, ...targets]).includes(plan.folds.name);
  return [...group, ...columns, taken ? { ...plan.folds, name: SPARE_FOLD_COLUMN } : plan.folds];
}
