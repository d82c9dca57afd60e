import type { Axis, Chart } from '../chart';
import type { ChartTheme } from './colours';
import { extentOf, type AxisName, type Extent } from './extent';
import { legendOf, type LegendEntry } from './legend';
import { evenTicks, positionOn, ticksOf, type Span, type Tick } from './scales';

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

/** The part of a chart to show. */
export type Zoom = Partial<Record<AxisName, Span>>;

export interface Ruler {
  axis: Axis;
  span: Span;
  ticks: Tick[];
  inverted: boolean;
  /** How far its labels reach out from the plot. */
  labelDepth: number;
  /** The angle of its labels in degrees. */
  slant: number;
  pixelOf(value: number): number;
  positionAt(pixel: number): number;
}

/** Where everything in a chart stands, in pixels. Drawing and pointing both go by it. */
export interface Frame {
  chart: Chart;
  theme: ChartTheme;
  size: Size;
  plot: Box;
  x: Ruler;
  y: Ruler;
  y2?: Ruler;
  legend: LegendEntry[];
  /** The ticks of the colour ramp, where the chart has one. */
  rampTicks?: Tick[];
}

const LONGEST_LABEL = 26;

export function shortened(text: string, length = LONGEST_LABEL): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Nothing can measure text on the way to a PDF, so this allows for a wide face. */
export function textWidth(text: string, theme: ChartTheme): number {
  return 0.61 * theme.fontSize * text.length;
}

export function widestLabel(ticks: Tick[], theme: ChartTheme): number {
  const lines = ticks.flatMap(({ label }) => shortened(label).split('\n'));
  return Math.max(0, ...lines.map((line) => textWidth(line, theme)));
}

/** Broken at the space nearest its middle. */
function onTwoLines(tick: Tick): Tick {
  const { label } = tick;
  const spaces = [...label.matchAll(/ /g)].map(({ index }) => index);
  const at = spaces.sort((one, other) => Math.abs(2 * one - label.length) - Math.abs(2 * other - label.length)).at(0);
  return at === undefined ? tick : { ...tick, label: `${label.slice(0, at)}\n${label.slice(at + 1)}` };
}

function legendHeight(legend: LegendEntry[], width: number, theme: ChartTheme): number {
  let [rows, used] = [0, Infinity];
  for (const { name } of legend) {
    const room = textWidth(shortened(name, 40), theme) + 33;
    if (used + room > width) [rows, used] = [rows + 1, 0];
    used += room;
  }
  return rows * (theme.fontSize + 11);
}

function rulerOf(axis: Axis, extent: Extent, plot: Box, upright: boolean, theme: ChartTheme): Ruler {
  const { span } = extent;
  const length = upright ? plot.height : plot.width;
  const ticksEvery = (pixels: number): Tick[] =>
    ticksOf(
      axis,
      span,
      Math.max(2, Math.min(axis.categories || axis.scale ? Infinity : 9, length / pixels)),
      Number(extent.whole),
    );
  let ticks = ticksEvery(theme.fontSize * (axis.categories ? (upright ? 1.1 : 1.35) : upright ? 4 : 6));
  // Northings run along their axis, as on a map, which leaves the room to the map.
  const turned = upright && !axis.categories && !axis.scale && ticks.some(({ label }) => /^[-\d,]{7}/.test(label));
  const crowd = (tried: Tick[]): boolean =>
    (!upright || turned) && tried.length * (widestLabel(tried, theme) + (axis.categories ? 6 : 14)) > length;
  const crowded = crowd(ticks);
  const wrapped = crowded && axis.categories !== undefined && !crowd(ticks.map(onTwoLines));
  if (wrapped) ticks = ticks.map(onTwoLines);
  if (crowded && !axis.categories) ticks = ticksEvery(1.6 * (widestLabel(ticks, theme) + 8));
  const slanted = crowded && axis.categories !== undefined && !wrapped;
  const widest = widestLabel(ticks, theme);
  if (turned) {
    const topmost = ({ position }: Tick): number =>
      (axis.inverted ? position - span[0] : span[1] - position) / (span[1] - span[0]);
    ticks = ticks.filter((tick) => plot.top + length * topmost(tick) > 0.45 * widest);
  }
  // A list of categories reads from the top down.
  const inverted = (upright && axis.categories !== undefined) || axis.inverted === true;
  const backwards = upright !== inverted;
  const start = (upright ? plot.top : plot.left) + (backwards ? length : 0);
  const gain = (backwards ? -length : length) / (span[1] - span[0]);
  return {
    axis,
    span,
    ticks,
    inverted,
    slant: turned ? 90 : slanted ? 42 : 0,
    labelDepth: 8 + (upright && !turned ? widest : theme.fontSize * (wrapped ? 2 : 1) + (slanted ? 0.6 * widest : 0)),
    pixelOf: (value) => start + (positionOn(axis, value) - span[0]) * gain,
    positionAt: (pixel) => span[0] + (pixel - start) / gain,
  };
}

/** Fits the plot to the data's shape, widening a span only where the plot would be a sliver. */
function withEqualScale(room: Box, across: Span, up: Span, fill: boolean): { plot: Box; across: Span; up: Span } {
  const perPixel = Math.max((across[1] - across[0]) / room.width, (up[1] - up[0]) / room.height);
  const least = fill ? Infinity : 0.6 * Math.min(room.width, room.height);
  const lengthFor = ([low, high]: Span, most: number): number =>
    Math.min(most, Math.max(least, (high - low) / perPixel));
  const spanFor = ([low, high]: Span, pixels: number): Span => {
    const added = Math.max(0, pixels * perPixel - (high - low)) / 2;
    return [low - added, high + added];
  };
  const [width, height] = [lengthFor(across, room.width), lengthFor(up, room.height)];
  const plot = {
    left: room.left + (room.width - width) / 2,
    top: room.top + (room.height - height) / 2,
    width,
    height,
  };
  return { plot, across: spanFor(across, width), up: spanFor(up, height) };
}

function rampTicksOf({ colour, layers }: Chart): Tick[] | undefined {
  if (!colour || colour.categories || !layers.some((layer) => 'values' in layer && layer.values)) return undefined;
  if (!Number.isFinite(colour.max - colour.min)) return undefined;
  if (colour.max > colour.min) return evenTicks([colour.min, colour.max], 5);
  return [{ position: colour.min, label: String(Number(colour.min.toPrecision(4))) }];
}

export function frameOf(chart: Chart, theme: ChartTheme, size: Size, zoom?: Zoom): Frame {
  const [across, up, second] = (['x', 'y', 'y2'] as const).map((name): Extent => {
    const extent = extentOf(chart, name, chart[name] ?? chart.y);
    return { ...extent, span: zoom?.[name] ?? extent.span };
  });
  const legend = legendOf(chart, theme);
  const rampTicks = rampTicksOf(chart);
  const titleRoom = (axis: Axis): number => (axis.title ? theme.fontSize + 12 : 4);

  function inside(room: Box): Frame {
    const fitted = chart.equalScale
      ? withEqualScale(room, across.span, up.span, zoom !== undefined)
      : { plot: room, across: across.span, up: up.span };
    const { plot } = fitted;
    const x = rulerOf(chart.x, { ...across, span: fitted.across }, plot, false, theme);
    const y = rulerOf(chart.y, { ...up, span: fitted.up }, plot, true, theme);
    return {
      chart,
      theme,
      size,
      plot,
      x,
      y,
      y2: chart.y2 && rulerOf(chart.y2, second, plot, true, theme),
      legend,
      rampTicks,
    };
  }

  function roomLeftBy({ x, y, y2 }: Frame): Box {
    const left = y.labelDepth + titleRoom(y.axis);
    const ramp = rampTicks ? widestLabel(rampTicks, theme) + theme.fontSize + 42 : 0;
    const overhang = x.axis.categories ? 0 : widestLabel(x.ticks, theme) / 2;
    const right = Math.max(8, overhang, ramp + (y2 ? y2.labelDepth + titleRoom(y2.axis) : 0));
    const top = 10 + legendHeight(legend, size.width, theme);
    const bottom = x.labelDepth + titleRoom(x.axis);
    return {
      left,
      top,
      width: Math.max(20, size.width - left - right),
      height: Math.max(20, size.height - top - bottom),
    };
  }

  // Margins depend on the labels and labels on the margins; two rounds settle them.
  return inside(roomLeftBy(inside(roomLeftBy(inside({ left: 0, top: 0, ...size })))));
}
