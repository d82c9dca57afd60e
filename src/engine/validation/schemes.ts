import { rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { countOf } from '@shared/number-format';
import {
  asText,
  coordinateColumns,
  holeColumn,
  requireColumn,
  textColumn,
  type Column,
  type Table,
  type TextColumn,
} from '@shared/table';
import { isPlaced, pointsOf } from '../geology/geology';
import { kMeans } from '../numeric/k-means';
import { dealGroups, type Split } from './folds';
import type { Grouping } from './groups';

export interface Plan {
  splits: Split[];
  /** 1 for rows of a check set, which are among each split's training rows. */
  check?: Uint8Array;
  /** One fixed split: its fit is the model, which never sees the test rows. Otherwise the model is fitted on every row. */
  fixed: boolean;
  /** Each row's fold, or its part of a fixed split. */
  folds: TextColumn;
  /** "5 folds of whole holes". */
  description: string;
  /** The column that the scheme read, which is therefore no data. */
  column?: string;
  notices: string[];
}

export const SCHEME_HELP = 'groups:K, blocks:K, random:K, loo, holdout:ID,…, column:COL or none';

/** Each fold is a whole fit. */
const MOST_FOLDS = 2000;
/** Folds times rows. On a large table even a few hundred fits would take hours. */
const MOST_ROWS_FITTED = 5e7;

const refuse = (message: string): never => {
  throw new LodecastError('bad-settings', message);
};

export function groupNoun({ column }: { column?: Column }): string {
  if (!column) return 'row';
  return column.role === 'hole' && /hole|bh|dh/i.test(column.name) ? 'hole' : `${column.name} group`;
}

function planOfFolds(labels: (string | undefined)[], describe: (count: number) => string): Plan {
  const folds = textColumn('fold', labels);
  const { codes, levels } = folds;
  if (levels.length < 2)
    refuse('Validation needs at least two folds, and these data give one. Use more holes, or --validate none.');
  const mostFolds = Math.min(MOST_FOLDS, Math.max(20, Math.floor(MOST_ROWS_FITTED / codes.length)));
  if (levels.length > mostFolds) {
    refuse(
      `That is ${countOf(levels.length, 'fit')}; the limit for ${countOf(codes.length, 'row')} is ${mostFolds}. Use groups:10 or random:10, which score almost alike.`,
    );
  }
  const splits = levels.map((_, fold) => ({
    train: rowsWhere(codes.length, (row) => codes[row] !== fold),
    test: rowsWhere(codes.length, (row) => codes[row] === fold),
  }));
  return { splits, fixed: false, folds, description: describe(levels.length), notices: [] };
}

function planOfParts(parts: (string | undefined)[], description: string): Plan {
  const where = (...wanted: string[]): Int32Array =>
    rowsWhere(parts.length, (row) => wanted.includes(parts[row] ?? ''));
  if (where('train').length === 0 || where('test').length === 0)
    refuse('The split needs both training rows and test rows.');
  const unused = parts.filter((part) => part === undefined).length;
  return {
    splits: [{ train: where('train', 'check'), test: where('test') }],
    check: parts.includes('check') ? Uint8Array.from(parts, (part) => Number(part === 'check')) : undefined,
    fixed: true,
    folds: textColumn('fold', parts),
    description,
    notices: [
      'The model is the one scored: it has not seen the test rows. For a model of all the data, validate by folds.',
      ...(unused > 0 ? [`${countOf(unused, 'row')} marked neither train, check nor test took no part.`] : []),
    ],
  };
}

const PART_WORDS: [RegExp, string][] = [
  [/^train(ing)?$/i, 'train'],
  [/^(check(ing)?|val(id|idate|idation)?)$/i, 'check'],
  [/^test(ing)?$/i, 'test'],
];

function planOfColumn(table: Table, name: string): Plan {
  const column = asText(requireColumn(table, name));
  const parts = column.levels.map((level) => PART_WORDS.find(([pattern]) => pattern.test(level))?.[1]);
  const cells = <Value>(byLevel: Value[]): (Value | undefined)[] => Array.from(column.codes, (code) => byLevel[code]);
  if (parts.every((part) => part === undefined)) {
    const blank = column.codes.filter((code) => code < 0).length;
    return {
      ...planOfFolds(cells(column.levels), (count) => `${count} folds from the column ${column.name}`),
      column: column.name,
      notices:
        blank > 0
          ? [`Trained on in every fold, and never scored: ${countOf(blank, 'row')} with no ${column.name}.`]
          : [],
    };
  }
  const strange = column.levels.find((_, level) => parts[level] === undefined);
  if (strange)
    refuse(`The column ${column.name} holds "${strange}". It may hold fold numbers, or train, check and test.`);
  return { ...planOfParts(cells(parts), `the test rows of the column ${column.name}`), column: column.name };
}

function planOfHoldout(table: Table, grouping: Grouping, list: string): Plan {
  const ids = grouping.column ?? table.columns.find(({ role }) => role === 'sample');
  if (!ids) return refuse('holdout needs a column of names. Give one with --group.');
  const { codes, levels } = asText(ids);
  const names = list.split(',').map((name) => name.trim());
  const held = new Set<number>();
  for (const name of names) {
    const code = levels.includes(name)
      ? levels.indexOf(name)
      : levels.findIndex((level) => level.toLowerCase() === name.toLowerCase());
    const rows = rowsWhere(codes.length, (row) => code >= 0 && codes[row] === code);
    if (rows.length === 0) refuse(`No row with a measured target has ${ids.name} "${name}", so it cannot be held out.`);
    for (const row of rows) held.add(grouping.groups[row]);
  }
  return planOfParts(
    Array.from(grouping.groups, (group) => (held.has(group) ? 'test' : 'train')),
    `${names.join(', ')} held out`,
  );
}

/** Clusters whole groups by where they lie, to test estimates far from any data. */
function spatialFolds(table: Table, { groups, groupCount }: Grouping, count: number, seed: number): Int32Array {
  const coordinates = coordinateColumns(table);
  if (coordinates.length === 0) refuse('blocks:K needs coordinates. Use groups:K or random:K.');
  const points = pointsOf(coordinates);
  const [sums, sizes] = [new Float64Array(3 * groupCount), new Int32Array(groupCount)];
  for (const row of rowsWhere(groups.length, (index) => isPlaced(points, index))) {
    sizes[groups[row]]++;
    for (let axis = 0; axis < 3; axis++) sums[3 * groups[row] + axis] += points[3 * row + axis];
  }
  const fallback = points.find((value) => !Number.isNaN(value)) ?? 0;
  const centres = sums.map((sum, index) =>
    sizes[Math.floor(index / 3)] > 0 ? sum / sizes[Math.floor(index / 3)] : fallback,
  );
  const { members } = kMeans(centres, 3, count, seed);
  return groups.map((group) => members[group]);
}

function planOf(scheme: string, table: Table, grouping: Grouping, seed: number): Plan {
  const [, word = '', argument = ''] = /^\s*(\w+)\s*(?::\s*(.*))?$/.exec(scheme) ?? [];
  const noun = groupNoun(grouping);
  const numbered = (folds: Int32Array): string[] => Array.from(folds, (fold) => String(fold + 1));
  const foldCount = (): number => {
    const count = argument === '' ? 5 : Number(argument);
    return Number.isInteger(count) && count >= 2
      ? count
      : refuse(`In "${scheme}" the number of folds must be a whole number, 2 or more.`);
  };
  switch (word.toLowerCase()) {
    case 'none':
      return {
        splits: [],
        fixed: false,
        folds: textColumn('fold', Array.from({ length: table.rowCount })),
        description: 'not validated',
        notices: [],
      };
    case 'groups':
      if (!grouping.column)
        refuse('groups:K needs a column of holes or sites. Name one with --group, or use random:K.');
      return planOfFolds(
        numbered(dealGroups(grouping.groups, foldCount(), seed)),
        (count) => `${count} folds of whole ${noun}s`,
      );
    case 'random':
      return planOfFolds(
        numbered(dealGroups(rowsWhere(table.rowCount), foldCount(), seed)),
        (count) => `${count} folds of random rows`,
      );
    case 'blocks':
      return planOfFolds(
        numbered(spatialFolds(table, grouping, foldCount(), seed)),
        (count) => `${count} spatial blocks of whole ${noun}s`,
      );
    case 'loo':
      return planOfFolds(numbered(grouping.groups), (count) => `each of ${countOf(count, noun)} left out in turn`);
    case 'holdout':
      return planOfHoldout(table, grouping, argument);
    case 'column':
      return planOfColumn(table, argument);
    default:
      return refuse(`"${scheme}" is not a validation scheme. Use ${SCHEME_HELP}.`);
  }
}

export const defaultScheme = (grouped: boolean): string => (grouped ? 'groups:5' : 'random:5');

/** How many groups have rows on both sides of a split. A negative label is no group. */
function dividedCount({ folds, fixed }: Plan, groups: Int32Array): number {
  const sideOf = new Map<number, string>();
  const divided = new Set<number>();
  for (const [row, group] of groups.entries()) {
    const fold = folds.levels[folds.codes[row]] ?? '';
    const side = fixed ? String(fold === 'test') : fold;
    if (group >= 0 && (sideOf.get(group) ?? side) !== side) divided.add(group);
    sideOf.set(group, side);
  }
  return divided.size;
}

function flatteryNotices(plan: Plan, table: Table, grouping: Grouping): string[] {
  const holes = holeColumn(table);
  const [groups, ofHoles] = [dividedCount(plan, grouping.groups), holes ? dividedCount(plan, holes.codes) : 0];
  const divided =
    groups > 0
      ? `${countOf(groups, groupNoun(grouping))} (twins counted as one)`
      : ofHoles > 0 && countOf(ofHoles, groupNoun({ column: holes }));
  const unnamed = plan.splits.length > 0 ? (grouping.column?.codes.filter((code) => code < 0).length ?? 0) : 0;
  return [
    divided && `This scheme divides ${divided} between training and test, which flatters the score.`,
    unnamed > 0 &&
      `Each row is its own group in ${countOf(unnamed, 'row')} with no ${grouping.column!.name}. If they belong with others, that flatters the score.`,
  ].filter((notice) => notice !== false);
}

/** Which rows each fit trains and is scored on. */
export function planValidation(scheme: string, table: Table, grouping: Grouping, seed: number): Plan {
  const plan = planOf(scheme, table, grouping, seed);
  return { ...plan, notices: [...plan.notices, ...flatteryNotices(plan, table, grouping)] };
}
