import { init } from 'echarts';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Chart } from '@shared/chart';
import { colourFunction, LIGHT_THEME } from '@shared/charts/colours';
import { frameOf } from '@shared/charts/frame';
import { chartOptions } from '@shared/charts/options';
import { readingAt } from '@shared/charts/reading';
import { evenTicks, positionOn } from '@shared/charts/scales';

const size = { width: 520, height: 320 };

function svgOf(chart: Chart) {
  const drawing = init(null, null, { renderer: 'svg', ssr: true, ...size });
  drawing.setOption(chartOptions(chart, LIGHT_THEME, size));
  const svg = drawing.renderToSVGString();
  drawing.dispose();
  return svg;
}

function slice(side: number): Chart {
  const cells = Array.from({ length: side * side }, (_, cell) => cell);
  const x = cells.map((cell) => 445_000 + 5 * (cell % side));
  const y = cells.map((cell) => 7_494_000 + 5 * Math.floor(cell / side));
  return {
    x: { title: 'Easting', unit: 'm' },
    y: { title: 'Northing', unit: 'm' },
    colour: { title: 'Cu', unit: '%', min: 0, max: side * side },
    equalScale: true,
    layers: [{ type: 'cells', x, y, width: 5, height: 5, values: cells }],
  };
}

describe('axes', () => {
  test('labels differ and read back as their positions, however far from zero', () => {
    const spans = fc.tuple(
      fc.integer({ min: -9_000_000, max: 9_000_000 }),
      fc.double({ min: -2, max: 5, noNaN: true }),
    );
    fc.assert(
      fc.property(spans, ([low, power]) => {
        const ticks = evenTicks([low, low + 10 ** power], 5);
        expect(ticks.length).toBeGreaterThan(1);
        expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
        for (const { position, label } of ticks) expect(Number(label.replaceAll(',', ''))).toBeCloseTo(position, 6);
      }),
      { seed: 1 },
    );
  });

  test('a probability axis spaces shares as the normal table does', () => {
    const axis = { title: '', scale: 'probability' } as const;
    expect(positionOn(axis, 0.975)).toBeCloseTo(1.96, 2);
    expect(positionOn(axis, 0.001)).toBeCloseTo(-3.09, 2);
    expect(positionOn(axis, 1)).toBeNaN();
  });

  test('at equal scale a unit is as long across as up, in any box', () => {
    const lengths = fc.integer({ min: 1, max: 5000 });
    const pixels = fc.integer({ min: 250, max: 1500 });
    fc.assert(
      fc.property(lengths, lengths, pixels, pixels, (across, up, width, height) => {
        const layers: Chart['layers'] = [{ type: 'points', x: [0, across], y: [0, up] }];
        const { x, y } = frameOf({ ...slice(1), layers }, LIGHT_THEME, { width, height });
        expect(x.pixelOf(100) - x.pixelOf(0)).toBeCloseTo(y.pixelOf(0) - y.pixelOf(100), 6);
      }),
      { seed: 2 },
    );
  });
});

describe('drawing', () => {
  test('a slice of 100,000 cells is a few paths, with titled axes', () => {
    const svg = svgOf(slice(317));
    expect(svg.match(/<path/g)!.length).toBeLessThan(200);
    for (const text of ['Northing (m)', 'Cu (%)', '7,495,000', 'fill="#440154"']) expect(svg).toContain(text);
  });

  test('samples over blocks share one outline, and a poor one is not hidden by a rich one before it', () => {
    const chart = slice(10);
    chart.layers.push({ type: 'points', x: [445_010, 445_010.1], y: [7_494_010, 7_494_010], values: [100, 0] });
    const dots = svgOf(chart)
      .match(/<path [^>]*stroke-linecap="round"[^>]*>/g)!
      .slice(-3);
    expect(dots.map((dot) => /stroke="(#\w+)"/.exec(dot)![1])).toEqual(['#ffffff', '#fde725', '#440154']);
  });

  test('crowded categories take two lines before they are slanted', () => {
    const axisOf = (categories: string[]) =>
      frameOf({ x: { title: '', categories }, y: { title: '' }, layers: [] }, LIGHT_THEME, size).x;
    const rocks = ['Basement', 'Dacite', 'Early Diorite', 'Intermineral Diorite'];
    expect(axisOf(rocks)).toMatchObject({ slant: 0, ticks: [{}, {}, {}, { label: 'Intermineral\nDiorite' }] });
    expect(axisOf([...rocks, ...rocks]).slant).toBeGreaterThan(0);
  });

  test("users' names stay text", () => {
    const name = '<b>{a|x}&{value}';
    const svg = svgOf({
      x: { title: name, categories: [name] },
      y: { title: 'y' },
      layers: [{ type: 'bars', name, heights: [1] }],
    });
    expect(svg).not.toContain('<b>');
    expect(svg.split('&lt;b&gt;{a|x}&amp;{value}')).toHaveLength(4);
  });

  test('missing, empty and constant data leave no NaN in the drawing', () => {
    for (const values of [[], [NaN], [0], [2, 2], [1, NaN, -1, Infinity]]) {
      for (const scale of [undefined, 'log'] as const) {
        const layers: Chart['layers'] = [
          { type: 'line', x: values, y: values },
          { type: 'points', x: values, y: values },
          { type: 'band', x: values, low: values, high: values },
          { type: 'histogram', edges: values, heights: values },
          { type: 'bars', heights: values },
        ];
        expect(svgOf({ x: { title: 'x', scale }, y: { title: 'y', scale }, layers })).not.toMatch(/NaN|Infinity/);
      }
    }
  });

  test("the ramp runs between viridis's ends and holds beyond them", () => {
    const colourOf = colourFunction({ title: '', min: 1, max: 2 });
    expect([colourOf(0), colourOf(9)]).toEqual([
      [68, 1, 84],
      [253, 231, 37],
    ]);
  });
});

test('pointing at a cell reads its value and its centre', () => {
  const frame = frameOf(slice(10), LIGHT_THEME, size);
  expect(readingAt(frame, frame.x.pixelOf(445_016), frame.y.pixelOf(7_494_009))?.lines).toEqual([
    ['Cu (%)', '23'],
    ['Easting (m)', '445,015'],
    ['Northing (m)', '7,494,010'],
  ]);
});
