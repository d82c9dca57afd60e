import { countOf, formatNumber } from '@shared/number-format';
import type { NumberColumn, TextColumn } from '@shared/table';
import { MASS_FRACTION, type GradeUnit } from '@shared/units';
import { codeKey, recode, textAt } from '../recognition/grid';
import { usualSpellings } from './holes';
import type { Stack } from './stack';

/** The grade of pure metal in this unit. */
export const fullGrade = (unit?: string): number => Math.round(1 / (MASS_FRACTION[unit as GradeUnit] ?? 0));

/** So many impossible grades are not slips: the unit is wrong. */
export const refutesUnit = (impossible: number, count: number): boolean => impossible >= 3 && impossible > 0.05 * count;

const ROCK_DENSITIES = [1, 8];

function checkFullGrade(stack: Stack, column: NumberColumn, rows: Int32Array): void {
  const unit = stack.statedUnit(column.name) ?? column.unit;
  const most = fullGrade(unit);
  const impossible = rows.filter((row) => column.values[row] > most);
  if (refutesUnit(impossible.length, rows.length)) {
    const problem = `${countOf(impossible.length, 'value')} of ${formatNumber(rows.length)} would be above 100% in ${unit}`;
    stack
      .origin(impossible[0])[0]
      .noteSheet('units', { column: column.name, problem, done: 'The values are kept; state their true unit' });
    column.unit = undefined;
    return;
  }
  for (const row of impossible) {
    const problem = `${Number(column.values[row].toPrecision(7))} ${unit} is more than the whole sample`;
    if (stack.flag('over-100', row, { column: column.name, problem }) === 'missing') column.values[row] = NaN;
  }
}

/** Grades are skewed, so an outlier must pass Tukey's far fence on the logarithms and five times the 99th percentile. */
function outlierFence(values: Float64Array, rows: Int32Array): { fence: number; high: number } {
  const positives = new Float64Array(rows.length);
  let count = 0;
  for (const row of rows) if (values[row] > 0) positives[count++] = values[row];
  const sorted = positives.subarray(0, count).sort();
  const [lower, upper, high] = [0.25, 0.75, 0.99].map((share) => sorted[Math.floor(share * (count - 1))]);
  return { fence: count < 10 ? Infinity : Math.max(upper * (upper / lower) ** 3, 5 * high), high };
}

function checkOutliers(stack: Stack, column: NumberColumn, rows: Int32Array): void {
  const { name, role, values } = column;
  const { fence, high } = outlierFence(values, rows);
  const [lightest, heaviest] = ROCK_DENSITIES;
  const isRock = role === 'density' && high <= 10 * heaviest;
  if (role === 'density' && high > 10 * heaviest) {
    const problem = `Its values reach ${formatNumber(high)}, so they are not in t/m³`;
    stack.origin(rows[0])[0].noteSheet('units', { column: name, problem, done: 'It is read as a plain number' });
    column.role = undefined;
  }
  for (const row of rows) {
    const value = values[row];
    if (!(isRock ? value < lightest || value > heaviest : value > fence)) continue;
    const problem = isRock
      ? `${formatNumber(value)} is outside the densities of rock`
      : `${formatNumber(value)} is ${formatNumber(value / high, 0)} times the 99th percentile`;
    if (stack.flag('outlier', row, { column: name, problem }) === 'missing') values[row] = NaN;
  }
}

function checkCodes(stack: Stack, column: TextColumn): TextColumn {
  const usual = usualSpellings(column, codeKey);
  if (usual.size === 0) return column;
  const codeOf = new Map(column.levels.map((text, code) => [text, code]));
  const codes = column.codes.slice();
  for (const row of stack.keptRows()) {
    const spelling = usual.get(textAt(column, row));
    if (!spelling) continue;
    const problem = `"${textAt(column, row)}" is elsewhere "${spelling}"`;
    if (stack.flag('similar-codes', row, { column: column.name, problem }) === 'merge')
      codes[row] = codeOf.get(spelling)!;
  }
  return { ...column, ...recode({ codes, levels: column.levels }) };
}

/** Impossible grades, suspect outliers, and codes spelt in more than one way. */
export function checkValues(stack: Stack): void {
  for (const [key, column] of stack.columns) {
    if (column.kind === 'text' && !column.role) stack.columns.set(key, checkCodes(stack, column));
    if (column.kind !== 'number') continue;
    const isGrade = column.role === 'grade' || (!column.role && stack.statedUnit(column.name) !== undefined);
    if (!isGrade && column.role !== 'density') continue;
    const rows = stack.keptRows().filter((row) => !Number.isNaN(column.values[row]));
    if (isGrade) checkFullGrade(stack, column, rows);
    checkOutliers(stack, column, rows);
  }
}
