import { createRandom } from '@engine/random';
import { countBelow } from '@engine/statistics/summary';
import type { Axis, Layer } from '@shared/chart';
import { hasPart } from '@shared/items';
import { countOf, formatNumber } from '@shared/number-format';
import type { ChartPanel, Panel } from '@shared/panels';
import { cellAt, holeColumn, numbersByRole, requireColumn, type Column, type Table } from '@shared/table';
import { explainedPart, type Explained } from '../../operations/models/parts';
import { defineView, type ViewContext } from '../view';
import { importanceOf, importanceTable, type Importance } from './importance';
import { shownTargets } from './target-choice';

const MOST_INPUTS = 16;
const SWARM = { bins: 40, halfWidth: 0.38 };

/** Offsets that spread points of like value sideways, so that the width shows how many there are. */
function swarmOffsets(values: Float64Array, span: number): number[] {
  const filled = new Map<number, number>();
  const places = Array.from(values, (value) => {
    const bin = Math.round((SWARM.bins * value) / (span || 1));
    const place = filled.get(bin) ?? 0;
    filled.set(bin, place + 1);
    return Math.ceil(place / 2) * (place % 2 === 0 ? 1 : -1);
  });
  const widest = Math.max(4, ...filled.values()) / 2;
  return places.map((place) => (SWARM.halfWidth * place) / widest);
}

function beeswarm(importance: Importance[], table: Table, contribution: Axis, inputs: Axis): ChartPanel {
  const span =
    2 *
    Math.max(
      ...importance.map(({ contributions }) =>
        contributions.reduce((most, value) => Math.max(most, Math.abs(value)), 0),
      ),
    );
  const layers = importance.map(({ input, contributions }, place): Layer => {
    const column = requireColumn(table, input);
    const points = {
      type: 'points' as const,
      x: contributions,
      y: swarmOffsets(contributions, span).map((offset) => place + offset),
      size: 4,
    };
    if (column.kind !== 'number') return { ...points, colour: 'muted' };
    const sorted = column.values.toSorted();
    return { ...points, values: column.values.map((value) => (100 * countBelow(sorted, value)) / sorted.length) };
  });
  return {
    type: 'chart',
    title: 'Every contribution',
    note: 'One point a sample. Categories, which have no order, are grey.',
    chart: {
      x: contribution,
      y: inputs,
      colour: { title: 'Percentile of the input', min: 0, max: 100 },
      layers: [...layers, { type: 'rule', axis: 'x', at: 0, colour: 'muted' }],
    },
  };
}

function dependence({ contributions }: Importance, column: Column, contribution: Axis): ChartPanel {
  const random = createRandom(1);
  const used = column.kind === 'text' ? [...new Set(column.codes)] : [];
  const x =
    column.kind === 'text'
      ? Array.from(column.codes, (code) => used.indexOf(code) + (random.uniform() - 0.5) / 2)
      : column.kind === 'number'
        ? column.values
        : [];
  const categories = column.kind === 'text' ? used.map((code) => column.levels[code] ?? 'not logged') : undefined;
  return {
    type: 'chart',
    title: `Dependence on ${column.name}`,
    chart: {
      x: { title: column.name, unit: column.unit, categories },
      y: contribution,
      layers: [
        { type: 'points', x, y: contributions },
        { type: 'rule', axis: 'y', at: 0, colour: 'muted' },
      ],
    },
  };
}

function breakdown(importance: Importance[], table: Table, row: number, base: number, contribution: Axis): ChartPanel {
  const cellText = (column?: Column): string => {
    const cell = column ? cellAt(column, row) : null;
    return typeof cell === 'string' ? cell : formatNumber(cell);
  };
  const [hole, from] = [holeColumn(table), numbersByRole(table, 'from')];
  const total = importance.reduce((sum, { contributions }) => sum + contributions[row], base);
  const estimate = Math.abs(total) < 1e-9 * Math.abs(base) ? 0 : total;
  const shown = importance.slice(0, MOST_INPUTS);
  return {
    type: 'chart',
    title: `Sample ${row + 1}${hole ? `: ${cellText(hole)}` : ''}${from ? ` from ${cellText(from)}` : ''}`,
    note: `The base ${formatNumber(base)} and the contributions add up to the estimate, ${formatNumber(estimate)}.`,
    chart: {
      x: contribution,
      y: {
        title: '',
        categories: shown.map(({ input }) => `${input} = ${cellText(requireColumn(table, input))}`),
        inverted: true,
      },
      layers: [{ type: 'bars', heights: shown.map(({ contributions }) => contributions[row]) }],
    },
  };
}

function targetPanels(
  explained: Explained,
  index: number,
  table: Table,
  { project, parameters, forReport }: ViewContext,
): Panel[] {
  const target = project.withStatedUnit(explained.targets[index]);
  const importance = importanceOf(explained, table, target.name);
  const input = parameters.choice(
    'input',
    'Dependence on',
    importance.map((entry) => entry.input),
  );
  const row = parameters.number('sample', 'Sample', 1, { control: 'integer', min: 1, max: table.rowCount }) - 1;

  const leading = importance.slice(0, MOST_INPUTS);
  const contribution = { title: `Contribution to ${target.name}`, unit: target.unit };
  const inputs = { title: '', categories: leading.map((entry) => entry.input), inverted: true };
  const basis = `${explained.exact ? 'Exact Shapley values' : 'Kernel SHAP estimates'} for ${countOf(table.rowCount, 'sample')}, against ${explained.standIns} k-means centres.`;
  return [
    {
      type: 'chart',
      title: 'Importance',
      note: `${basis} They say what the model uses, not what causes grade.`,
      chart: {
        x: { title: `Mean size of contribution to ${target.name}`, unit: target.unit },
        y: inputs,
        layers: [{ type: 'bars', heights: leading.map(({ mean }) => mean) }],
      },
    },
    beeswarm(leading, table, contribution, inputs),
    dependence(
      importance.find((entry) => entry.input === input)!,
      requireColumn(table, input),
      contribution,
    ),
    breakdown(importance, table, row, target.base, contribution),
    ...(forReport ? [] : [importanceTable(target, importance)]),
  ];
}

export default defineView({
  id: 'explanation',
  title: 'Explanation',
  order: 10,
  section: 'explanation',
  steppedBy: 'sample',
  appliesTo: (item) => hasPart(item, explainedPart),
  async build(item, context) {
    const { project, parameters, forReport } = context;
    const [explained, table] = await Promise.all([project.read(item, explainedPart), project.table(item)]);
    const names = explained.targets.map(({ name }) => name);
    return shownTargets(parameters, names, forReport).flatMap((index) =>
      targetPanels(explained, index, table, context),
    );
  },
});
