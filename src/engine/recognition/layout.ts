import { gather, rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { Ledger } from '../checks/ledger';
import type { Choices } from './choices';
import { cleanText, recode, rowTexts, textAt, type Cells, type Grid } from './grid';
import { isUnit, parseHeader, type Header } from './headers';
import { spreadMerges } from './implied-cells';
import { isKnownHeader } from './meanings';
import { isNumeric } from './numbers';
import { saysNoResult, saysUndetected } from './special-values';
import { setAsideStrayRows } from './stray-rows';

/** A grid's table: its headers, and below them the rows that are accounted for. */
export interface Layout {
  headers: Header[];
  /** As written. */
  columns: Cells[];
  ledger: Ledger;
}

const ROWS_SEARCHED = 100;

const cleanRow = (grid: Grid, row: number): string[] => rowTexts(grid, row).map(cleanText);
const isValue = (text: string): boolean => isNumeric(text) || saysNoResult(text) || saysUndetected(text);

/** The row that names the most columns, those with known names counting for more. */
function findHeaderRow(grid: Grid): number {
  const rows = Array.from({ length: Math.min(ROWS_SEARCHED, grid.widths.length) }, (_, row) =>
    cleanRow(grid, row).filter(Boolean),
  );
  const usualWidth = rows.map((texts) => texts.length).sort((first, second) => first - second)[rows.length >> 1];
  let best = { row: -1, score: 0, width: 0 };
  let valueRows = 0;
  for (const [row, texts] of rows.entries()) {
    const numbers = texts.filter(isNumeric).length;
    const names = texts.filter((text) => !isNumeric(text) && !isUnit(text));
    const known = names.filter((name) => isKnownHeader(parseHeader(name))).length;
    if (numbers > 0 && best.width >= usualWidth && known < 2 && ++valueRows > 1) break;
    if (2 * texts.length < usualWidth || (numbers > 0 && known < 2 && 3 * numbers >= texts.length)) continue;
    const score = new Set(names).size + 2 * known - 2 * Math.min(numbers, 1);
    if (score > best.score) best = { row, score, width: texts.length };
  }
  if (best.row >= 0) return best.row;
  throw new LodecastError(
    'bad-file',
    `${grid.label} has no header: no row near its top names the columns. Add one, or give its number, 0 for none, as “Header row” or --header-row.`,
  );
}

function statedHeaderRow(grid: Grid, rowNumber: number): number {
  const row = grid.rowNumbers.indexOf(rowNumber);
  if (row >= 0 || rowNumber === 0) return row;
  throw new LodecastError('bad-settings', `Row ${rowNumber} of ${grid.label} is empty, so it cannot be the header.`);
}

function holdsUnits(texts: string[]): boolean {
  const filled = texts.filter((text) => text !== '' && text !== '-');
  const units = filled.filter(isUnit).length;
  // The first cell is often a caption: "Units", "DESCRIPTION".
  return units > 0 && !filled.some(isNumeric) && 2 * units >= filled.length - 1;
}

const HEADER_CAPTION =
  /^(?:(?:lower |upper )?(?:detection|det\.?)(?: limits?)?|[lum]dl|lo[dr]|(?:analysis )?methods?|scheme|units?(?: symbol)?)\W*$/i;

/** Some certificates name the sample column on the last line of their header, with nothing over the results. */
const namesSamples = (texts: string[]): boolean =>
  /^sample ?(?:id|no|number|name)?\W*$/i.test(texts[0]) && !texts.at(-1) && !texts.some(isValue);

/** A second line of the header has words wherever the rows below it have numbers. */
function continuesHeader(grid: Grid, row: number): boolean {
  const texts = cleanRow(grid, row);
  if (HEADER_CAPTION.test(texts.find(Boolean) ?? '') || namesSamples(texts)) return true;
  if (holdsUnits(texts) || texts.every((text) => /^[-=_:|+ ]*$/.test(text))) return true;
  if (row + 1 >= grid.widths.length || texts.some((text) => text !== '-' && isValue(text))) return false;
  const above = cleanRow(grid, row + 1).flatMap((text, index) => (isNumeric(text) ? [texts[index]] : []));
  return above.length > 1 && above.every(Boolean);
}

/** R writes each row's name before its values, and no header over it. */
function hasRowNames(grid: Grid, headerRow: number, rows: Int32Array): boolean {
  if (headerRow < 0 || !rows.every((row) => grid.widths[row] === grid.widths[headerRow] + 1)) return false;
  if (grid.columns.length <= grid.widths[headerRow]) return false;
  const numberAt = (index: number): number => Number(textAt(grid.columns[0], rows[index]));
  return (
    rows.length > 1 &&
    rows.every(
      (_, index) => Number.isInteger(numberAt(index)) && (index === 0 || numberAt(index) > numberAt(index - 1)),
    )
  );
}

function nameColumns(names: string[], units: string[]): Header[] {
  const taken = new Set<string>();
  return names.map((written, index) => {
    const [header, below] = [parseHeader(written), parseHeader(units[index] ?? '')];
    const wanted = written || `column ${index + 1}`;
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted} ${count}`;
    taken.add(name);
    return {
      ...header,
      name,
      gradeUnit: header.gradeUnit ?? below.gradeUnit,
      lengthUnit: header.lengthUnit ?? below.lengthUnit,
    };
  });
}

export function findLayout(grid: Grid, choices: Choices): Layout {
  const rowCount = grid.widths.length;
  let headerRow = -1;
  if (!grid.header)
    headerRow = choices.headerRow === undefined ? findHeaderRow(grid) : statedHeaderRow(grid, choices.headerRow);
  let firstRow = headerRow + 1;
  while (headerRow >= 0 && firstRow < Math.min(rowCount, headerRow + 6) && continuesHeader(grid, firstRow)) firstRow++;
  const rows = rowsWhere(rowCount, (row) => row >= firstRow);
  if (rows.length === 0)
    throw new LodecastError('bad-file', `${grid.label} has a header but no rows below it. Export it again.`);

  const ledger = new Ledger(grid.label, gather(grid.rowNumbers, rows), choices);
  if (grid.doubtfulWord) {
    ledger.noteSheet('encoding', {
      problem: `The file does not state its encoding, and some of its text reads "${grid.doubtfulWord}"`,
      done: 'If that is garbled, import it again and set “Encoding”, or give --encoding windows-1251 (for Cyrillic) or the like',
    });
  }
  let names = grid.header?.names ?? (headerRow < 0 ? grid.columns.map(() => '') : cleanRow(grid, headerRow));
  let units = grid.header?.units ?? [];
  for (let row = 0; row < firstRow; row++) {
    if (row === headerRow) continue;
    const texts = cleanRow(grid, row);
    const isUnitRow = row >= headerRow - 1 && holdsUnits(texts);
    if (isUnitRow) units = texts;
    else if (row > headerRow && namesSamples(texts)) names = names.map((name, index) => texts[index] || name);
    else if (Math.abs(row - headerRow) === 1 && texts.filter(Boolean).length > 1)
      names = names.map((name, index) => name || texts[index]);
    const problem = `"${texts.filter(Boolean).join(' ').slice(0, 80)}" is not a row of the table`;
    ledger.noteSheet('layout', {
      row: grid.rowNumbers[row],
      problem,
      done: isUnitRow ? 'Read as units' : 'Read as a title',
    });
  }
  let width = headerRow < 0 ? names.length : grid.widths[headerRow];
  if (hasRowNames(grid, headerRow, rows)) {
    [names, width] = [['row id', ...names.slice(0, -1)], width + 1];
    ledger.noteSheet('layout', {
      problem: 'The header is one field short, as R writes it',
      done: 'The first field is read as the row’s name',
    });
  }

  const headers = nameColumns(names, units);
  const columns = headers.map((_, index) =>
    recode(grid.columns[index] ?? { codes: new Int32Array(rowCount).fill(-1), levels: [] }, rows),
  );
  setAsideStrayRows({ headers, columns, ledger }, { grid, width, widths: gather(grid.widths, rows) });
  if (grid.merges) spreadMerges(columns, grid.merges, ledger.rowNumbers);
  const used = [...headers.keys()].filter(
    (index) => index < width && (names[index] !== '' || columns[index].levels.some((text) => text.trim())),
  );
  return { headers: used.map((index) => headers[index]), columns: used.map((index) => columns[index]), ledger };
}
