import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { classify } from '@engine/blocks/classification';
import { cellCount, GridFrame, rowOfCell, type Grid } from '@engine/blocks/grid';
import { findOccupied } from '@engine/blocks/occupancy';
import { emptyProximity, measureProximity } from '@engine/blocks/proximity';
import { drillSpacing, fitGrid, suggestSize } from '@engine/blocks/suggest';
import { blockDistribution } from '@engine/blocks/support';
import { metalPerTonne, tallyAbove, usualMetalUnit } from '@engine/blocks/tonnage';
import { createRandom } from '@engine/random';
import { momentsOf } from '@engine/statistics/summary';
import { box, surfaceOf } from '@test/support/shapes';

const grid: Grid = { origin: [1000, 2000, 0], size: [10, 20, 5], count: [6, 4, 9], rotation: 30 };
const rounded = (values: ArrayLike<number>) => Array.from(values, (value) => +value.toFixed(4) + 0);

describe('the suggested block size', () => {
  /** Vertical holes 200 deep, in fences of three, 40 apart each way. */
  const fences = (count: number, place: (along: number, across: number) => number[], width = 3) =>
    Float64Array.from(
      Array.from({ length: count * width * 10 }, (_, at) => [
        ...place(40 * Math.floor(at / (10 * width)), 40 * (Math.floor(at / 10) % width)),
        20 * (at % 10),
      ]).flat(),
    );
  const oblique = (along: number, across: number) => [(along + across) / Math.SQRT2, (along - across) / Math.SQRT2];

  it('is half the drill spacing, however long the deposit', () => {
    for (const count of [10, 500]) expect(suggestSize(fences(count, oblique), 40, 2, false)).toEqual([20, 20, 10]);
  });

  it('grows where over a million blocks would be filled', () => {
    // Drilled all over, 6 km square and 180 high: 1.7 million blocks of 20 × 20 × 10, and 0.7 million of 25 × 25 × 15.
    const points = fences(150, (x, y) => [x, y], 150);
    expect(suggestSize(points, 40, 2, false)).toEqual([25, 25, 15]);
  });
});

describe('a rotated grid', () => {
  it('turns clockwise about its origin', () => {
    // 5 along an x axis that points to 120°, and 10 along a y axis that points to 30°.
    expect(rounded(new GridFrame(grid).centre(0))).toEqual([1009.3301, 2006.1603, 2.5]);
    expect(new GridFrame({ ...grid, rotation: 90 }).centre(1)).toEqual([1010, 1985, 2.5]);
    expect(rounded(new GridFrame({ ...grid, rotation: 90 }).discretisation([2, 1, 1]))).toEqual([
      0, 2.5, 0, 0, -2.5, 0,
    ]);
  });

  it('is fitted around every point, and finds each cell from its centre', () => {
    const point = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -300, max: 300 })));
    fc.assert(
      fc.property(fc.array(point, { minLength: 1 }), fc.integer({ min: -360, max: 360 }), (points, rotation) => {
        const frame = new GridFrame(
          fitGrid({ size: grid.size, rotation, isPlan: false }, Float64Array.from(points.flat()), 1),
        );
        for (const [x, y, z] of points) {
          const cell = frame.cellAt(x, y, z);
          expect(cell).toBeGreaterThanOrEqual(0);
          expect(frame.cellAt(...frame.centre(cell))).toBe(cell);
        }
      }),
      { seed: 1 },
    );
  });
});

describe('proximity', () => {
  it('agrees with measuring every sample from every block', () => {
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const random = createRandom(seed);
        const frame = new GridFrame(grid);
        const holes = new Int32Array(40).map(() => random.below(7));
        // Few elevations, so that samples of one hole often share one, as in a flat hole.
        const places = Array.from(holes, () =>
          frame.toWorld(80 * random.uniform() - 10, 90 * random.uniform(), 11 * random.below(6) - 8),
        );
        const samples = { points: Float64Array.from(places.flat()), holes, values: Float64Array.from(holes.keys()) };
        const cells = new Uint32Array(cellCount(grid)).map((_, cell) => cell);
        const found = emptyProximity(cells.length);
        measureProximity({ grid, cells, wanted: () => true, samples, maxDistance: 15, reach: 30 }, found);
        const expected = emptyProximity(cells.length);
        for (const cell of cells) {
          const distances = places.map((place) =>
            Math.hypot(...frame.centre(cell).map((value, axis) => value - place[axis])),
          );
          const byHole = [...new Set(holes)]
            .map((hole) => Math.min(...distances.filter((_, at) => holes[at] === hole)))
            .sort((one, other) => one - other);
          if (byHole[0] <= 30) expected.distance[cell] = byHole[0];
          if (byHole[0] <= 15) expected.nearest[cell] = distances.indexOf(byHole[0]);
          if (byHole[2] <= 30) expected.spacing[cell] = (Math.SQRT2 * (byHole[0] + byHole[1] + byHole[2])) / 3;
          expected.samples[cell] = distances.filter((distance) => distance <= 15).length;
          expected.holes[cell] = byHole.filter((distance) => distance <= 15).length;
        }
        expect(Object.values(found).map(rounded)).toEqual(Object.values(expected).map(rounded));
        expect(findOccupied(grid, { solids: [] }, samples, 15).cells).toEqual(
          cells.filter((cell) => expected.samples[cell] > 0),
        );
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('reads the spacing of a square pattern', () => {
    const holes = Int32Array.from({ length: 300 }, (_, sample) => sample % 100);
    const points = Float64Array.from(
      [...holes].flatMap((hole, sample) => [25 * (hole % 10), 25 * Math.floor(hole / 10), Math.floor(sample / 100)]),
    );
    expect(drillSpacing({ points, holes })).toBeCloseTo(25, 9);
    expect([...classify([20, 25, 26, 90, NaN, 10], [1, 1, 1, 1, 1, NaN], [25, 50, 100])]).toEqual([0, 0, 1, 2, 3, 3]);
  });
});

describe('occupancy', () => {
  const none = { points: new Float64Array(0), holes: new Int32Array(0) };
  const row: Grid = { origin: [0, 0, 0], size: [10, 10, 10], count: [3, 1, 1], rotation: 0 };

  it('gives a shared block a row for each domain, and an overlap to the first', () => {
    const solids = [box([0, 0, 0], [17.5, 10, 10]), box([15, 0, 0], [25, 10, 10])].map(surfaceOf);
    const { cells, domains, fraction } = findOccupied(row, { solids }, none, 1);
    expect([[...cells], [...domains], [...fraction]]).toEqual([
      [0, 1, 1, 2],
      [0, 1, 0, 1],
      [1, 0.25, 0.75, 0.5],
    ]);
    expect([rowOfCell(cells, 1), rowOfCell(cells, 3)]).toEqual([2, -1]);
  });

  it('refuses an absurd grid before allocating', () => {
    expect(() => findOccupied({ ...row, count: [9000, 9000, 9000] }, { solids: [] }, none, 1)).toThrow(/larger blocks/);
  });
});

describe('tonnage', () => {
  it('counts a grade that equals the cut-off, and no empty block', () => {
    const [{ amount, content }] = tallyAbove(Float32Array.of(0.2, 0.7, NaN, 2), [0, 0.7, 3], (at) => at + 1);
    expect([[...amount], rounded(content)]).toEqual([
      [7, 6, 0],
      [9.6, 9.4, 0],
    ]);
  });

  it('converts grades to metal', () => {
    expect(metalPerTonne('%', 't')).toBe(0.01);
    expect(metalPerTonne('%', 'lb')).toBeCloseTo(22.0462, 4);
    expect(metalPerTonne('g/t', 'oz')).toBeCloseTo(0.0321507, 7);
    // A tonne is 1.10231 short tons.
    expect(metalPerTonne('oz/t', 'oz')).toBeCloseTo(1.10231, 5);
    expect([usualMetalUnit('Au_ppm', 'ppm'), usualMetalUnit('Mo', 'ppm'), usualMetalUnit('V', 'g/t')]).toEqual([
      'oz',
      't',
      'oz',
    ]);
  });
});

describe('change of support', () => {
  it('keeps a lognormal grade lognormal, with its mean and the variance asked for', () => {
    const random = createRandom(1);
    const grades = new Float64Array(40_000).map(() => Math.exp(0.8 * random.normal()));
    const samples = momentsOf(grades);
    const { values, weights } = blockDistribution(
      grades,
      grades.map(() => 1),
      0.4,
    );
    const blocks = momentsOf(values, weights);
    expect(blocks.mean / samples.mean).toBeCloseTo(1, 3);
    expect(blocks.variance / samples.variance).toBeCloseTo(0.4, 2);
    const logs = momentsOf(values.map(Math.log), weights);
    expect(logs.variance).toBeCloseTo(Math.log(1 + 0.4 * (Math.exp(0.64) - 1)), 1);
    expect(Math.abs(logs.skewness)).toBeLessThan(0.05);
  });
});
