import { rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { countOf, formatNumber } from '@shared/number-format';
import { asText, coordinateColumns, findColumn, numbersByRole, type Column, type Table } from '@shared/table';
import { defineTask, type Context } from '../context';
import { dimensionsOf, isPlaced, pointsOf } from '../geology/geology';
import { definedMethod, type Method, type Prediction } from '../methods/method';
import { isCoordinate, matchLevels, usableRowTest } from './encode';
import { unscale, type Encoding } from './encoding';
import { createEstimator, type EstimationSource } from './estimator';
import { inputsOf, targetsOf, type FittedModel } from './fit';
import { placePredictions } from './prediction-arrays';

export interface TableEstimates {
  /** One for each target, in its own unit. */
  estimates: Prediction[];
  /** 1 where an input lies well outside what training saw. */
  extrapolated: Uint8Array;
  notices: string[];
}

/** Points in a piece of work: enough to repay a hand-over, few enough to stay in the processor's cache. */
const PIECE_POINTS = { least: 1024, most: 32768, images: 256 };
/** An input counts as extrapolated beyond this share of its trained range. */
const RANGE_MARGIN = 0.1;

const predictTask = defineTask('model/predict', async (source: EstimationSource, context) => {
  const estimator = await createEstimator(definedMethod(source.model.method), source, context);
  return (rows: Int32Array) => estimator.at(rows);
});

function columnFor(input: Encoding['inputs'][number], table: Table, estimable: boolean): Column | undefined {
  const named =
    input.kind === 'image' ? table.columns.find(({ kind }) => kind === 'image') : findColumn(table, input.name);
  const byRole = input.role && input.role !== 'grade' ? numbersByRole(table, input.role) : undefined;
  const column = named ?? byRole;
  if (column && input.kind === 'text') return asText(column);
  if (column?.kind === input.kind) return { ...column, role: input.role };
  if (!column && estimable) return undefined;
  const cause = column
    ? `"${column.name}" does not hold numbers`
    : `there is no such column among ${table.columns.map(({ name }) => name).join(', ')}`;
  throw new LodecastError(
    'bad-data',
    `The model needs the input "${input.name}", but ${cause}. Add it, or train without it.`,
  );
}

function markExtrapolated({ features }: Encoding, columns: (Column | undefined)[], rowCount: number): Uint8Array {
  const marks = new Uint8Array(rowCount);
  for (const feature of features) {
    const column = columns[feature.input];
    if (feature.kind !== 'number' || column?.kind !== 'number') continue;
    const margin = RANGE_MARGIN * (feature.max - feature.min);
    const [low, high] = [unscale(feature.min - margin, feature), unscale(feature.max + margin, feature)];
    const { values } = column;
    for (let row = 0; row < rowCount; row++) if (values[row] < low || values[row] > high) marks[row] = 1;
  }
  return marks;
}

function inputNotices(input: Encoding['inputs'][number], column: Column | undefined): string[] {
  if (!column) return [`${input.name} was estimated from the holes around each point.`];
  if (column.kind === 'number' && !isCoordinate(column)) {
    const missing = column.values.includes(NaN) ? column.values.filter(Number.isNaN).length : 0;
    return missing > 0 ? [`${input.name} is missing in ${countOf(missing, 'row')}; its training median stood in.`] : [];
  }
  if (column.kind !== 'text') return [];
  const ranks = matchLevels(column.levels, input.levels ?? []);
  const unseen = [...new Set(column.codes)].flatMap((code) => (ranks[code] < 0 ? column.levels[code] : []));
  const blank = column.codes.filter((code) => code < 0).length;
  const names = unseen.slice(0, 8).join(', ') + (unseen.length > 8 ? ' and others' : '');
  return [
    unseen.length > 0 && `Training never saw ${input.name} ${names}. Those rows were estimated as if it were unknown.`,
    blank > 0 && `${input.name} is missing in ${countOf(blank, 'row')}; the training mixture stood in.`,
  ].filter((notice) => notice !== false);
}

/** The count comes last, so that the plural phrase reads well with any. */
export function countNotice(name: string, phrase: string, count: number): string {
  return `${name}: ${phrase}, ${formatNumber(count, 0)} in all.`;
}

export function countNotices(estimates: Prediction[], names: string[]): string[] {
  return estimates.flatMap(({ counts }, index) =>
    Object.entries(counts ?? {}).flatMap(([phrase, count]) =>
      count > 0 ? countNotice(names[index], phrase, count) : [],
    ),
  );
}

/** TensorFlow's native binding works on the job's own thread only. */
export function predictsOnJobThread(method: Method, inputs: Pick<Column, 'kind'>[]): boolean {
  return method.capabilities.tensorflow === 'fit-and-predict' || inputs.some(({ kind }) => kind === 'image');
}

/** Estimates every row of a table: at points, or with `offsets` as averages over blocks centred on them. */
export async function predictTable<Own, State>(
  typedMethod: Method<Own, State>,
  model: FittedModel,
  table: Table,
  context: Context,
  { offsets }: { offsets?: Float64Array } = {},
): Promise<TableEstimates> {
  const method = typedMethod as Method;
  const inputs = inputsOf(model);
  const dimensions = Math.max(2, ...model.geology.map(dimensionsOf));
  const coordinates = coordinateColumns(table).slice(0, dimensions);
  const estimable = (name: string): boolean =>
    coordinates.length === dimensions && model.geology.some((geology) => geology.name === name);
  const columns = inputs.map((input) => columnFor(input, table, estimable(input.name)));
  const points = columns.includes(undefined) ? pointsOf(coordinates) : undefined;
  const usable = points ? (row: number): boolean => isPlaced(points, row) : usableRowTest(columns as Column[]);
  const rows = rowsWhere(table.rowCount, usable);

  const pointsARow = offsets ? offsets.length / 3 : 1;
  const share = Math.min(PIECE_POINTS.most, Math.max(PIECE_POINTS.least, (rows.length * pointsARow) / 16));
  const size = Math.ceil((inputs.some(({ kind }) => kind === 'image') ? PIECE_POINTS.images : share) / pointsARow);
  const pieces = Array.from({ length: Math.ceil(rows.length / size) }, (_, index) =>
    rows.slice(index * size, (index + 1) * size),
  );
  const source = { model, columns, points, offsets };
  let results: Prediction[][] = [];
  if (predictsOnJobThread(method, inputs)) {
    const estimator = await createEstimator(method, source, context);
    for (const piece of pieces) context.progress(results.push(await estimator.at(piece)) / pieces.length);
    estimator.dispose();
  } else if (pieces.length > 0) {
    results = await context.map(predictTask, source, pieces);
  }

  const names = targetsOf(model).map(({ name }) => name);
  const estimates = names.map((_, target) =>
    pieces.length > 0
      ? placePredictions(
          results.map((result) => result[target]),
          pieces,
          table.rowCount,
        )
      : { estimate: new Float64Array(table.rowCount).fill(NaN) },
  );
  const notices = [
    ...inputs.flatMap((input, index) => inputNotices(input, columns[index])),
    ...countNotices(estimates, names),
  ];
  if (points && estimates.some(({ lower }) => lower)) {
    // It was calibrated with the category known, so here it would be too narrow.
    for (const prediction of estimates) prediction.lower = prediction.upper = undefined;
    notices.push('No interval is given where a category input is estimated. Train on coordinates alone to get one.');
  }
  if (rows.length < table.rowCount) {
    notices.push(
      `No estimate for ${countOf(table.rowCount - rows.length, 'row')} with a coordinate, or every input, missing.`,
    );
  }
  return { estimates, extrapolated: markExtrapolated(model.members[0].encoding, columns, table.rowCount), notices };
}
