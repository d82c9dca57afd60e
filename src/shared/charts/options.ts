import type { EChartsOption, GraphicComponentOption, XAXisComponentOption } from 'echarts';
import type { Chart } from '../chart';
import { withUnit } from '../number-format';
import { shadesOf, type ChartTheme } from './colours';
import { frameOf, shortened, widestLabel, type Frame, type Ruler, type Size } from './frame';
import { layerColours, type LegendEntry } from './legend';
import { seriesOf, type Series } from './series';

type AxisOptions = Omit<Extract<XAXisComponentOption, { type?: 'value' }>, 'mainType' | 'position'>;

/** Every axis is linear to ECharts; the frame has already placed log, probability and category ticks along it. */
function axisOptions(ruler: Ruler, theme: ChartTheme, gridLines: boolean): AxisOptions {
  const { axis, span, ticks } = ruler;
  const customValues = ticks.map(({ position }) => position);
  const labelAt = (position: number): string =>
    ticks.find((tick) => Math.abs(tick.position - position) < 1e-6 * (span[1] - span[0]))?.label ?? '';
  return {
    type: 'value',
    min: span[0],
    max: span[1],
    inverse: ruler.inverted,
    name: withUnit(axis.title, axis.unit),
    nameLocation: 'middle',
    nameGap: ruler.labelDepth + 6,
    nameMoveOverlap: false,
    nameTextStyle: { color: theme.text, fontSize: theme.fontSize },
    axisLine: { show: true, onZero: false, lineStyle: { color: theme.axis } },
    axisTick: { show: ticks.length > 0, customValues, length: 3, lineStyle: { color: theme.axis } },
    axisLabel: {
      customValues,
      showMinLabel: true,
      showMaxLabel: true,
      color: theme.quietText,
      fontSize: theme.fontSize,
      lineHeight: theme.fontSize + 1,
      rotate: ruler.slant,
      ...(ruler.slant === 90 && { align: 'center', verticalAlign: 'bottom' }),
      formatter: (position: number) => shortened(labelAt(position)),
    },
    splitLine: { show: gridLines && !axis.categories, lineStyle: { color: theme.grid } },
  };
}

function rampElements({ chart, theme, plot, y2, rampTicks }: Frame): GraphicComponentOption[] {
  if (!chart.colour || !rampTicks) return [];
  const { min, max, title, unit } = chart.colour;
  const shades = shadesOf(chart.colour, theme);
  const height = Math.min(plot.height, 220);
  const left = plot.left + plot.width + 14 + (y2 ? y2.labelDepth + theme.fontSize + 12 : 0);
  const bottom = plot.top + (plot.height + height) / 2;
  const step = height / shades.length;
  const font = { fontSize: theme.fontSize, fontFamily: theme.fontFamily, verticalAlign: 'middle' } as const;
  return [
    ...shades.map((fill, index) => ({
      type: 'rect',
      // Each stripe runs under the next, so that no seam shows.
      shape: { x: left, y: bottom - height, width: 10, height: height - index * step },
      style: { fill },
    })),
    ...rampTicks.map(({ position, label }) => ({
      type: 'text',
      x: left + 14,
      y: bottom - height * (max > min ? (position - min) / (max - min) : 0.5),
      style: { ...font, text: label, fill: theme.quietText },
    })),
    {
      type: 'text',
      x: left + 20 + widestLabel(rampTicks, theme) + theme.fontSize / 2,
      y: bottom - height / 2,
      rotation: Math.PI / 2,
      style: { ...font, text: withUnit(title, unit), align: 'center', fill: theme.text },
    },
  ].map((element) => ({ ...element, silent: true })) as GraphicComponentOption[];
}

const LEGEND_ICONS: Record<LegendEntry['mark'], string> = {
  dot: 'circle',
  patch: 'roundRect',
  stroke: 'path://M0 0H14V2H0Z',
  dashes: 'path://M0 0H5.5V1.6H0ZM8.5 0H14V1.6H8.5Z',
};

export function frameOptions(frame: Frame): EChartsOption {
  const { chart, theme, legend } = frame;
  const colours = layerColours(chart, theme);
  // ECharts lists only series in a legend, so each entry gets an empty one.
  const keys = legend.map(({ name, colour }): Series => ({
    type: 'scatter',
    name,
    itemStyle: { color: colour, opacity: 1 },
  }));
  return {
    animation: false,
    textStyle: { fontFamily: theme.fontFamily },
    grid: { ...frame.plot, outerBoundsMode: 'none' },
    xAxis: axisOptions(frame.x, theme, true),
    yAxis: [axisOptions(frame.y, theme, true), ...(frame.y2 ? [axisOptions(frame.y2, theme, false)] : [])],
    legend: {
      show: legend.length > 0,
      top: 2,
      padding: 0,
      itemWidth: 14,
      itemHeight: 9,
      itemGap: 11,
      selectedMode: false,
      data: legend.map(({ name, mark }) => ({ name, icon: LEGEND_ICONS[mark] })),
      formatter: (name) => shortened(name, 40),
      textStyle: { color: theme.text, fontSize: theme.fontSize },
    },
    graphic: rampElements(frame),
    series: [...chart.layers.flatMap((layer, index) => seriesOf(frame, layer, colours[index], index)), ...keys],
  };
}

/** ECharts options for a chart drawn at exactly this size, on a canvas or as SVG. */
export function chartOptions(chart: Chart, theme: ChartTheme, size: Size): EChartsOption {
  return frameOptions(frameOf(chart, theme, size));
}
