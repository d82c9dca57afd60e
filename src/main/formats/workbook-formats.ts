import type { Elements } from './workbook-parts';

/** The text that a number format shows for a value, where that differs in meaning from the value. */
export type Shown = (value: number) => string;

/** The built-in formats that matter here (ECMA-376 part 1, 18.8.30): percentages, then dates and times. */
function builtInCode(id: number): string {
  if (id === 9 || id === 10) return '0%';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58)
    ? 'd'
    : '';
}

/** The serial number of 1970-01-01 in Excel's two calendars. */
const UNIX_EPOCH = { from1900: 25_569, from1904: 24_107 };

/** Excel shows 15 digits; the rest is the binary rounding of its formulas. */
export const numberText = (value: number): string => String(Number(value.toPrecision(15)));

function dateText(daysSince1970: number): string {
  const date = new Date(1000 * Math.round(daysSince1970 * 86_400));
  return Number.isNaN(date.getTime()) ? '#VALUE!' : date.toISOString().replace(/T00:00:00\.000Z$|\.000Z$/, '');
}

function shownBy(code: string, epoch: number): Shown | undefined {
  if (/^00+$/.test(code))
    return (value) =>
      Number.isInteger(value) && value >= 0 ? String(value).padStart(code.length, '0') : numberText(value);
  // What is quoted, escaped or bracketed is a label or a colour: neither "%" nor "m" then changes the value.
  const symbols = code.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]|general/gi, '');
  if (symbols.includes('%')) return (value) => `${numberText(100 * value)}%`;
  const isDate = /[ymdhs]/i.test(symbols) && !/[0#?]/.test(symbols.replace(/s\.0+/i, ''));
  return isDate ? (value) => dateText(value - epoch) : undefined;
}

/** By the index that a cell's `s` attribute gives. Without them, 1.2% would be read as a hundredth of the grade. */
export function cellStyles(styles: Elements, countsFrom1904: boolean): (Shown | undefined)[] {
  const within = (list: string): Elements => styles.filter(({ parent }) => parent === list);
  const codes = new Map(within('numFmts').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  const epoch = countsFrom1904 ? UNIX_EPOCH.from1904 : UNIX_EPOCH.from1900;
  return within('cellXfs').map(({ attributes: { numFmtId } }) =>
    shownBy(codes.get(numFmtId) ?? builtInCode(Number(numFmtId)), epoch),
  );
}
