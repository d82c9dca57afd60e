// AssemblyScript. The product of two float32 matrices, in tiles of four rows by eight columns.
import { multiplyAdd } from '../numeric/lanes.as';

/** Terms summed at a time: few enough for their rows of the right matrix to stay in the nearest cache. */
const DEPTH: usize = 64;

/** Adds to a tile, or writes it if `isFirst`. `packed` holds the left matrix's four values for each term. */
function addTile(
  tile: usize,
  tileStride: usize,
  packed: usize,
  end: usize,
  right: usize,
  stride: usize,
  isFirst: bool,
): void {
  const zero = f32x4.splat(0);
  let low0 = isFirst ? zero : v128.load(tile);
  let high0 = isFirst ? zero : v128.load(tile, 16);
  let low1 = isFirst ? zero : v128.load(tile + tileStride);
  let high1 = isFirst ? zero : v128.load(tile + tileStride, 16);
  let low2 = isFirst ? zero : v128.load(tile + 2 * tileStride);
  let high2 = isFirst ? zero : v128.load(tile + 2 * tileStride, 16);
  let low3 = isFirst ? zero : v128.load(tile + 3 * tileStride);
  let high3 = isFirst ? zero : v128.load(tile + 3 * tileStride, 16);
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let value = v128.load32_splat(packed);
    low0 = inline.always(multiplyAdd<f32>(value, low, low0));
    high0 = inline.always(multiplyAdd<f32>(value, high, high0));
    value = v128.load32_splat(packed, 4);
    low1 = inline.always(multiplyAdd<f32>(value, low, low1));
    high1 = inline.always(multiplyAdd<f32>(value, high, high1));
    value = v128.load32_splat(packed, 8);
    low2 = inline.always(multiplyAdd<f32>(value, low, low2));
    high2 = inline.always(multiplyAdd<f32>(value, high, high2));
    value = v128.load32_splat(packed, 12);
    low3 = inline.always(multiplyAdd<f32>(value, low, low3));
    high3 = inline.always(multiplyAdd<f32>(value, high, high3));
    packed += 16;
    right += stride;
  } while (packed < end);
  v128.store(tile, low0);
  v128.store(tile, high0, 16);
  v128.store(tile + tileStride, low1);
  v128.store(tile + tileStride, high1, 16);
  v128.store(tile + 2 * tileStride, low2);
  v128.store(tile + 2 * tileStride, high2, 16);
  v128.store(tile + 3 * tileStride, low3);
  v128.store(tile + 3 * tileStride, high3, 16);
}

/**
 * The left matrix steps `rowStride` bytes to its next row and `termStride` to its next term. The result's rows are
 * padded to multiples of eight, and their number to one of four. `packed` has room for 4 × 64 values.
 */
export function multiply(
  result: usize,
  left: usize,
  rowStride: usize,
  termStride: usize,
  right: usize,
  rows: usize,
  terms: usize,
  columns: usize,
  packed: usize,
): void {
  const resultStride = ((columns + 7) >> 3) * 32;
  for (let first: usize = 0; first < terms; first += DEPTH) {
    const end = packed + 16 * min(DEPTH, terms - first);
    for (let row: usize = 0; row < rows; row += 4) {
      for (let own: usize = 0; own < 4; own++) {
        let from = left + min(row + own, rows - 1) * rowStride + first * termStride;
        for (let at = packed + 4 * own; at < end; at += 16, from += termStride) store<u32>(at, load<u32>(from));
      }
      for (let at: usize = 0; at < resultStride; at += 32) {
        const tile = result + row * resultStride + at;
        inline.always(
          addTile(tile, resultStride, packed, end, right + 4 * first * columns + at, 4 * columns, first == 0),
        );
      }
    }
  }
}

/** Writes rows end to end, without their padding. */
export function trim(result: usize, rows: usize, columns: usize): void {
  const stride = ((columns + 7) >> 3) * 32;
  for (let row: usize = 1; row < rows; row++)
    memory.copy(result + 4 * row * columns, result + row * stride, 4 * columns);
}

export function transpose(result: usize, given: usize, rows: usize, columns: usize): void {
  for (let first: usize = 0; first < rows; first += 16) {
    for (let column: usize = 0; column < columns; column++) {
      for (let row = first; row < min(rows, first + 16); row++)
        store<u32>(result + 4 * (column * rows + row), load<u32>(given + 4 * (row * columns + column)));
    }
  }
}
