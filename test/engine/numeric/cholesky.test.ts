import fc from 'fast-check';
import { inverse, Matrix } from 'ml-matrix';
import { expect, it } from 'vitest';
import { cholesky } from '@engine/numeric/cholesky';
import { addGram } from '@engine/numeric/gram';
import { createRandom } from '@engine/random';

const randomMatrix = (rows: number, columns: number, seed: number) =>
  Matrix.rand(rows, columns, { random: createRandom(seed).normal });
const flat = (matrix: Matrix) => Float64Array.from(matrix.to1DArray());
const furthest = (found: ArrayLike<number>, expected: ArrayLike<number>) =>
  Math.max(...Array.from(expected, (value, index) => Math.abs(value - found[index])));

it('solves and inverts as an LU decomposition does, in arrays longer than it needs', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 23 }), fc.integer(), (size, seed) => {
      const rows = randomMatrix(size + 2, size, seed);
      const gram = rows.transpose().mmul(rows);
      const inverted = inverse(Matrix.mul(gram, 3).add(Matrix.eye(size).mul(0.5)));
      // Neither the upper triangle nor what follows the matrix may be read.
      const lower = new Float64Array(900).map((_, cell) =>
        cell < size ** 2 && cell % size <= cell / size ? gram.get(Math.floor(cell / size), cell % size) : NaN,
      );
      const factor = cholesky(lower, size, 0.5, 3)!;
      expect(factor.traceOfInverse()).toBeCloseTo(inverted.trace(), 10);

      const [right, vector] = [randomMatrix(size, 1, seed + 1), new Float64Array(30).fill(NaN)];
      vector.set(flat(right));
      factor.solve(vector);
      expect(furthest(vector, flat(inverted.mmul(right)))).toBeLessThan(1e-11);
    }),
    { seed: 1, numRuns: 40 },
  );
});

it.each([
  ['singular', [1, 1, 1, 1]],
  ['indefinite', [1, 2, 2, 1]],
  ['not a number', [1, NaN, NaN, 1]],
])('refuses a matrix that is %s', (_, values) => {
  expect(cholesky(Float64Array.from(values), 2)).toBeUndefined();
});

it('forms AᵀA for any shape', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 600 }),
      fc.integer({ min: 1, max: 14 }),
      fc.integer(),
      (count, width, seed) => {
        const rows = randomMatrix(count, width, seed);
        const gram = new Float64Array(width ** 2).fill(1);
        addGram(flat(rows), count, width, gram);
        expect(furthest(gram, flat(rows.transpose().mmul(rows).add(1)))).toBeLessThan(1e-10);
      },
    ),
    { seed: 2, numRuns: 30 },
  );
});
