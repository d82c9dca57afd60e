import type { GradeUnit } from '@shared/units';
import type { Ledger } from '../checks/ledger';
import { azimuthOfBearing } from './bearings';
import { lookupIn, type Choices, type Meaning } from './choices';
import { countLevels, type Cells, type Grid } from './grid';
import { parseHeader, type Header } from './headers';
import { isSigned } from './meanings';
import {
  ambiguousNumber,
  settleMark,
  shapeOf,
  toNumeral,
  valueOf,
  type MarkEvidence,
  type Numeral,
  type Shape,
} from './numbers';
import {
  applyRule,
  isMissingCode,
  negativeLimits,
  saysNoResult,
  saysUndetected,
  type Reason,
  type RowPlaces,
} from './special-values';

/** A column's distinct texts, each looked at as a number. */
export interface Scan {
  header: Header;
  cells: Cells;
  counts: Int32Array;
  numerals: Numeral[];
  shapes: (Shape | undefined)[];
}

/** The unit that a column's cells carry, as in "1.2%", where they agree on one. */
export function unitInCells({ levels }: Cells): GradeUnit | undefined {
  const suffixes = new Set(levels.map((text) => /\d\s?(%|ppm|ppb|g\/t|mg\/l)$/i.exec(text)?.[1].toLowerCase()));
  const isBare =
    levels.length === 0 || (suffixes.delete(undefined) && levels.some((text) => /^[\d.,]*[1-9][\d.,]*$/.test(text)));
  return suffixes.size === 1 && !isBare ? parseHeader([...suffixes][0]!).gradeUnit : undefined;
}

const SIGNED_MEANINGS = new Set<Meaning | undefined>(['x', 'y', 'z', 'dip', 'azimuth']);

/** A ledger's (70) and 70- are −70. Not so for a grade, where brackets can mark a doubtful or repeated assay. */
const withLeadingMinus = (text: string): string => text.replace(/^\((\d[\d., ]*)\)$|^(\d[\d., ]*)-$/, '-$1$2');

export function scanColumn(header: Header, cells: Cells, meaning?: Meaning): Scan {
  const hasSign = SIGNED_MEANINGS.has(meaning) || isSigned(header);
  // "1.2 %" under a header that says %, or "12 m" under one that says m.
  const unit = (header.gradeUnit ?? header.lengthUnit)?.toLowerCase();
  const bare = (text: string): string =>
    unit && text.toLowerCase().endsWith(unit) ? text.slice(0, -unit.length).trim() : text;
  const numerals = cells.levels.map((text) => toNumeral(hasSign ? withLeadingMinus(bare(text)) : bare(text)));
  return { header, cells, counts: countLevels(cells), numerals, shapes: numerals.map(({ digits }) => shapeOf(digits)) };
}

/** How many cells hold numbers, how many a word for no number, and how many anything else. */
export function tally({ cells, counts, shapes }: Scan): { numbers: number; absent: number; words: number } {
  const totals = { numbers: 0, absent: 0, words: 0 };
  cells.levels.forEach((text, code) => {
    totals[shapes[code] ? 'numbers' : saysNoResult(text) || saysUndetected(text) ? 'absent' : 'words'] += counts[code];
  });
  return totals;
}

export interface NumberReading extends Pick<MarkEvidence, 'sheet' | 'dialect'>, Pick<Grid, 'typedNumbers'>, RowPlaces {
  ledger: Ledger;
  choices: Choices;
}

function writtenNumbers({ header, cells, numerals, shapes }: Scan, reading: NumberReading): Float64Array {
  const { ledger, sheet, dialect, choices } = reading;
  const evidence = { column: new Set(shapes), sheet, dialect, stated: choices.decimal };
  const marks = { 'point?': settleMark('point?', evidence), 'comma?': settleMark('comma?', evidence) };
  const markIfTyped = settleMark('point?', { ...evidence, dialect: 'delimited' });
  let groupingNoted = false;
  return Float64Array.from(shapes, (shape, code) => {
    const { digits } = numerals[code];
    if (!shape) return NaN;
    if (shape !== 'point?' && shape !== 'comma?') return valueOf(digits, shape === 'comma' ? 'comma' : 'point');
    const mark = reading.typedNumbers?.has(cells.levels[code]) ? markIfTyped : marks[shape];
    const firstRow = (): number => ledger.rowNumbers[cells.codes.indexOf(code)];
    if (!mark) throw ambiguousNumber(`${ledger.label}, row ${firstRow()}, column ${header.name}`, digits);
    if (!shape.startsWith(mark) && !groupingNoted) {
      groupingNoted = true;
      const done = `Read as ${valueOf(digits, mark)}, like the rest of the column, since the decimal mark is a ${mark}`;
      ledger.noteSheet('thousands', {
        row: firstRow(),
        column: header.name,
        problem: `"${digits}" has a thousands separator`,
        done,
      });
    }
    return valueOf(digits, mark);
  });
}

function readBearings({ header, cells }: Scan, written: Float64Array, ledger: Ledger): void {
  const bearings = [...cells.levels.keys()].filter((code) => azimuthOfBearing(cells.levels[code]) >= 0);
  for (const code of bearings) written[code] = azimuthOfBearing(cells.levels[code]);
  if (bearings.length === 0) return;
  ledger.noteSheet('bearings', {
    column: header.name,
    problem: `It holds bearings such as "${cells.levels[bearings[0]]}"`,
    done: `Read as azimuths, that one as ${Number(written[bearings[0]].toFixed(3))}°`,
  });
}

/** Whether a run of nines in this column is a code. An elevation of −99, or an Eh of −9, is a measurement. */
function missingCodeTest(scan: Scan, meaning: Meaning, written: Float64Array): (value: number) => boolean {
  if (meaning === 'grade' || meaning === 'density') return isMissingCode;
  const hasOtherNegatives = written.some((value) => value < 0 && !isMissingCode(value));
  const isPosition = meaning === 'x' || meaning === 'y' || meaning === 'z';
  let leastSize = 9;
  if (isPosition) leastSize = hasOtherNegatives ? 99_999 : 999;
  else if (hasOtherNegatives || meaning === 'dip' || isSigned(scan.header)) leastSize = 999;
  return (value) => Math.abs(value) >= leastSize && isMissingCode(value);
}

const DEFAULT_RULES: Partial<Record<Reason, string>> = { 'below-detection': 'half', 'above-limit': 'limit' };

/** Turns texts into numbers under the rules for special values, and enters each rule that it used in the ledger. */
export function readNumbers(scan: Scan, meaning: Meaning, reading: NumberReading): Float64Array {
  const { header, cells, counts, numerals } = scan;
  const { ledger, choices } = reading;
  const written = writtenNumbers(scan, reading);
  if (meaning === 'azimuth') readBearings(scan, written, ledger);
  const isCode = missingCodeTest(scan, meaning, written);
  const measured = written.map((value) => (isCode(value) ? NaN : value));
  const isGrade = meaning === 'grade';
  const limits = isGrade ? negativeLimits(cells, measured, reading) : new Set<number>();
  const isMeasurement = isGrade || meaning === 'number' || meaning === 'density';

  function reasonOf(code: number): Reason | undefined {
    const [text, value, { qualifier }] = [cells.levels[code], written[code], numerals[code]];
    if (Number.isNaN(value)) {
      if (saysUndetected(text)) return isGrade ? 'below-detection' : 'no-result';
      return saysNoResult(text) ? 'no-result' : 'unreadable';
    }
    if (qualifier)
      return !isMeasurement || value < 0 ? 'unreadable' : qualifier === '<' ? 'below-detection' : 'above-limit';
    if (isCode(value)) return 'missing-code';
    if (value < 0 && isGrade) return limits.has(value) ? 'below-detection' : 'negative';
    return value <= 0 && meaning === 'density' ? 'missing-code' : undefined;
  }

  const reasons = cells.levels.map((_, code) => reasonOf(code));
  // "n.d." names no limit: the column's lowest limit or value stands in for it.
  const lowest = measured.reduce((least, value) => {
    const size = limits.has(value) ? -value : value;
    return size > 0 && !(least <= size) ? size : least;
  }, NaN);
  const firstRows = new Int32Array(cells.levels.length);
  for (let row = cells.codes.length - 1; row >= 0; row--) if (cells.codes[row] >= 0) firstRows[cells.codes[row]] = row;
  const statedRule = lookupIn(choices.rules);
  const numbers = written.map((value, code) => {
    const [text, reason] = [cells.levels[code], reasons[code]];
    if (!reason && choices.rules.length === 0) return value;
    // A bare number as a rule's key must not rewrite depths and coordinates that happen to equal it.
    const keys = [text, ...(reason ? [reason] : [])].flatMap((key) => [
      `${header.name}:${key}`,
      ...(isMeasurement || reason ? [key] : []),
    ]);
    const rule = statedRule(...keys) ?? (reason && (DEFAULT_RULES[reason] ?? 'missing'));
    if (!rule) return value;
    const result = applyRule(rule, value, Number.isNaN(value) ? lowest : Math.abs(value));
    ledger.specialValues.push({
      column: header.name,
      text,
      reason: reason ?? 'stated',
      rule,
      value: Number.isFinite(result) ? result : null,
      count: counts[code],
      firstRow: ledger.rowNumbers[firstRows[code]],
    });
    return Number.isFinite(result) ? result : NaN;
  });

  const values = new Float64Array(cells.codes.length).fill(NaN);
  for (let row = 0; row < values.length; row++) {
    const code = cells.codes[row];
    if (code < 0) continue;
    values[row] = numbers[code];
    const reason = reasons[code];
    if ((reason !== 'unreadable' && reason !== 'negative') || !Number.isNaN(values[row])) continue;
    const problem = `"${cells.levels[code]}" is ${reason === 'negative' ? 'negative, and too large for a detection limit' : 'not a number'}`;
    ledger.flag('bad-value', row, { column: header.name, problem });
  }
  return values;
}
