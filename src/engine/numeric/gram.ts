import { algebra } from './algebra';
import { roundUp } from './kernel-memory';
import { layOut } from './wasm-arrays';

/** Few enough rows for a block of some hundreds of columns to stay in the processor's cache. */
const BLOCK_ROWS = 256;

/**
 * Adds AᵀA to `gram` (`width` by `width`, both triangles), where A holds `rowCount` rows of `width` values. With the
 * targets as the last columns of A, the last rows of the result hold Aᵀy.
 */
export function addGram(rows: Float64Array, rowCount: number, width: number, gram: Float64Array): void {
  const kernel = algebra();
  const paddedWidth = roundUp(width, 3);
  const { sums, columns } = layOut(kernel.memory, {
    sums: [Float64Array, paddedWidth ** 2],
    columns: [Float64Array, paddedWidth * BLOCK_ROWS],
  });
  sums.fill(0);
  for (let first = 0; first < rowCount; first += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rowCount - first);
    const length = roundUp(count, 2);
    columns.fill(0, 0, paddedWidth * length);
    for (let column = 0; column < width; column++) {
      for (let row = 0; row < count; row++) columns[column * length + row] = rows[(first + row) * width + column];
    }
    kernel.addGram(columns.byteOffset, 8 * length, paddedWidth, sums.byteOffset);
  }
  for (let left = 0; left < width; left++) {
    for (let right = 0; right <= left; right++) {
      gram[right * width + left] = gram[left * width + right] += sums[left * paddedWidth + right];
    }
  }
}

/** The place of a pair in the lower triangle, row by row. Their order does not count. */
export function pairIndex(first: number, second: number): number {
  return first < second ? (second * (second + 1)) / 2 + first : (first * (first + 1)) / 2 + second;
}
