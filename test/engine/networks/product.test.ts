import fc from 'fast-check';
import { Matrix } from 'ml-matrix';
import { expect, it } from 'vitest';
import { multiply } from '@engine/networks/product';
import { createRandom } from '@engine/random';
import { loadTensorFlow } from '@main/jobs/tensorflow';

const { tf } = await loadTensorFlow('auto');
const turns = ['neither', 'left', 'right'] as const;

function largestMiss(rows: number, terms: number, columns: number, transposed: (typeof turns)[number]) {
  const { normal } = createRandom(rows + terms + columns);
  const [left, right] = [Matrix.rand(rows, terms, { random: normal }), Matrix.rand(terms, columns, { random: normal })];
  const [first, second] = [
    transposed === 'left' ? left.transpose() : left,
    transposed === 'right' ? right.transpose() : right,
  ].map((each) => ({ rows: each.rows, columns: each.columns, values: Float32Array.from(each.to1DArray()) }));
  const result = new Float32Array(rows * columns).fill(NaN);
  multiply(tf, first, second, result, transposed);
  return Matrix.from1DArray(rows, columns, result).sub(left.mmul(right)).abs().norm() / Math.sqrt(rows * columns);
}

it('multiplies matrices of any shape as ml-matrix does', () => {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(upTo(11), upTo(150), upTo(20), fc.constantFrom(...turns), (...shape) => {
      expect(largestMiss(...shape)).toBeLessThan(2e-5);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it.each(turns)('multiplies large ones too, with %s transposed', (transposed) => {
  expect(largestMiss(33, 3100, 101, transposed)).toBeLessThan(2e-4);
});
