import { momentsOf, type Numbers } from './summary';

/** Shifts of the grid's origin, whose weights are averaged so that no one position of the cells decides them. */
const ORIGINS = 8;

/** Numbers the occupied cells from 0, with a hash table that grows with the samples and not with the grid. */
function numberCells(keys: Float64Array): Int32Array {
  const bits = Math.ceil(Math.log2(2 * keys.length + 2));
  const mask = 2 ** bits - 1;
  const firstRowAt = new Int32Array(mask + 1).fill(-1);
  const cells = new Int32Array(keys.length);
  for (let row = 0, count = 0; row < keys.length; row++) {
    const key = keys[row];
    let slot = Math.imul(key ^ Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b1) >>> (32 - bits);
    while (firstRowAt[slot] >= 0 && keys[firstRowAt[slot]] !== key) slot = (slot + 1) & mask;
    if (firstRowAt[slot] < 0) cells[(firstRowAt[slot] = row)] = count++;
    else cells[row] = cells[firstRowAt[slot]];
  }
  return cells;
}

/**
 * Cell declustering (Deutsch 1989): every occupied cell weighs the same, and its samples share that weight, in
 * proportion to their `lengths` if they have any. `axes` holds one array a coordinate, with no missing value, and
 * `cell` one size an axis. The weights average 1.
 * With `volumes`, a cell weighs the sum of its samples' volumes instead.
 */
export function declusterWeights(axes: Numbers[], cell: number[], lengths?: Numbers, volumes?: Numbers): Float64Array {
  const count = axes[0].length;
  const ranges = axes.map((axis) => momentsOf(axis));
  const weights = new Float64Array(count);
  const keys = new Float64Array(count);
  const lengthIn = new Float64Array(count);
  const cellWeight = new Float64Array(count);
  const lengthOf = lengths ?? new Float64Array(count).fill(1);
  for (let origin = 0; origin < ORIGINS; origin++) {
    keys.fill(0);
    for (const [index, axis] of axes.entries()) {
      const { min, max } = ranges[index];
      const size = cell[index];
      const start = min - (origin / ORIGINS) * Math.min(size, (max - min) / 2);
      const across = Math.floor((max - start) / size) + 1;
      for (let row = 0; row < count; row++) keys[row] = keys[row] * across + Math.floor((axis[row] - start) / size);
    }
    const cells = numberCells(keys);
    let occupied = 0;
    lengthIn.fill(0);
    for (let row = 0; row < count; row++) {
      occupied = Math.max(occupied, cells[row] + 1);
      lengthIn[cells[row]] += lengthOf[row];
    }
    cellWeight.fill(volumes ? 0 : count / (ORIGINS * occupied));
    if (volumes) for (let row = 0; row < count; row++) cellWeight[cells[row]] += volumes[row] / ORIGINS;
    for (let row = 0; row < count; row++)
      weights[row] += (cellWeight[cells[row]] * lengthOf[row]) / lengthIn[cells[row]];
  }
  return weights;
}
