import { shadeOf, shadesOf } from './colours';
import type { Frame } from './frame';
import { rounded, verticalRuler, type LayerOf, type Shape } from './shapes';

/** A point of a layer, by its index, and where it stands in pixels. */
export interface Dot {
  index: number;
  x: number;
  y: number;
}

/** Beyond this many, points are drawn smaller, and those that others would hide are left out. */
const MANY_POINTS = 2500;
/** Translucent dots darken only where different paths overlap, so they are dealt out among this many. */
const TRANSLUCENT_PATHS = 12;

export function sizeOfDots({ size, x: { length } }: LayerOf<'points'>): number {
  return size ?? (length > MANY_POINTS ? 3 : length > 400 ? 4 : 6.5);
}

export function visibleDots(frame: Frame, layer: LayerOf<'points'>): Dot[] {
  const { plot } = frame;
  const up = verticalRuler(frame, layer);
  const grain = layer.values ? sizeOfDots(layer) / 2 : 1;
  const dots: Dot[] = [];
  const taken = new Set<number>();
  for (let index = 0; index < layer.x.length; index++) {
    const [x, y] = [frame.x.pixelOf(layer.x[index]), up.pixelOf(layer.y[index])];
    const [column, row] = [Math.round(x - plot.left), Math.round(y - plot.top)];
    if (!(column >= 0 && column <= plot.width + 1 && row >= 0 && row <= plot.height + 1)) continue;
    const spot = Math.floor(row / grain) * 8192 + Math.floor(column / grain);
    if (layer.x.length > MANY_POINTS && taken.has(spot)) continue;
    taken.add(spot);
    dots.push({ index, x, y });
  }
  return dots;
}

/** A dot is a stroke of almost no length with round ends, which is far lighter to draw and to store than a circle. */
function shapeOf(dots: Dot[], stroke: string, lineWidth: number, opacity = 1): Shape {
  const path = dots.map(({ x, y }) => `M${rounded(x)} ${rounded(y)}h0.1`).join('');
  return { path, stroke, lineWidth, opacity, lineCap: 'round' };
}

/** Neighbours in the list that are of one shade. */
function runsOf(dots: Dot[], shadeAt: (dot: Dot) => number): Dot[][] {
  const runs: Dot[][] = [];
  for (const [place, dot] of dots.entries()) {
    if (place > 0 && shadeAt(dots[place - 1]) === shadeAt(dot)) runs[runs.length - 1].push(dot);
    else runs.push([dot]);
  }
  return runs;
}

export function dotShapes({ chart, theme }: Frame, layer: LayerOf<'points'>, dots: Dot[], colour: string): Shape[] {
  const size = sizeOfDots(layer);
  const [{ values }, scale] = [layer, chart.colour];
  if (!values || !scale) {
    const hands = Map.groupBy(dots, (_, place) => place % TRANSLUCENT_PATHS);
    return [...hands.values()].map((hand) => shapeOf(hand, colour, size, layer.x.length > 400 ? 0.5 : 0.85));
  }
  const shades = shadesOf(scale, theme);
  const shadeAt = ({ index }: Dot): number => shadeOf(scale, values[index]);
  // In the order of the data: painted from low to high, rich samples would cover their poor neighbours.
  const runs = runsOf(dots, shadeAt);
  const paths = runs.length > MANY_POINTS ? [...Map.groupBy(dots, shadeAt).values()] : runs;
  // One outline lies under them all, since a ring around each would hide the next.
  const outline = chart.layers.some(({ type }) => type === 'cells') ? [shapeOf(dots, '#ffffff', size + 1.4)] : [];
  return [...outline, ...paths.map((path) => shapeOf(path, shades[shadeAt(path[0])] ?? theme.muted, size))];
}
