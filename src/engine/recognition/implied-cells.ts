import type { Ledger } from '../checks/ledger';
import { countBelow } from '../statistics/summary';
import type { Cells, Grid } from './grid';

/** Gives a merged cell's text to each row of the table that it spans. */
export function spreadMerges(columns: Cells[], merges: NonNullable<Grid['merges']>, rowNumbers: Int32Array): void {
  const numbers = Float64Array.from(rowNumbers);
  for (const { column, firstRow, lastRow } of merges) {
    const first = countBelow(numbers, firstRow);
    const codes = columns[column]?.codes;
    if (numbers[first] === firstRow) codes?.fill(codes[first], first, countBelow(numbers, lastRow + 1));
  }
}

/**
 * Where a log names each hole on its first row only, gives the rows below that name for as long as their depths run on.
 * In a log that mostly repeats its ids, a blank one is a slip, and its hole is not known.
 */
export function carryHoleIds({ codes, levels }: Cells, depths: Float64Array, ledger: Ledger): void {
  let [blank, repeated] = [0, 0];
  for (let row = 1; row < codes.length; row++) {
    if (codes[row] < 0) blank += Number(!Number.isNaN(depths[row]));
    else if (codes[row] === codes[row - 1]) repeated++;
  }
  if (blank <= repeated) return;
  for (let row = 0, hole = -1, depth = NaN; row < codes.length; row++) {
    if (codes[row] >= 0) [hole, depth] = [codes[row], -Infinity];
    if (Number.isNaN(depths[row])) continue;
    if (depths[row] <= depth) hole = -1;
    depth = depths[row];
    if (codes[row] >= 0 || hole < 0) continue;
    const details = { hole: levels[hole], problem: 'The hole is named on its first row only' };
    if (ledger.flag('implied-hole', row, details) === 'keep') codes[row] = hole;
  }
}
