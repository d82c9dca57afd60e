import { posix } from 'node:path';
import { GridBuilder, MAX_COLUMNS, type Grid } from '@engine/recognition/grid';
import { LodecastError } from '@shared/errors';
import { cellStyles, numberText, type Shown } from './workbook-formats';
import { elementsOf, visitPart, type Attributes } from './workbook-parts';

interface Workbook {
  label: string;
  bytes: Uint8Array;
  strings: string[];
  styles: (Shown | undefined)[];
}

/** Gathers a cell's value or the runs of a string, without its formula or its phonetic guide. */
class ValueText {
  private gathered = '';
  private isInValue = false;
  private isInGuide = false;

  enter(name: string, isOpening: boolean): void {
    if (name === 'v' || name === 't') this.isInValue = isOpening && !this.isInGuide;
    else if (name === 'rPh') this.isInGuide = isOpening;
  }

  add(text: string): void {
    if (this.isInValue) this.gathered += text;
  }

  take(): string {
    const text = this.gathered;
    this.gathered = '';
    return text.includes('_x')
      ? text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
      : text;
  }
}

function sharedStrings(label: string, bytes: Uint8Array, path: string): string[] {
  const strings: string[] = [];
  const value = new ValueText();
  visitPart(label, bytes, path, {
    open: (name) => value.enter(name, true),
    text: (text) => value.add(text),
    close: (name) => (name === 'si' ? strings.push(value.take()) : value.enter(name, false)),
  });
  return strings;
}

function cellText(value: string, { t: type = 'n', s: style }: Attributes, { strings, styles }: Workbook): string {
  if (value === '') return '';
  if (type === 's') return strings[Number(value)] ?? '#REF!';
  if (type === 'b') return String(value === '1');
  if (type !== 'n') return value;
  const shown = styles[Number(style ?? 0)] ?? (value.length > 15 ? numberText : String);
  return shown(Number(value));
}

/** From 0, for an address such as AB12. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = 26 * column + address.charCodeAt(at) - 64;
  return column - 1;
}

function readWorksheet(workbook: Workbook, name: string, path: string): Grid {
  const builder = new GridBuilder(`${workbook.label}:${name}`, 'workbook');
  const merges: Grid['merges'] = [];
  const typedNumbers = new Set<string>();
  const value = new ValueText();
  let [rowNumber, column] = [0, -1];
  let fields: string[] = [];
  let cell: Attributes = {};
  const isThere = visitPart(workbook.label, workbook.bytes, path, {
    open(tag, attributes) {
      if (tag === 'c') {
        cell = attributes();
        column = cell.r ? columnOf(cell.r) : column + 1;
      } else if (tag === 'row') {
        [rowNumber, column, fields] = [Number(attributes().r ?? rowNumber + 1), -1, []];
      } else if (tag === 'mergeCell') {
        const range = attributes().ref ?? '';
        const [firstRow = 0, lastRow = 0] = range.match(/\d+/g)?.map(Number) ?? [];
        if (lastRow > firstRow) merges.push({ column: columnOf(range), firstRow, lastRow });
      } else value.enter(tag, true);
    },
    text: (text) => value.add(text),
    close(tag) {
      if (tag === 'c') {
        const text = cellText(value.take(), cell, workbook);
        if (text === '') return;
        if (cell.t && cell.t !== 'n' && /\d\.\d{3}\s*$/.test(text)) typedNumbers.add(text.trim());
        // One column past the limit is enough for the builder to refuse.
        const place = Math.min(column, MAX_COLUMNS);
        while (fields.length < place) fields.push('');
        fields[place] = text;
      } else if (tag === 'row') builder.add(fields, rowNumber);
      else value.enter(tag, false);
    },
  });
  if (!isThere) throw new Error(`the sheet ${name} is not in it`);
  const grid = builder.finish();
  // A sheet leaves its empty cells out, but none of its rows is short.
  grid.widths.fill(grid.columns.length);
  return { ...grid, merges, typedNumbers };
}

function readWorksheets(label: string, bytes: Uint8Array): Grid[] {
  const book = elementsOf(label, bytes, 'xl/workbook.xml');
  if (book.length === 0) throw new Error('it holds no workbook');
  const links = elementsOf(label, bytes, 'xl/_rels/workbook.xml.rels').map(({ attributes }) => ({
    id: attributes.Id,
    kind: posix.basename(attributes.Type ?? ''),
    path: posix.resolve('/xl', attributes.Target ?? '').slice(1),
  }));
  const pathOf = (part: string): string => links.find(({ kind }) => kind === part)?.path ?? `xl/${part}.xml`;
  const countsFrom1904 = book.some(({ attributes: { date1904 } }) => date1904 === '1' || date1904 === 'true');
  const workbook = {
    label,
    bytes,
    strings: sharedStrings(label, bytes, pathOf('sharedStrings')),
    styles: cellStyles(elementsOf(label, bytes, pathOf('styles')), countsFrom1904),
  };
  return book.flatMap(({ name, attributes }) => {
    const link = name === 'sheet' ? links.find(({ id }) => id === attributes.id) : undefined;
    return link?.kind === 'worksheet' ? readWorksheet(workbook, attributes.name ?? '', link.path) : [];
  });
}

/** Every worksheet of an .xlsx file. Rows go straight into their grid, so that a full sheet fits a laptop's memory. */
export function readWorkbook(label: string, bytes: Uint8Array): Grid[] {
  try {
    return readWorksheets(label, bytes);
  } catch (error) {
    if (error instanceof LodecastError) throw error;
    throw new LodecastError(
      'bad-file',
      `${label} is not a readable .xlsx workbook (${(error as Error).message}). If it is an archive, unpack it; otherwise save it again as .xlsx or CSV.`,
    );
  }
}
