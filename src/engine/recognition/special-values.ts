import { z } from 'zod';
import { rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { countBelow } from '../statistics/summary';
import type { Cells } from './grid';

/** Why a cell is not simply its number. A rule can be set for a whole reason as well as for one text. */
export const REASONS = {
  'below-detection': 'below detection',
  'above-limit': 'above the upper limit',
  'no-result': 'no result',
  'missing-code': 'a code for missing',
  negative: 'negative, and too large for a detection limit',
  unreadable: 'not a number',
  stated: 'a rule of yours',
} as const;
export type Reason = keyof typeof REASONS;

/** One special text of one column, and what became of it. */
export const specialValueSchema = z.object({
  column: z.string(),
  text: z.string(),
  reason: z.string(),
  rule: z.string(),
  /** Null is missing. */
  value: z.number().nullable(),
  count: z.int(),
  firstRow: z.int(),
});
export type SpecialValue = z.infer<typeof specialValueSchema>;

const NO_RESULT =
  /^(?:n[./]?[sar]\.?|nan|null|none|nss|i[./]?s\.?|ins|insuf.*|lnr|snr|nsr|x|no ?(?:sample|data|result|core|recovery)|not (?:sampled|assayed|analy[sz]ed|received)|missing|lost|pending|absent|[-–—.?*]+|#[a-z/0]+[!?]?|[+-]?(?:inf|infinity|∞))$/i;
const UNDETECTED =
  /^(?:n\.?d\.?|b\.?d\.?l?\.?|<\s*(?:dl|lod|loq|ldl|mdl)?|lod|tr\.?|trace|nil|not detected|below detection.*)$/i;

export const saysNoResult = (text: string): boolean => NO_RESULT.test(text);
export const saysUndetected = (text: string): boolean => UNDETECTED.test(text);

/** −9, −99, −999.9, the well logger's −999.25, and GSLIB's 1E31. */
export const isMissingCode = (value: number): boolean =>
  Math.abs(value) >= 1e20 || (value <= -9 && /^-9+(?:\.9+)?$|^-999+\.25$/.test(String(value)));

export function applyRule(rule: string, written: number, limit: number): number {
  if (rule === 'missing') return NaN;
  if (rule === 'half') return limit / 2;
  if (rule === 'limit') return limit;
  if (rule === 'keep') return written;
  return rule === 'zero' ? 0 : Number(rule);
}

export function checkRule(key: string, rule: string): void {
  if (/^(?:missing|half|limit|zero|keep)$/.test(rule) || (rule.trim() !== '' && Number.isFinite(Number(rule)))) return;
  throw new LodecastError(
    'bad-settings',
    `The rule for ${key} cannot be "${rule}". Give missing, half, limit, zero, keep or a number.`,
  );
}

/** A size is among the lowest values if no more than this share lies below it. */
const LOWEST_SHARE = 0.1;
/** A sign typed by mistake happens once; a detection limit repeats. */
const LEAST_REPEATS = 5;
/** So many holes in which a size repeats and is among the lowest show a laboratory's limit, whatever other holes hold. */
const LEAST_FLOORED_HOLES = 3;

/** Where each row lies: its hole, and its depth down it. */
export interface RowPlaces {
  holes?: Cells;
  depths?: Float64Array;
}

/** For each negative number, the positive ones just above and below it in a hole: mostly the same laboratory batch. */
function positiveNeighbours(values: Float64Array, { holes, depths }: RowPlaces): Map<number, number[]> {
  const neighbours = new Map<number, number[]>();
  if (!holes || !depths) return neighbours;
  const rows = rowsWhere(values.length, (row) => holes.codes[row] >= 0 && !Number.isNaN(depths[row] + values[row]));
  rows.sort((first, second) => holes.codes[first] - holes.codes[second] || depths[first] - depths[second]);
  for (let index = 1; index < rows.length; index++) {
    const [above, below] = [rows[index - 1], rows[index]];
    if (holes.codes[above] !== holes.codes[below] || values[above] * values[below] >= 0) continue;
    const negative = Math.min(values[above], values[below]);
    if (!neighbours.has(negative)) neighbours.set(negative, []);
    neighbours.get(negative)!.push(Math.max(values[above], values[below]));
  }
  return neighbours;
}

/**
 * The negative numbers of a grade column that stand for detection limits: those whose size is among the lowest values
 * of the column, of most of the holes that carry them or several that repeat them, or of the assays next to them, since
 * each campaign's laboratory had limits of its own.
 */
export function negativeLimits(cells: Cells, numbers: Float64Array, places: RowPlaces): Set<number> {
  const { holes } = places;
  const limits = new Set<number>();
  if (!numbers.some((value) => value < 0)) return limits;
  const positives: number[] = [];
  const positivesByHole: number[][] = holes?.levels.map(() => []) ?? [];
  const holesByValue = new Map<number, number[]>();
  const byRow = Float64Array.from(cells.codes, (code) => (code < 0 ? NaN : numbers[code]));
  byRow.forEach((value, row) => {
    const hole = holes?.codes[row] ?? -1;
    if (value > 0) {
      positives.push(value);
      if (hole >= 0) positivesByHole[hole].push(value);
    } else if (value < 0) {
      if (!holesByValue.has(value)) holesByValue.set(value, []);
      holesByValue.get(value)!.push(hole);
    }
  });
  const ascending = (values: number[]): Float64Array => Float64Array.from(values).sort();
  const [column, byHole] = [ascending(positives), positivesByHole.map(ascending)];
  const isLow = (sorted: Float64Array, size: number): boolean =>
    countBelow(sorted, size) <= LOWEST_SHARE * sorted.length;
  const neighbours = positiveNeighbours(byRow, places);
  for (const [value, carriers] of holesByValue) {
    const judged = carriers.filter((hole) => hole >= 0 && byHole[hole].length > 0);
    const low = judged.filter((hole) => isLow(byHole[hole], -value));
    const floored = [...Map.groupBy(low, (hole) => hole).values()].filter(({ length }) => length >= LEAST_REPEATS);
    const lowInHoles =
      floored.length >= LEAST_FLOORED_HOLES || (judged.length >= LEAST_REPEATS && low.length > judged.length / 2);
    const beside = ascending(neighbours.get(value) ?? []);
    const lowBeside = beside.length >= 2 * LEAST_REPEATS && isLow(beside, -value);
    if (lowInHoles || lowBeside || isLow(column, -value)) limits.add(value);
  }
  return limits;
}
