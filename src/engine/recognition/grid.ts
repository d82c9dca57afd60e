import { LodecastError } from '@shared/errors';
import { formatNumber } from '@shared/number-format';

export const MAX_ROWS = 5_000_000;
export const MAX_COLUMNS = 2_000;
export const MAX_CELLS = 100_000_000;

/** Each distinct text is held once, so it is parsed once. Code −1 is an empty cell. */
export interface Cells {
  codes: Int32Array;
  levels: string[];
}

export type Dialect = 'delimited' | 'semicolons' | 'spaces' | 'gslib' | 'workbook';

/** The rows of a file or worksheet that are not empty, exactly as written, titles and header included. */
export interface Grid {
  /** What messages call it: the file's name, with the worksheet's after a colon. */
  label: string;
  dialect: Dialect;
  columns: Cells[];
  /** The row as a spreadsheet would number it. */
  rowNumbers: Int32Array;
  /** How many fields each row was written with. */
  widths: Int32Array;
  /** Where the format itself names the columns; every row is then data. */
  header?: { names: string[]; units: string[] };
  /** Rows whose opening quotation mark was never closed. */
  strayQuotes?: number[];
  /** Cells merged down a column. Rows go by their numbers. */
  merges?: { column: number; firstRow: number; lastRow: number }[];
  /** The texts such as 1.250 that a workbook holds as text, so that their point need not be a decimal mark. */
  typedNumbers?: Set<string>;
  /** A word whose letters rest on a default encoding, or did not fit the one in use. */
  doubtfulWord?: string;
}

export const textAt = (cells: Cells, row: number): string => {
  const code = cells.codes[row];
  return code < 0 ? '' : cells.levels[code];
};

export const rowTexts = (grid: Pick<Grid, 'columns'>, row: number): string[] =>
  grid.columns.map((cells) => textAt(cells, row));

/** Without the invisible differences that copying and other systems leave in a name. */
export function cleanText(text: string): string {
  if (/^[!-~]*$/.test(text)) return text;
  return text
    .replace(/\s+/g, ' ')
    .replace(/\p{Cc}|[\u200b\u00ad\u200e\u200f]/gu, '')
    .normalize('NFC')
    .trim();
}

/** Equal for the spellings of one code: "Granite", "GRANITE " and "granite.". */
export const codeKey = (text: string): string => cleanText(text.normalize('NFKC')).toLowerCase().replace(/\.$/, '');

/** The given rows with each text rewritten. Texts that become equal share a code; those that become empty have none. */
export function recode(cells: Cells, rows?: ArrayLike<number>, rewrite?: (text: string) => string): Cells {
  const UNSEEN = -2;
  const newCodes = new Int32Array(cells.levels.length).fill(UNSEEN);
  const codeOf = new Map<string, number>();
  const levels: string[] = [];
  const codes = new Int32Array(rows?.length ?? cells.codes.length).fill(-1);
  for (let index = 0; index < codes.length; index++) {
    const code = cells.codes[rows ? rows[index] : index];
    if (code < 0) continue;
    if (newCodes[code] === UNSEEN) {
      const text = rewrite ? rewrite(cells.levels[code]) : cells.levels[code];
      newCodes[code] = text === '' ? -1 : (codeOf.get(text) ?? levels.push(text) - 1);
      if (rewrite) codeOf.set(text, newCodes[code]);
    }
    codes[index] = newCodes[code];
  }
  return { codes, levels };
}

export function countLevels({ codes, levels }: Cells): Int32Array {
  const counts = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++;
  return counts;
}

function grown(values: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(length).fill(-1);
  larger.set(values);
  return larger;
}

export class GridBuilder {
  private readonly columns: { codes: Int32Array; codeOf: Map<string, number> }[] = [];
  private rowNumbers: Int32Array = new Int32Array(256);
  private widths: Int32Array = new Int32Array(256);
  private count = 0;

  constructor(
    private readonly label: string,
    private readonly dialect: Dialect,
  ) {}

  add(fields: string[], rowNumber: number): void {
    let filled = fields.length;
    while (filled > 0 && fields[filled - 1].trim() === '') filled--;
    if (filled === 0) return;
    if (this.count === this.widths.length || filled > this.columns.length) this.makeRoom(filled);
    for (let index = 0; index < filled; index++) {
      const text = fields[index];
      if (text === '') continue;
      const { codes, codeOf } = this.columns[index];
      let code = codeOf.get(text);
      if (code === undefined) codeOf.set(text, (code = codeOf.size));
      codes[this.count] = code;
    }
    this.rowNumbers[this.count] = rowNumber;
    this.widths[this.count++] = fields.length;
  }

  finish(): Grid {
    const { label, dialect, count } = this;
    return {
      label,
      dialect,
      columns: this.columns.map(({ codes, codeOf }) => ({ codes: codes.slice(0, count), levels: [...codeOf.keys()] })),
      rowNumbers: this.rowNumbers.slice(0, count),
      widths: this.widths.slice(0, count),
    };
  }

  private makeRoom(filled: number): void {
    const width = Math.max(filled, this.columns.length);
    const mostRows = Math.min(MAX_ROWS, Math.floor(MAX_CELLS / width));
    if (width > MAX_COLUMNS || this.count >= mostRows) {
      const [rows, columns, cells] = [MAX_ROWS, MAX_COLUMNS, MAX_CELLS].map((limit) => formatNumber(limit));
      throw new LodecastError(
        'too-large',
        `${this.label} is past the limit of ${rows} rows, ${columns} columns or ${cells} cells. Split it, or leave out columns.`,
      );
    }
    if (this.count === this.widths.length) {
      const capacity = Math.min(2 * this.count, mostRows);
      this.rowNumbers = grown(this.rowNumbers, capacity);
      this.widths = grown(this.widths, capacity);
      for (const column of this.columns) column.codes = grown(column.codes, capacity);
    }
    while (this.columns.length < width) {
      this.columns.push({ codes: new Int32Array(this.widths.length).fill(-1), codeOf: new Map() });
    }
  }
}
