import { algebra } from './algebra';
import { roundUp } from './kernel-memory';
import { layOut } from './wasm-arrays';

/** The Cholesky factor of a matrix. It lies in the thread's kernel, and so is void after the next factor or Gram matrix. */
export interface Factor {
  /** Replaces b, the start of `vector`, by the x for which matrix · x = b. */
  solve(vector: Float64Array): void;
  traceOfInverse(): number;
}

/**
 * Factors `scale`·matrix + `ridge`·I in float64, or gives undefined where that is not positive definite. The matrix lies
 * row by row at the start of its array, and only its lower triangle is read. `ridge` may differ from row to row.
 */
export function cholesky(
  matrix: Float64Array,
  size: number,
  ridge: number | ((row: number) => number) = 0,
  scale = 1,
): Factor | undefined {
  const kernel = algebra();
  const side = roundUp(size, 3);
  const length = roundUp(side, 2);
  const { given, ...arrays } = layOut(kernel.memory, {
    given: [Float64Array, Math.max(side, 6) * length],
    factor: [Float64Array, side * length],
    reciprocals: [Float64Array, side],
    tile: [Float64Array, 9],
  });
  for (let row = 0; row < size; row++) {
    given.set(matrix.subarray(row * size, row * size + row + 1), row * length);
    // The scale is applied to the answers, which spares a pass over the matrix.
    given[row * length + row] += (typeof ridge === 'number' ? ridge : ridge(row)) / scale;
  }
  for (let row = size; row < side; row++) given.fill(0, row * length, (row + 1) * length)[row * length + row] = 1;
  const [factor, reciprocals, tile] = [arrays.factor, arrays.reciprocals, arrays.tile].map((each) => each.byteOffset);
  if (!kernel.factor(given.byteOffset, factor, side, 8 * length, reciprocals, tile)) return undefined;
  return {
    solve(vector) {
      given.set(vector.subarray(0, size));
      kernel.solve(factor, size, 8 * length, reciprocals, given.byteOffset);
      for (let row = 0; row < size; row++) vector[row] = given[row] / scale;
    },
    traceOfInverse: () => kernel.traceOfInverse(factor, size, 8 * length, reciprocals, tile, given.byteOffset) / scale,
  };
}
