// The methods whose cost grows faster than the data: what each default saves on a large table, and what it loses.
import { dirname, join } from 'node:path';
import { axesOf } from '@engine/geostats/ellipsoid';
import { binsOf, directionalSums, MOST_PAIRS } from '@engine/geostats/experimental';
import type { Bin } from '@engine/geostats/pair-sums';
import { interleave } from '@engine/geostats/samples';
import anfis from '@engine/methods/anfis';
import { fitAnfis } from '@engine/methods/anfis/model';
import type { Method } from '@engine/methods/method';
import { methodNamed } from '@engine/methods/registry';
import { fitModel, type FittedModel } from '@engine/model/fit';
import { predictTable } from '@engine/model/predict';
import { gather, rowsWhere } from '@shared/arrays';
import type { Settings } from '@shared/items';
import { countOf, formatNumber } from '@shared/number-format';
import { numberColumn, tableOf, takeRows, textColumn } from '@shared/table';
import { readRows } from './accuracy-support';
import { DEPOSITS } from './size-product';
import { command, once, prepare } from './size-support';
import { context, markdownTable, rmse, secondsText, timed } from './speed-support';

interface Outcome {
  seconds: number;
  figure: string;
}

export interface Approximation {
  work: string;
  usual: Outcome;
  exact?: Outcome;
  loss?: string;
}

const AXES = ['x', 'y', 'z'] as const;
const { target } = DEPOSITS.tenfold;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The tenfold deposit's composites, less every tenth hole, which is held out. */
const composites = once(async (scale) => {
  const { project } = await prepare(DEPOSITS.tenfold, scale);
  const file = join(dirname(project), 'composites.csv');
  await command('export', project, 'data', '--out', file);
  const rows = readRows(file).filter((row) => row[target] !== '');
  const columns = [...AXES, target].map((name, axis) =>
    numberColumn(
      name,
      Float64Array.from(rows, (row) => Number(row[name])),
      { role: AXES.at(axis) ?? 'grade' },
    ),
  );
  const holes = textColumn(
    'hole',
    rows.map(({ hole }) => hole),
  ).codes;
  const [train, test] = [false, true].map((side) => rowsWhere(rows.length, (row) => (holes[row] % 10 === 0) === side));
  const table = tableOf(columns);
  return {
    project,
    columns,
    holes,
    train: takeRows(table, train),
    groups: gather(holes, train),
    test: takeRows(table, test),
    measured: gather(columns[3].values, test),
  };
});

/** What a fit says of its own short cuts. */
function remarksOn(method: Method, { members: [{ state, encoding }] }: FittedModel): string[] {
  return method.describe(state, encoding).flatMap((panel) => {
    if (panel.type === 'notice' && panel.tone === 'warning') return 'stopped at the limit of work';
    const centres = panel.type === 'facts' && panel.facts.find(({ label }) => label === 'Pattern units');
    return centres ? `${formatNumber(Number(centres.value), 0)} centres` : [];
  });
}

function fitting(
  id: string,
  exact: { method?: Method; settings?: Settings },
): (scale: number) => Promise<Approximation[]> {
  return async (scale) => {
    const { train, groups, test, measured } = await composites(scale);
    async function score({ method = methodNamed(id), settings }: typeof exact): Promise<Outcome & { error: number }> {
      const request = { method, settings, table: train, groups, inputs: [...AXES], targets: [target], seed: 1 };
      const [training, model] = await timed(1, () => fitModel(request, context));
      const [estimating, { estimates }] = await timed(1, () => predictTable(method, model, test, context));
      const seconds = training + estimating;
      const error = rmse(estimates[0].estimate, measured);
      return { seconds, error, figure: [`RMSE ${error.toPrecision(4)}`, ...remarksOn(method, model)].join(', ') };
    }
    const [usual, whole] = [await score({}), await score(exact)];
    const work = `\`${id}\`: tune and fit ${formatNumber(train.rowCount, 0)} rows, and estimate the rest`;
    return [{ work, usual, exact: whole, loss: percent(usual.error / whole.error - 1) }];
  };
}

async function variograms(scale: number): Promise<Approximation[]> {
  const { columns, holes } = await composites(scale);
  const samples = {
    points: interleave(columns.slice(0, 3).map(({ values }) => values)),
    values: columns[3].values,
    groups: holes,
  };
  async function count(mostPairs: number): Promise<Outcome & { bins: Bin[] }> {
    const [seconds, { sums, variance, stride }] = await timed(1, () =>
      directionalSums(samples, { lag: 20, lagCount: 15 }, { axes: axesOf([0, 0, 0]), tolerance: 22.5 }, mostPairs),
    );
    const bins = sums.flatMap((each) => binsOf(each, variance));
    return { seconds, bins, figure: stride === 1 ? 'every pair' : `one pair in ${stride}` };
  }
  const [usual, exact] = [await count(MOST_PAIRS), await count(Infinity)];
  const gaps = usual.bins
    .map(({ variogram, pairs }, bin) => ({ gap: Math.abs(variogram / exact.bins[bin].variogram - 1), pairs }))
    .filter(({ pairs }) => pairs > 0)
    .sort((one, other) => one.gap - other.gap);
  const [median, worst] = [gaps[gaps.length >> 1], gaps.at(-1)!];
  const loss = `${percent(median.gap)} at the median lag; ${percent(worst.gap)} at the worst, of ${countOf(worst.pairs, 'pair')}`;
  return [{ work: `Variograms of ${formatNumber(holes.length, 0)} rows: 3 directions, 15 lags`, usual, exact, loss }];
}

async function leaveOneOut(scale: number): Promise<Approximation[]> {
  const { project } = await composites(scale);
  const options = [
    '--data',
    'data',
    '--target',
    target,
    '--method',
    'nearest',
    '--validate',
    'loo',
    '--no-yardstick',
    '--as',
    'each',
  ];
  const [seconds, figure] = await timed(1, () =>
    command('train', project, ...options).then(
      () => 'ran',
      (error: { stdout: string; stderr: string }) => {
        if (!(error.stdout + error.stderr).includes('groups:10')) throw error;
        return 'refused, naming `groups:10`';
      },
    ),
  );
  return [{ work: 'Leave-one-out, on the command line', usual: { seconds, figure } }];
}

const anfisOnEveryRow: typeof anfis = { ...anfis, fit: (...given) => fitAnfis(...given, Infinity) };

export const approximations = {
  'large-svr': fitting('svr', { settings: { maxRows: 200_000 } }),
  'large-grnn': fitting('grnn', { settings: { clusters: 'never' } }),
  'large-anfis': fitting('anfis', { method: anfisOnEveryRow as Method }),
  'large-variograms': variograms,
  'large-loo': leaveOneOut,
};

export function approximationTable(rows: Approximation[]): string {
  const text = (outcome?: Outcome): string => (outcome ? `${secondsText(outcome.seconds)}, ${outcome.figure}` : '');
  const cells = rows.map(({ work, usual, exact, loss = '' }) => [work, text(usual), text(exact), loss]);
  return markdownTable(['Work', 'By default', 'On every row', 'Accuracy lost'], cells);
}
