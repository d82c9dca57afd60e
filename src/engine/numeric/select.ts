/** Hoare's selection: afterwards no row before `middle` has a greater key than that one, and none after it a smaller. */
export function partitionAt(rows: Int32Array, keys: Float64Array, from: number, to: number, middle: number): void {
  for (let low = from, high = to - 1; low < high;) {
    const pivot = keys[rows[middle]];
    let left = low;
    let right = high;
    while (left <= right) {
      while (keys[rows[left]] < pivot) left++;
      while (keys[rows[right]] > pivot) right--;
      if (left > right) break;
      const swapped = rows[left];
      rows[left++] = rows[right];
      rows[right--] = swapped;
    }
    if (right < middle) low = left;
    if (left > middle) high = right;
  }
}

/** Of the values that are not missing, without sorting them. NaN where there are none. */
export function medianOf(values: Float64Array): number {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) rows[count++] = row;
  if (count === 0) return NaN;
  const middle = count >> 1;
  partitionAt(rows, values, 0, count, middle);
  let lower = count % 2 === 1 ? values[rows[middle]] : -Infinity;
  for (let rank = 0; count % 2 === 0 && rank < middle; rank++) lower = Math.max(lower, values[rows[rank]]);
  return lower + (values[rows[middle]] - lower) / 2;
}
