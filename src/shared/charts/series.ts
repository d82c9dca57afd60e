import type { CustomSeriesOption, LineSeriesOption, ScatterSeriesOption } from 'echarts/charts';
import type { Layer } from '../chart';
import { formatNumber } from '../number-format';
import { inkOn, shadeOf, shadesOf } from './colours';
import { dotShapes, sizeOfDots, visibleDots } from './dots';
import { sizeAt, verticalAxisOf } from './extent';
import { textWidth, type Frame } from './frame';
import { positionOn } from './scales';
import {
  bandShapes,
  barShapes,
  boxShapes,
  cellShapes,
  histogramShapes,
  verticalRuler,
  type LayerOf,
  type Shape,
} from './shapes';

export type Series = CustomSeriesOption | LineSeriesOption | ScatterSeriesOption;

const MOST_LABELS = 80;

function shapeSeries(shapes: Shape[], clip = true): Series {
  const children = shapes
    .filter(({ path }) => path)
    .map(({ path, fill = 'none', stroke = 'none', opacity = 1, lineWidth = 1, lineCap = 'butt' }) => ({
      type: 'path' as const,
      shape: { pathData: path },
      style: { fill, stroke, opacity, lineWidth, lineCap },
    }));
  return { type: 'custom', clip, data: [[0, 0]], renderItem: () => ({ type: 'group', children }) };
}

function cellLabels(frame: Frame, layer: LayerOf<'cells'>): Series[] {
  const { chart, theme, x: across, y: up } = frame;
  if (!layer.showValues || !chart.colour || layer.values.length > 1000) return [];
  const scale = chart.colour;
  const shades = shadesOf(scale, theme);
  const values = Array.from(layer.values);
  const largest = Math.max(...values.filter(Number.isFinite).map(Math.abs));
  const decimals = values.every((value) => !(value % 1)) || largest >= 100 ? 0 : largest >= 0.1 ? 2 : undefined;
  const data = values.flatMap((value, cell) => {
    const shade = shades[shadeOf(scale, value)];
    const text = scale.categories?.[value] ?? formatNumber(value, decimals);
    const [east, north] = [layer.x[cell], layer.y[cell]];
    const width = Math.abs(across.pixelOf(east + sizeAt(layer.width, cell)) - across.pixelOf(east));
    const height = Math.abs(up.pixelOf(north + sizeAt(layer.height, cell)) - up.pixelOf(north));
    if (!shade || width < 0.85 * textWidth(text, theme) || height < theme.fontSize) return [];
    return {
      value: [positionOn(chart.x, east), positionOn(chart.y, north)],
      name: text,
      label: { color: inkOn(shade) },
    };
  });
  const label = { show: true, fontSize: theme.fontSize - 1, formatter: ({ name }: { name: string }) => name };
  return [{ type: 'scatter', data, symbolSize: 1, itemStyle: { color: 'transparent', opacity: 1 }, label }];
}

function pointSeries(frame: Frame, layer: LayerOf<'points'>, colour: string): Series[] {
  const { chart, theme } = frame;
  const dots = visibleDots(frame, layer);
  // A dot on an axis is drawn whole.
  const marks = shapeSeries(dotShapes(frame, layer, dots, colour), false);
  if (!layer.labels || dots.length > MOST_LABELS) return [marks];
  const { axis } = verticalRuler(frame, layer);
  const labels: Series = {
    type: 'scatter',
    data: dots.map(({ index }) => ({
      value: [positionOn(chart.x, layer.x[index]), positionOn(axis, layer.y[index])],
      name: layer.labels?.[index],
    })),
    symbolSize: sizeOfDots(layer),
    itemStyle: { color: 'transparent', opacity: 1 },
    label: {
      show: true,
      position: 'top',
      distance: 2,
      color: theme.quietText,
      fontSize: theme.fontSize - 2,
      formatter: ({ name }) => name,
    },
    labelLayout: { hideOverlap: true },
  };
  return [marks, labels];
}

function lineSeries(data: number[][], colour: string, dashed = false, markers = false): LineSeriesOption {
  return {
    type: 'line',
    data,
    showSymbol: markers || data.length === 1,
    symbol: 'circle',
    symbolSize: 5.5,
    itemStyle: { color: colour },
    lineStyle: { color: colour, width: dashed || data.length > 500 ? 1.1 : 1.7, type: dashed ? [5, 4] : 'solid' },
  };
}

function marksOf(frame: Frame, layer: Layer, colour: string): Series[] {
  const { x: across } = frame;
  const up = verticalRuler(frame, layer);
  switch (layer.type) {
    case 'points':
      return pointSeries(frame, layer, colour);
    case 'line': {
      const data = Array.from(layer.x, (x, index) => [positionOn(across.axis, x), positionOn(up.axis, layer.y[index])]);
      return [lineSeries(data, colour, layer.dashed, layer.markers)];
    }
    case 'rule': {
      const at = positionOn(layer.axis === 'x' ? across.axis : up.axis, layer.at);
      const ends = layer.axis === 'x' ? up.span.map((end) => [at, end]) : across.span.map((end) => [end, at]);
      return [lineSeries(ends, colour, true)];
    }
    case 'band':
      return [shapeSeries(bandShapes(frame, layer, colour))];
    case 'bars':
      return [shapeSeries(barShapes(frame, layer, colour))];
    case 'histogram':
      return [shapeSeries(histogramShapes(frame, layer, colour))];
    case 'boxes':
      return [shapeSeries(boxShapes(frame, layer, colour))];
    case 'cells':
      return [shapeSeries(cellShapes(frame, layer)), ...cellLabels(frame, layer)];
  }
}

/** Later layers lie over earlier ones. */
export function seriesOf(frame: Frame, layer: Layer, colour: string, depth: number): Series[] {
  const yAxisIndex = verticalAxisOf(frame.chart, layer) === 'y2' ? 1 : 0;
  return marksOf(frame, layer, colour).map((series) => ({ ...series, yAxisIndex, silent: true, z: 2 + depth }));
}
