import type { Layer } from '@shared/chart';
import { formatNumber, formatShare } from '@shared/number-format';
import type { ChartPanel, FactsPanel, Panel } from '@shared/panels';
import { describeUnassayed, UNASSAYED_LIMIT } from '../../operations/blocks/open-questions';
import { domainNamesOf, type Subject } from '../../operations/blocks/statement';
import { defineView } from '../view';
import { shareCurve } from './curves';
import { chooseSubjects, isBlocks } from './subject';
import { gridFacts, meansTable } from './summary-panels';

function swathCharts({ blocks, column, checked }: Subject, unit?: string): ChartPanel[] {
  const { origin, rotation } = blocks.grid;
  const titles =
    rotation === 0 ? ['Easting', 'Northing', 'Elevation'] : ["Along the grid's x", "Along the grid's y", 'Elevation'];
  return checked.swaths.slice(0, blocks.isPlan ? 2 : 3).map((swath, axis) => {
    const x = swath.position.map((position) => position + (rotation === 0 || axis === 2 ? origin[axis] : 0));
    const thickness = x.length > 1 ? x[1] - x[0] : blocks.grid.size[axis];
    const edges = [x[0] - thickness, ...x].map((middle) => middle + thickness / 2);
    const layers: Layer[] = [
      { type: 'histogram', name: 'Count', edges, heights: swath.sampleCount, colour: 'muted', secondAxis: true },
      { type: 'line', name: 'Blocks', x, y: swath.blocks },
      { type: 'line', name: 'Samples', x, y: swath.samples, markers: true },
      { type: 'line', name: 'Nearest', x, y: swath.nearest, dashed: true },
    ];
    return {
      type: 'chart',
      title: `Swath plot: ${titles[axis].toLowerCase()}`,
      note:
        axis === 0
          ? 'The blocks should follow the declustered samples and nearest neighbour, more smoothly.'
          : undefined,
      chart: {
        x: { title: titles[axis], unit },
        y: { title: column.title, unit: column.unit },
        y2: { title: 'Samples', min: 0 },
        layers,
      },
    };
  });
}

function histogramChart({ column, checked }: Subject): ChartPanel {
  const { edges, blocks, samples } = checked.histogram;
  const bars = (name: string, shares: Float64Array): Layer => ({
    type: 'histogram',
    name,
    edges,
    heights: shares.map((share) => 100 * share),
  });
  return {
    type: 'chart',
    title: 'Blocks against samples',
    note: 'The samples are declustered. The last bar holds all higher grades.',
    chart: {
      x: { title: column.title, unit: column.unit },
      y: { title: 'Share', unit: '%' },
      layers: [bars('Blocks', blocks), bars('Samples', samples)],
    },
  };
}

function smoothingPanels(subject: Subject): Panel[] {
  const { column, checked } = subject;
  const { implied, variances, cutoffs } = checked;
  if (!implied) return [];
  const estimated = shareCurve(subject);
  const { amount, content } = implied.tally;
  const layers: Layer[] = [
    { type: 'line', name: 'Estimated', x: cutoffs, y: estimated.amount },
    { type: 'line', name: 'Implied', x: cutoffs, y: amount.map((share) => 100 * share), dashed: true },
    { type: 'line', name: 'Estimated', x: cutoffs, y: estimated.grade, secondAxis: true },
    {
      type: 'line',
      name: 'Implied',
      x: cutoffs,
      y: content.map((sum, step) => sum / amount[step]),
      dashed: true,
      secondAxis: true,
    },
  ];
  const kept = variances.blocks / implied.variance;
  return [
    {
      type: 'chart',
      title: 'Smoothing',
      note: 'Against what the variogram implies for true blocks of this size (discrete Gaussian model). Falling curves are volume, rising ones grade.',
      chart: {
        x: { title: `${column.target} cut-off`, unit: column.unit },
        y: { title: 'Share of the volume', unit: '%', min: 0 },
        y2: { title: `Mean ${column.target}`, unit: column.unit },
        layers,
      },
    },
    {
      type: 'facts',
      title: 'Variance',
      note: 'Estimates vary less than true blocks. The less they keep, the more they understate the grade above a cut-off.',
      facts: [
        { label: 'Declustered samples', value: variances.samples },
        { label: 'True blocks, as implied', value: implied.variance },
        { label: 'Estimated blocks', value: variances.blocks },
        {
          label: 'Estimated over implied',
          value: formatShare(kept, 0),
          tone: kept < 0.5 || kept > 1.1 ? 'warning' : undefined,
        },
      ],
    },
  ];
}

function modelFacts({ item, blocks, checked }: Subject, unit?: string): FactsPanel {
  const { blockCount, volume, emptyVolume } = checked.overall;
  const cubic = unit ? `${unit}³` : 'cubic units';
  return {
    type: 'facts',
    title: 'Block model',
    facts: [
      ...gridFacts(blocks.grid, unit),
      { label: 'Discretisation', value: String(item.settings.points).replaceAll(',', ' × ') },
      { label: 'Maximum distance', value: blocks.maxDistance, unit },
      { label: 'Ground', value: String(item.summary.ground) },
      ...(typeof item.summary.base === 'string' ? [{ label: 'Base', value: item.summary.base }] : []),
      { label: 'Estimated blocks', value: formatNumber(blockCount, 0) },
      { label: 'Estimated volume', value: volume, unit: cubic },
      ...(emptyVolume > 0 ? [{ label: 'In a domain but left empty', value: emptyVolume, unit: cubic }] : []),
    ],
  };
}

export default defineView({
  id: 'checks',
  title: 'Checks',
  order: 72,
  section: 'checks',
  appliesTo: isBlocks,
  async build(item, context) {
    const unit = context.project.facts.lengthUnit;
    const subjects = await chooseSubjects(item, context);
    const panels = subjects.flatMap((subject): Panel[] => {
      const { column, checked, blocks } = subject;
      const core =
        checked.unassayed && checked.unassayed.share > UNASSAYED_LIMIT
          ? [describeUnassayed(column, checked.unassayed)]
          : [];
      return [
        meansTable(column, checked, domainNamesOf(blocks)),
        ...core.map((text): Panel => ({ type: 'notice', tone: 'info', text: `${text}.` })),
        ...swathCharts(subject, unit),
        histogramChart(subject),
        ...smoothingPanels(subject),
      ];
    });
    return [...panels, modelFacts(subjects[0], unit)];
  },
});
