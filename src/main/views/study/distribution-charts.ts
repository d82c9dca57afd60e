import { binEdges, histogramOf, logBinEdges } from '@engine/statistics/histogram';
import { countBelow, distributionOf, momentsOf, quantileAt, type Distribution } from '@engine/statistics/summary';
import { gather } from '@shared/arrays';
import type { Axis, Layer } from '@shared/chart';
import { countOf, formatNumber } from '@shared/number-format';
import type { ChartPanel } from '@shared/panels';
import type { NumberColumn } from '@shared/table';

export type Domain = [name: string, rows: Int32Array];

export const axisOf = ({ name, unit }: NumberColumn): Axis => ({ title: name, unit });

/** Grades are usually skewed enough to need a logarithmic axis. */
export function suitsLogScale(values: Float64Array): boolean {
  const distribution = distributionOf(values);
  const [least, low, median, high] = [0, 0.1, 0.5, 0.99].map((share) => quantileAt(distribution, share));
  return least >= 0 && low > 0 && high > 8 * median;
}

/** The domains with the most rows, in their own order, and a note if that leaves any out. */
function largest(domains: Domain[], most: number): { shown: Domain[]; note: string } {
  const kept = new Set(domains.toSorted((first, second) => second[1].length - first[1].length).slice(0, most));
  const note = kept.size < domains.length ? `The ${most} largest of ${domains.length} domains. ` : '';
  return { shown: domains.filter((domain) => kept.has(domain)), note };
}

export function noteOnZeros(values: Float64Array): string {
  const count = values.reduce((sum, value) => sum + Number(value <= 0), 0);
  return count > 0 ? `${countOf(count, 'value')} of zero or less cannot be placed on a logarithmic axis. ` : '';
}

export interface Weighting {
  name: string;
  weights?: Float64Array;
}

export function histogramChart(column: NumberColumn, weightings: Weighting[], log: boolean): ChartPanel {
  const values = log ? column.values.map((value) => (value > 0 ? value : NaN)) : column.values;
  const distribution = distributionOf(values);
  const [min, high, max] = [0, 0.995, 1].map((share) => quantileAt(distribution, share));
  const top = !log && max - high > high - min && high > min ? high : max;
  const bins = Math.max(8, Math.min(45, Math.round(2 * Math.sqrt(distribution.values.length))));
  const edges = (log ? logBinEdges : binEdges)(min, top, bins);
  const beyond = top < max ? `The last bar holds everything above it too, up to ${formatNumber(max)}.` : '';
  return {
    type: 'chart',
    title: 'Histogram',
    note: (log ? noteOnZeros(column.values) : beyond) || undefined,
    chart: {
      x: { ...axisOf(column), scale: log ? 'log' : undefined },
      y: { title: 'Share', unit: '%' },
      layers: weightings.map(({ name, weights }, index): Layer => {
        const heights = histogramOf(values, edges, weights).map((share) => 100 * share);
        if (index === 0) return { type: 'histogram', name: weightings.length > 1 ? name : undefined, edges, heights };
        const x = Array.from(heights).flatMap((_, bin) => [edges[bin], edges[bin + 1]]);
        return { type: 'line', name, x, y: Array.from(heights).flatMap((height) => [height, height]) };
      }),
    },
  };
}

/** Every one of the most extreme samples at each end, where outliers are judged, and ever fewer towards the median. */
function thinRanks(count: number): number[] {
  const ranks = new Set<number>();
  for (let rank = 0; rank < count / 2; rank += 1 + Math.floor(Math.min(rank / 40, count / 150))) {
    ranks.add(rank).add(count - 1 - rank);
  }
  return [...ranks].sort((first, second) => first - second);
}

export function probabilityPlot(
  column: NumberColumn,
  domains: Domain[],
  {
    weights,
    log = true,
    marks = [],
  }: { weights?: Float64Array; log?: boolean; marks?: { name: string; cap?: number }[] },
): ChartPanel {
  const { shown, note } = largest(domains, 8);
  const layers = shown.flatMap(([name, rows], colour): Layer[] => {
    const { values, shares } = distributionOf(gather(column.values, rows), weights && gather(weights, rows));
    const ranks = thinRanks(values.length).filter((rank) => !log || values[rank] > 0);
    const cap = marks.find((mark) => mark.name === name)?.cap;
    const [x, y] = [gather(values, ranks), gather(shares, ranks)];
    const points: Layer = { type: 'points', name: domains.length > 1 ? name : undefined, colour, x, y, size: 3.5 };
    return cap === undefined ? [points] : [points, { type: 'rule', axis: 'x', at: cap, colour }];
  });
  return {
    type: 'chart',
    title: log ? 'Log-probability plot' : 'Probability plot',
    note: `${note}${log ? noteOnZeros(column.values) : ''}A ${log ? 'lognormal' : 'normal'} population lies on a straight line; a break at the top suggests a top-cut.`,
    chart: {
      x: { ...axisOf(column), scale: log ? 'log' : undefined },
      y: { title: 'Share below', scale: 'probability' },
      layers,
    },
  };
}

function boxOf(distribution: Distribution, log: boolean): [number, number, number, number, number] {
  const { values } = distribution;
  const floor = log ? values[countBelow(values, Number.MIN_VALUE)] : -Infinity;
  const at = (share: number): number => Math.max(floor, quantileAt(distribution, share));
  return [at(0), at(0.25), at(0.5), at(0.75), at(1)];
}

export function boxPlot(
  column: NumberColumn,
  by: string,
  domains: Domain[],
  weights: Float64Array | undefined,
  log: boolean,
): ChartPanel {
  const { shown, note } = largest(domains, 20);
  const samples = shown.map(([, rows]) => [gather(column.values, rows), weights && gather(weights, rows)] as const);
  const means = samples.map((sample) => momentsOf(...sample).mean);
  return {
    type: 'chart',
    title: `Box plots by ${by}`,
    note: `${note}Boxes span the quartiles and whiskers the range; dots are means.`,
    wide: true,
    chart: {
      x: { title: by, categories: shown.map(([name]) => name) },
      y: { ...axisOf(column), scale: log ? 'log' : undefined },
      layers: [
        { type: 'boxes', boxes: samples.map((sample) => boxOf(distributionOf(...sample), log)) },
        { type: 'points', x: means.map((_, index) => index), y: means, colour: 3 },
      ],
    },
  };
}
