// AssemblyScript. Float64 matrices whose side is a multiple of three, row by row, with `stride` bytes to a row.
import { addProducts, addTile } from './products.as';

export function addGram(columns: usize, bytes: usize, width: usize, sums: usize): void {
  addProducts<f64>(columns, bytes, width, sums);
}

/**
 * Starts a tile of three rows by three columns as the given one, less what the columns from `first` on explain. It is
 * left negated. The rows of `own` must hold zeros from this tile on.
 */
function eliminate(
  tile: usize,
  given: usize,
  own: usize,
  pivots: usize,
  first: usize,
  column: usize,
  stride: usize,
): void {
  for (let row: usize = 0; row < 3; row++) {
    const source = given + row * stride;
    v128.store(tile + 24 * row, f64x2.neg(v128.load(source)));
    store<f64>(tile + 24 * row, -load<f64>(source, 16), 16);
  }
  const start = (first * 8) & ~15;
  if (column > first) addTile<f64>(own + start, pivots + start, 8 * column - start, stride, tile, 24);
}

/** Ends a tile: divides it by the triangle at `corner`, whose diagonal's reciprocals are given. */
function divide(tile: usize, result: usize, corner: usize, reciprocals: usize, stride: usize): void {
  for (const end = tile + 72; tile < end; tile += 24, result += stride) {
    const first = -load<f64>(tile) * load<f64>(reciprocals);
    const second = (-load<f64>(tile, 8) - first * load<f64>(corner + stride)) * load<f64>(reciprocals, 8);
    const known = first * load<f64>(corner + 2 * stride) + second * load<f64>(corner + 2 * stride, 8);
    store<f64>(result, first);
    store<f64>(result, second, 8);
    store<f64>(result, (-load<f64>(tile, 16) - known) * load<f64>(reciprocals, 16), 16);
  }
}

/** Factors the tile on the diagonal. False where a pivot is not positive. */
function factorCorner(tile: usize, corner: usize, reciprocals: usize, stride: usize): bool {
  for (let row: usize = 0; row < 3; row++) {
    const own = corner + row * stride;
    for (let column: usize = 0; column <= row; column++) {
      let rest = -load<f64>(tile + 24 * row + 8 * column);
      for (let at: usize = 0; at < 8 * column; at += 8)
        rest -= load<f64>(own + at) * load<f64>(corner + column * stride + at);
      if (column < row) store<f64>(own + 8 * column, rest * load<f64>(reciprocals + 8 * column));
      else if (!(rest > 0)) return false;
      else {
        store<f64>(own + 8 * row, Math.sqrt(rest));
        store<f64>(reciprocals + 8 * row, 1 / Math.sqrt(rest));
      }
    }
  }
  return true;
}

/** Writes L, where the lower triangle of `matrix` is that of L·Lᵀ. `tile` is room for nine numbers. */
export function factor(
  matrix: usize,
  result: usize,
  side: usize,
  stride: usize,
  reciprocals: usize,
  tile: usize,
): bool {
  memory.fill(result, 0, side * stride);
  for (let column: usize = 0; column < side; column += 3, reciprocals += 24) {
    const pivots = result + column * stride;
    for (let row = column; row < side; row += 3) {
      const place = row * stride + 8 * column;
      inline.always(eliminate(tile, matrix + place, result + row * stride, pivots, 0, column, stride));
      if (row > column) inline.always(divide(tile, result + place, pivots + 8 * column, reciprocals, stride));
      else if (!factorCorner(tile, result + place, reciprocals, stride)) return false;
    }
  }
  return true;
}

/** Replaces b by the x for which L·Lᵀx = b. */
export function solve(factor: usize, side: usize, stride: usize, reciprocals: usize, vector: usize): void {
  for (let at: usize = 0, row = factor; at < 8 * side; at += 8, row += stride) {
    let sums = f64x2.splat(0);
    for (let pair: usize = 0; pair + 8 < at; pair += 16)
      sums = f64x2.add(sums, f64x2.mul(v128.load(row + pair), v128.load(vector + pair)));
    const odd = at & 8 ? load<f64>(row + at - 8) * load<f64>(vector + at - 8) : 0;
    const known = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + odd;
    store<f64>(vector + at, (load<f64>(vector + at) - known) * load<f64>(reciprocals + at));
  }
  for (let at = side * 8, row = factor + side * stride; at > 0;) {
    at -= 8;
    row -= stride;
    const solved = load<f64>(vector + at) * load<f64>(reciprocals + at);
    for (let pair: usize = 0; pair < at; pair += 16) {
      const known = f64x2.mul(v128.load(row + pair), f64x2.splat(solved));
      v128.store(vector + pair, f64x2.sub(v128.load(vector + pair), known));
    }
    store<f64>(vector + at, solved);
  }
}

/** The sum of squares of the first `size` rows of L⁻ᵀ, which are found three at a time. `spare` is room for six rows. */
export function traceOfInverse(
  factor: usize,
  size: usize,
  stride: usize,
  reciprocals: usize,
  tile: usize,
  spare: usize,
): f64 {
  const identity = spare + 3 * stride;
  let trace = 0.0;
  for (let row: usize = 0; row < size; row += 3) {
    memory.fill(spare, 0, 6 * stride);
    for (let own = row; own < min(size, row + 3); own++) store<f64>(identity + (own - row) * stride + 8 * own, 1);
    for (let column = row; column < size; column += 3) {
      const pivots = factor + column * stride;
      inline.always(eliminate(tile, identity + 8 * column, spare, pivots, row, column, stride));
      inline.always(divide(tile, spare + 8 * column, pivots + 8 * column, reciprocals + 8 * column, stride));
    }
    let squares = f64x2.splat(0);
    for (let at = spare; at < identity; at += 16) squares = f64x2.add(squares, f64x2.mul(v128.load(at), v128.load(at)));
    trace += f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
  }
  return trace;
}
