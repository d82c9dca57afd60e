import { expect, it } from 'vitest';
import { baseOfDrilling } from '@engine/blocks/drilled-base';
import type { Grid } from '@engine/blocks/grid';
import { createPointTest } from '@engine/surfaces/fractions';

const grid: Grid = { origin: [-200, -200, -300], size: [10, 10, 10], count: [50, 50, 30], rotation: 0 };

/** Synthetic holes from elevation 0, heading east, in samples of 2. */
function baseOf(...holes: [x: number, y: number, length: number, dip?: number][]) {
  const samples = holes.flatMap(([x, y, length, dip = 90], hole) =>
    Array.from({ length: length / 2 }, (_, step) => {
      const [depth, angle] = [2 * step + 1, (dip * Math.PI) / 180];
      return { hole, point: [x + depth * Math.cos(angle), y, -depth * Math.sin(angle)] };
    }),
  );
  const points = Float64Array.from(samples.flatMap(({ point }) => point));
  return baseOfDrilling([{ points, holes: Int32Array.from(samples, ({ hole }) => hole) }], grid, 60);
}

function expectBase(base: ReturnType<typeof baseOf>, x: number, y: number, z: number) {
  const isBelow = createPointTest(base!, 'below');
  expect([isBelow(x, y, z + 0.01), isBelow(x, y, z - 0.01)]).toEqual([false, true]);
}

it('follows the ends of the holes', () => {
  expectBase(baseOf([0, 0, 100], [0, 50, 100], [50, 0, 120], [50, 50, 120]), 10, 20, -104);
});

it('passes under a short hole among deep ones', () => {
  expectBase(baseOf([0, 0, 100], [0, 50, 100], [50, 0, 100], [50, 50, 100], [25, 25, 10]), 25, 24, -100);
});

it('keeps the footwall of an inclined hole, down to its end', () => {
  expectBase(baseOf([0, 0, 100, 45]), 5, 20, -100 * Math.SQRT1_2);
});

it('is not set by flat holes or lone samples', () => {
  expect(baseOf([0, 0, 100, 10], [0, 50, 2])).toBeUndefined();
  expectBase(baseOf([0, 0, 100, 0], [0, 50, 100, 0], [200, 200, 20]), 50, 25, -60);
});
