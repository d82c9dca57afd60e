import type { ColourScale } from '../chart';

export interface ChartTheme {
  text: string;
  quietText: string;
  axis: string;
  grid: string;
  muted: string;
  background: string;
  palette: string[];
  fontFamily: string;
  fontSize: number;
  /** For vectors, whose pixels are not the reader's: cells overlap by this much, so that no seam shows. */
  bleed?: number;
}

/** Okabe and Ito's colours, which stay apart under every common colour blindness, then some of Paul Tol's muted set. */
const PALETTE = [
  '#0072b2',
  '#e69f00',
  '#009e73',
  '#d55e00',
  '#cc79a7',
  '#56b4e9',
  '#999933',
  '#882255',
  '#44aa99',
  '#332288',
  '#ddcc77',
  '#aa4499',
];

export const LIGHT_THEME: ChartTheme = {
  text: '#1f2933',
  quietText: '#566270',
  axis: '#aab2bc',
  grid: '#ebeef1',
  muted: '#8d97a3',
  background: '#ffffff',
  palette: PALETTE,
  fontFamily: 'Inter Variable, system-ui, sans-serif',
  fontSize: 11,
};

const LIFTED_FOR_DARK = new Map([
  ['#0072b2', '#3592d6'],
  ['#56b4e9', '#a3daf8'],
  ['#882255', '#b8487f'],
  ['#332288', '#7d6fd6'],
]);

export const DARK_THEME: ChartTheme = {
  ...LIGHT_THEME,
  text: '#e2e6eb',
  quietText: '#a0aab6',
  axis: '#525c68',
  grid: '#2b313a',
  muted: '#7f8996',
  background: '#1d2229',
  palette: PALETTE.map((colour) => LIFTED_FOR_DARK.get(colour) ?? colour),
};

/** Viridis, and ColorBrewer's red to blue turned round so that high is warm. */
const RAMPS = {
  sequential: ['#440154', '#472d7b', '#3b528b', '#2c728e', '#21918c', '#28ae80', '#5ec962', '#addc30', '#fde725'],
  diverging: ['#2166ac', '#4393c3', '#92c5de', '#d1e5f0', '#f7f7f7', '#fddbc7', '#f4a582', '#d6604d', '#b2182b'],
};
const RAMP_STEPS = 64;

/** Red, green and blue in sRGB, each from 0 to 255. */
export type Rgb = [number, number, number];

export function rgbOf(colour: string): Rgb {
  const packed = parseInt(colour.slice(1), 16);
  return [packed >> 16, (packed >> 8) & 255, packed & 255];
}

function mix(first: string, second: string, share: number): string {
  const [from, to] = [rgbOf(first), rgbOf(second)];
  const channels = from.map((channel, index) => Math.round(channel + share * (to[index] - channel)));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** Past the palette's end its colours come round again, paler each time. */
export function paletteColour(index: number, { palette }: ChartTheme = LIGHT_THEME): string {
  const round = Math.floor(index / palette.length);
  return mix(palette[index % palette.length], '#ffffff', 1 - 0.6 ** round);
}

/** Every colour of a scale as `#rrggbb`, lowest first. `shadeOf` gives a value's place among them. */
export function shadesOf(scale: ColourScale, theme: ChartTheme = LIGHT_THEME): string[] {
  if (scale.categories) return scale.categories.map((_, index) => paletteColour(index, theme));
  const stops = RAMPS[scale.ramp ?? 'sequential'];
  return Array.from({ length: RAMP_STEPS }, (_, step) => {
    const position = (step / (RAMP_STEPS - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(position), stops.length - 2);
    return mix(stops[below], stops[below + 1], position - below);
  });
}

/** A value beyond the scale takes its end's shade. A missing one gives −1. */
export function shadeOf(scale: ColourScale, value: number): number {
  if (scale.categories) return value >= 0 && value < scale.categories.length ? Math.floor(value) : -1;
  if (Number.isNaN(value)) return -1;
  const share = scale.max > scale.min ? (value - scale.min) / (scale.max - scale.min) : 0.5;
  return Math.max(0, Math.min(RAMP_STEPS - 1, Math.floor(share * RAMP_STEPS)));
}

/** The colour of a value as the charts draw it; grey where it is missing. It allocates nothing per call. */
export function colourFunction(scale: ColourScale, theme: ChartTheme = LIGHT_THEME): (value: number) => Rgb {
  const shades = shadesOf(scale, theme).map(rgbOf);
  const missing = rgbOf(theme.muted);
  return (value) => shades[shadeOf(scale, value)] ?? missing;
}

/** Black or white, whichever reads better on the colour. */
export function inkOn(colour: string): string {
  const [red, green, blue] = rgbOf(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? '#000000' : '#ffffff';
}
