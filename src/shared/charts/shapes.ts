import type { Layer } from '../chart';
import { shadeOf, shadesOf } from './colours';
import { barsLieFlat, sizeAt, verticalAxisOf } from './extent';
import type { Frame, Ruler } from './frame';

export type LayerOf<Type extends Layer['type']> = Extract<Layer, { type: Type }>;

/** An SVG path in pixels. Many marks of one colour make one path, which is what keeps large charts quick. */
export interface Shape {
  path: string;
  fill?: string;
  stroke?: string;
  opacity?: number;
  lineWidth?: number;
  lineCap?: 'butt' | 'round';
}

export function verticalRuler(frame: Frame, layer: Layer): Ruler {
  return frame[verticalAxisOf(frame.chart, layer)] ?? frame.y;
}

export const rounded = (pixel: number): number => Math.round(pixel * 10) / 10;

/** Empty where a corner is missing. */
function rectangle(left: number, top: number, right: number, bottom: number): string {
  if (Number.isNaN(left + top + right + bottom)) return '';
  return `M${rounded(left)} ${rounded(top)}H${rounded(right)}V${rounded(bottom)}H${rounded(left)}Z`;
}

function segment(fromX: number, fromY: number, toX: number, toY: number): string {
  if (Number.isNaN(fromX + fromY + toX + toY)) return '';
  return `M${rounded(fromX)} ${rounded(fromY)}L${rounded(toX)} ${rounded(toY)}`;
}

/** Where bars stand: at zero, or at the foot of a log axis. */
const baseline = (ruler: Ruler): number => ruler.pixelOf(ruler.axis.scale === 'log' ? 10 ** ruler.span[0] : 0);

/** The centre and half-width, in categories, of a layer's bars or boxes among those that stand side by side. */
export function slotOf({ chart }: Frame, layer: LayerOf<'bars' | 'boxes'>, index: number): [number, number] {
  const present = (other: Layer): boolean =>
    other.type === layer.type && (other.type !== 'bars' || !Number.isNaN(other.heights[index] ?? NaN));
  const peers = chart.layers.filter(present);
  const width = (layer.type === 'bars' ? 0.72 : 0.6) / Math.max(1, peers.length);
  return [index + (peers.indexOf(layer) - (peers.length - 1) / 2) * width, 0.46 * width];
}

export function barShapes(frame: Frame, layer: LayerOf<'bars'>, colour: string): Shape[] {
  const flat = barsLieFlat(frame.chart);
  const [places, lengths] = flat ? [frame.y, frame.x] : [frame.x, verticalRuler(frame, layer)];
  const draw = (mark: typeof segment, place: number, from: number, otherPlace: number, to: number): string =>
    flat ? mark(from, place, to, otherPlace) : mark(place, from, otherPlace, to);
  let [bars, whiskers] = ['', ''];
  for (let index = 0; index < layer.heights.length; index++) {
    const [place, reach] = slotOf(frame, layer, index);
    const centre = places.pixelOf(place);
    const half = Math.min(flat ? 11 : 26, Math.abs(places.pixelOf(place + reach) - centre));
    bars += draw(rectangle, centre - half, baseline(lengths), centre + half, lengths.pixelOf(layer.heights[index]));
    const [low, high] = [layer.low, layer.high].map((ends) => lengths.pixelOf(ends?.[index] ?? NaN));
    const cap = Math.min(4, half);
    whiskers += draw(segment, centre, low, centre, high);
    for (const end of [low, high]) whiskers += draw(segment, centre - cap, end, centre + cap, end);
  }
  return [
    { path: bars, fill: colour, opacity: 0.9 },
    { path: whiskers, stroke: frame.theme.text },
  ];
}

export function histogramShapes(frame: Frame, layer: LayerOf<'histogram'>, colour: string): Shape[] {
  const up = verticalRuler(frame, layer);
  let path = '';
  for (let bin = 0; bin < layer.heights.length; bin++) {
    const [left, right] = [frame.x.pixelOf(layer.edges[bin]), frame.x.pixelOf(layer.edges[bin + 1])];
    const gap = right - left > 4 ? 0.5 : 0;
    path += rectangle(left + gap, up.pixelOf(layer.heights[bin]), right - gap, baseline(up));
  }
  const overlaid = frame.chart.layers.filter((other) => other.type === 'histogram').length > 1;
  const backdrop = layer.colour === 'muted' && layer.secondAxis;
  return [{ path, fill: colour, opacity: backdrop ? 0.2 : overlaid ? 0.55 : 0.9 }];
}

export function boxShapes(frame: Frame, layer: LayerOf<'boxes'>, colour: string): Shape[] {
  const up = verticalRuler(frame, layer);
  // A grade of zero has no place on a log axis, so its whisker runs to the foot.
  const heightOf = (value: number): number =>
    up.axis.scale === 'log' && value <= 0 ? baseline(up) : up.pixelOf(value);
  let [bodies, whiskers, medians] = ['', '', ''];
  layer.boxes.forEach((box, index) => {
    const [place, reach] = slotOf(frame, layer, index);
    const centre = frame.x.pixelOf(place);
    const half = Math.min(28, Math.abs(frame.x.pixelOf(place + reach) - centre));
    const [lowest, lower, median, upper, highest] = box.map(heightOf);
    bodies += rectangle(centre - half, upper, centre + half, lower);
    whiskers += segment(centre, lowest, centre, lower) + segment(centre, upper, centre, highest);
    for (const end of [lowest, highest]) whiskers += segment(centre - half / 2, end, centre + half / 2, end);
    medians += segment(centre - half, median, centre + half, median);
  });
  return [
    { path: bodies, fill: colour, opacity: 0.25 },
    { path: bodies + whiskers, stroke: colour, lineWidth: 1.2 },
    { path: medians, stroke: colour, lineWidth: 2.4 },
  ];
}

export function bandShapes(frame: Frame, layer: LayerOf<'band'>, colour: string): Shape[] {
  const up = verticalRuler(frame, layer);
  let path = '';
  let outline: string[] = [];
  for (let index = 0; index <= layer.x.length; index++) {
    const across = rounded(frame.x.pixelOf(layer.x[index]));
    const [low, high] = [layer.low, layer.high].map((edge) => rounded(up.pixelOf(edge[index])));
    if (!Number.isNaN(across + low + high)) outline.push(`${across} ${low}`, `${across} ${high}`);
    else if (outline.length > 0) {
      const [lows, highs] = [0, 1].map((side) => outline.filter((_, corner) => corner % 2 === side));
      path += `M${[...lows, ...highs.reverse()].join('L')}Z`;
      outline = [];
    }
  }
  return [{ path, fill: colour, opacity: 0.2 }];
}

/** One path a shade. Edges fall on whole pixels, so that neighbours meet without a seam. */
export function cellShapes(frame: Frame, layer: LayerOf<'cells'>): Shape[] {
  const { chart, plot, x: across } = frame;
  if (!chart.colour) return [];
  const up = verticalRuler(frame, layer);
  const shades = shadesOf(chart.colour, frame.theme);
  const paths = shades.map(() => '');
  const run = { shade: -1, left: 0, right: 0, top: 0, bottom: 0 };
  const endRun = (): void => {
    if (run.shade >= 0) paths[run.shade] += rectangle(run.left, run.top, run.right, run.bottom);
  };
  for (let cell = 0; cell < layer.values.length; cell++) {
    const shade = shadeOf(chart.colour, layer.values[cell]);
    const halfWidth = sizeAt(layer.width, cell) / 2;
    const halfHeight = sizeAt(layer.height, cell) / 2;
    const west = Math.round(across.pixelOf(layer.x[cell] - halfWidth));
    const east = Math.round(across.pixelOf(layer.x[cell] + halfWidth));
    const south = Math.round(up.pixelOf(layer.y[cell] - halfHeight));
    const north = Math.round(up.pixelOf(layer.y[cell] + halfHeight));
    const left = Math.min(west, east);
    const top = Math.min(south, north);
    const right = Math.max(west, east, left + 1);
    const bottom = Math.max(south, north, top + 1);
    if (right < plot.left || left > plot.left + plot.width || bottom < plot.top || top > plot.top + plot.height)
      continue;
    if (shade !== run.shade || top !== run.top || bottom !== run.bottom || left > run.right || left < run.left) {
      endRun();
      run.shade = shade;
      run.left = left;
      run.right = right;
      run.top = top;
      run.bottom = bottom;
    }
    run.right = Math.max(run.right, right);
  }
  endRun();
  const { bleed } = frame.theme;
  return paths.map((path, shade) => ({
    path,
    fill: shades[shade],
    ...(bleed && { stroke: shades[shade], lineWidth: bleed }),
  }));
}
