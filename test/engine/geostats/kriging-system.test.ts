import fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { expect, it } from 'vitest';
import { KrigingSystem } from '@engine/geostats/kriging-system';
import { completeModel, gammaAt, STRUCTURE_TYPES, totalSill } from '@engine/geostats/variogram-model';
import { createRandom } from '@engine/random';
import { rowsWhere } from '@shared/arrays';
import { largestGap } from '@test/support/learning';

const model = completeModel({
  nugget: 0.1,
  structures: STRUCTURE_TYPES.map((type, index) => ({
    type,
    sill: 0.3,
    ranges: [40 * (index + 1), 30, 20],
    angles: [50 * index, 20, 10],
  })),
});

function byLuDecomposition(points: Float64Array, rows: number[], target: number[], simple: boolean) {
  const places = rows.map((row) => [...points.subarray(3 * row, 3 * row + 3)]);
  const covariance = (one: number[], other: number[]) =>
    totalSill(model) -
    (one === other
      ? 0
      : gammaAt(
          model,
          one.map((value, axis) => value - other[axis]),
        )[0]);
  const rowFor = (one: number[]) => [...places.map((other) => covariance(one, other)), ...(simple ? [] : [1])];
  const matrix = [...places.map(rowFor), ...(simple ? [] : [[...rows.map(() => 1), 0]])];
  const solution = solve(new Matrix(matrix), Matrix.columnVector(rowFor(target))).to1DArray();
  const variance = rowFor(target).reduce((rest, value, place) => rest - value * solution[place], totalSill(model));
  return [...solution.slice(0, rows.length), variance];
}

/** Each of these takes 6 MB, so three fill the workspace. */
function turnEverybodyOut() {
  for (const size of [500, 500, 500])
    new KrigingSystem(new Float64Array(3 * size), model, size).solve(Int32Array.of(0), 1, [1, 1, 1], 0);
}

it('weighs as an LU decomposition does, to the same bits whatever came before, being turned out included', () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), fc.boolean(), (seed, capacity, simple) => {
      const random = createRandom(seed);
      const points = new Float64Array(3 * (capacity + 3)).map(() => 100 * random.uniform());
      const newSystem = () => new KrigingSystem(points, model, capacity, { simple });
      const used = newSystem();
      for (let turn = 0; turn < 8; turn++) {
        if (turn === 5) turnEverybodyOut();
        const count = turn % 2 ? capacity : 1 + random.below(capacity);
        const wanted = random.shuffle(rowsWhere(capacity + 3));
        const target = [0, 1, 2].map(() => 100 * random.uniform());
        const [answer, fresh] = [used, newSystem()].map((system) => {
          system.solve(wanted, count, target, 0);
          return [...system.weights.subarray(0, count), system.variance];
        });
        expect(answer).toEqual(fresh);
        const rows = Array.from(wanted.subarray(0, count).toSorted());
        expect(largestGap(answer, byLuDecomposition(points, rows, target, simple))).toBeLessThan(1e-8);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
