import { expect, test } from 'vitest';
import { columnFormat, sharedDecimals } from '@shared/column-digits';

test.each([
  [[0.47, 0.32381, 1.15312], 3],
  [[644, 1848, 1], 0],
  [[0.5, 1.25, null, 'none'], 2],
  [[0.0123, 45.678], 3],
  [[12_345_678.9, 2500.4], 0],
  [[0.0001, 4016], undefined],
  [[0.911, 1.14], undefined],
  [[0, NaN], undefined],
])('%j share %j decimals', (cells, decimals) => expect(sharedDecimals(cells)).toBe(decimals));

test('grades rounded to three figures show all three', () => {
  const grades = [0.0992, 0.3, 0.48, 12, 1230, null];
  expect(grades.map(columnFormat({ figures: 3 }, grades))).toEqual(['0.0992', '0.300', '0.480', '12.0', '1,230', '–']);
});
