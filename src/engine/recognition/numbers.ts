import { LodecastError } from '@shared/errors';
import type { DecimalMark } from './choices';
import type { Dialect } from './grid';

const PLAIN = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?\d*,\d+(?:e[+-]?\d+)?$/i;
/** 1,234 and 1.234 are a thousand and more, or one and a bit, by who wrote them. */
const EITHER = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED_BY_COMMAS = /^[+-]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?$/;
const GROUPED_BY_POINTS = /^[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$/;
const GROUPED_BY_SPACES = /^[+-]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d*)?$/;

/** A number's text without its qualifier, and in ASCII. */
export interface Numeral {
  qualifier?: '<' | '>';
  digits: string;
}

export function toNumeral(text: string): Numeral {
  if (PLAIN.test(text)) return { digits: text };
  const ascii = text
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replace(/^'|^="(.*)"$|\s*°$/g, '$1');
  const [, sign, rest] = /^([<>≤≥]?)=?\s*(.*)$/s.exec(ascii)!;
  const qualifier = sign === '' ? undefined : '<≤'.includes(sign) ? '<' : '>';
  const digits = GROUPED_BY_SPACES.test(rest) ? rest.replace(/[ '’]/g, '') : rest;
  // Fortran writes 1.5D+02.
  return { qualifier, digits: digits.replace(/(?<=\.\d*)d(?=[+-]\d+$)/i, 'e') };
}

/** What a numeral shows of its writer's decimal mark. `point?` is 1.234, and `comma?` is 1,234. */
export type Shape = DecimalMark | 'point?' | 'comma?' | 'whole';

export function shapeOf(digits: string): Shape | undefined {
  const either = EITHER.exec(digits);
  if (either) return either[1] === '.' ? 'point?' : 'comma?';
  if (PLAIN.test(digits)) return digits.includes('.') ? 'point' : 'whole';
  if (WITH_COMMA.test(digits) || GROUPED_BY_POINTS.test(digits)) return 'comma';
  return GROUPED_BY_COMMAS.test(digits) ? 'point' : undefined;
}

export const isNumeric = (text: string): boolean => shapeOf(toNumeral(text).digits) !== undefined;

export function valueOf(digits: string, mark: DecimalMark): number {
  if (mark === 'comma') return Number(digits.replaceAll('.', '').replace(',', '.'));
  return Number(digits.includes(',') ? digits.replaceAll(',', '') : digits);
}

export interface MarkEvidence {
  column: Set<Shape | undefined>;
  sheet: Set<Shape | undefined>;
  dialect: Dialect;
  stated?: DecimalMark;
}

function onlyMark(shapes: Set<Shape | undefined>): DecimalMark | undefined {
  if (shapes.has('point') === shapes.has('comma')) return undefined;
  return shapes.has('point') ? 'point' : 'comma';
}

/** The decimal mark under which to read 1.234 or 1,234, if the numbers around it settle that. */
export function settleMark(shape: 'point?' | 'comma?', evidence: MarkEvidence): DecimalMark | undefined {
  const { column, sheet, dialect, stated } = evidence;
  // A workbook's own numbers reach us with a point, whatever its user sees.
  if (shape === 'point?' && dialect === 'workbook') return 'point';
  if (stated) return stated;
  if (shape === 'comma?' && dialect === 'workbook') return sheet.has('comma') ? 'comma' : undefined;
  if (column.has('point') || column.has('comma')) return onlyMark(column);
  if (shape === 'comma?') return onlyMark(sheet);
  if (sheet.has('comma')) return undefined;
  return sheet.has('point') || dialect !== 'semicolons' ? 'point' : undefined;
}

export function ambiguousNumber(where: string, digits: string): LodecastError {
  const [asPoint, asComma] = [valueOf(digits, 'point'), valueOf(digits, 'comma')];
  return new LodecastError(
    'needs-confirmation',
    `${where}: "${digits}" is ${asPoint} if the decimal mark is a point and ${asComma} if it is a comma, and the file does not show which. Set “Decimal mark”, or give --decimal point or --decimal comma.`,
  );
}
