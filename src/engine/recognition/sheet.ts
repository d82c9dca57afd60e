import { LodecastError } from '@shared/errors';
import { columnRoleSchema, numberColumn, tableOf, textColumn, type Column, type Table } from '@shared/table';
import type { Ledger } from '../checks/ledger';
import { azimuthOfBearing } from './bearings';
import { lookupIn, meaningSchema, type Choices, type Meaning } from './choices';
import { cleanText, recode, textAt, type Cells, type Grid } from './grid';
import { applyUnitColumns, fillOverLimits, withIntervalEnds } from './derived-values';
import { parseHeader, type Header } from './headers';
import { carryHoleIds } from './implied-cells';
import { findLayout, type Layout } from './layout';
import { holdsCodes, recogniseMeanings } from './meanings';
import { readNumbers, scanColumn, tally, unitInCells, type NumberReading, type Scan } from './number-column';
import { isMissingCode } from './special-values';

export interface SheetColumn {
  header: Header;
  meaning: Meaning;
  /** The cells as the file has them. */
  written: Cells;
  /** Absent where the column is left out. */
  column?: Column;
}

/** One table of one file, read but not yet checked. It has every row; the ledger says which are kept. */
export interface Sheet {
  label: string;
  choices: Choices;
  columns: SheetColumn[];
  ledger: Ledger;
}

export const columnMeaning = (sheet: Sheet, meaning: Meaning): SheetColumn | undefined =>
  sheet.columns.find((entry) => entry.meaning === meaning);

export const sheetTable = (sheet: Sheet): Table => tableOf(sheet.columns.flatMap(({ column }) => column ?? []));

const TEXT_MEANINGS = new Set<Meaning>(['hole', 'sample', 'control', 'text']);

/** The cells of the rows still kept, cleaned, with the user's corrections. */
function workingCells({ headers, columns, ledger }: Layout, choices: Choices): Cells[] {
  const working = columns.map(({ codes, levels }) => ({
    codes: codes.map((code, row) => (ledger.isKept(row) ? code : -1)),
    levels: [...levels],
  }));
  for (const [key, text] of new Map(choices.cells)) {
    const [, rowNumber, name] = /^(\d+):(.*)$/s.exec(key) ?? [];
    const row = ledger.rowNumbers.indexOf(Number(rowNumber));
    const index = headers.findIndex((header) => header.name.toLowerCase() === name?.toLowerCase());
    if (row < 0 || index < 0)
      throw new LodecastError('bad-settings', `${ledger.label} has no cell ${key}. Name it as FILE:ROW:COLUMN.`);
    const was = textAt(columns[index], row);
    if (was === text) continue;
    working[index].codes[row] = working[index].levels.push(text) - 1;
    ledger.flag('corrected', row, {
      column: headers[index].name,
      problem: `The file has "${was}"`,
      done: `Read as "${text}"`,
    });
  }
  return working.map((cells) => recode(cells, undefined, cleanText));
}

/** Water laboratories put "<" in a column of its own. Joins each such column to its values, and returns their places. */
function joinRemarks({ headers, ledger }: Layout, working: Cells[]): number[] {
  return [...headers.keys()].filter((index) => {
    const { levels } = working[index];
    const subject = /^(.+?)(?:rmk|remarks?|qual|qualifier|flag|cen|sign)$/.exec(headers[index].stem)?.[1];
    const target = headers.findIndex(({ stem }) => stem === subject);
    if (target < 0 || !(levels.length === 0 || levels.some((text) => text === '<' || text === '>'))) return false;
    const texts = Array.from(working[target].codes, (_, row) => {
      const [remark, value] = [textAt(working[index], row), textAt(working[target], row)];
      return value !== '' && (remark === '<' || remark === '>') ? remark + value : value;
    });
    working[target] = textColumn('', texts);
    const problem = `The column holds the remarks on ${headers[target].name}`;
    ledger.noteSheet('layout', { column: headers[index].name, problem, done: 'Its < and > are read with the values' });
    return levels.every((text) => text === '<' || text === '>');
  });
}

/** A name suggests a meaning; the contents have the last word. */
function confirmMeaning(scan: Scan, suggested: Meaning | undefined): Meaning {
  const { numbers, absent, words } = tally(scan);
  if (suggested === 'grade' || suggested === 'density')
    return numbers + absent >= words || (numbers > 0 && scan.header.gradeUnit) ? suggested : 'text';
  if (suggested === 'azimuth' && scan.cells.levels.some((text) => azimuthOfBearing(text) >= 0)) return suggested;
  if (suggested) return numbers > 0 || words === 0 ? suggested : 'text';
  const zeroPadded = scan.cells.levels.some((text) => /^0\d+$/.test(text));
  return numbers > 2 * words && !zeroPadded && !holdsCodes(scan.header) ? 'number' : 'text';
}

function readText(header: Header, cells: Cells, meaning: Meaning, ledger: Ledger): Column {
  const role = meaning === 'hole' || meaning === 'sample' ? meaning : undefined;
  const isAbsent = (text: string): boolean => !role && text.startsWith('-9') && isMissingCode(Number(text));
  cells.levels.forEach((text, code) => {
    if (!isAbsent(text)) return;
    const count = cells.codes.filter((other) => other === code).length;
    const firstRow = ledger.rowNumbers[cells.codes.indexOf(code)];
    ledger.specialValues.push({
      column: header.name,
      text,
      reason: 'missing-code',
      rule: 'missing',
      value: null,
      count,
      firstRow,
    });
  });
  const { codes, levels } = cells.levels.some(isAbsent)
    ? recode(cells, undefined, (text) => (isAbsent(text) ? '' : text))
    : cells;
  return { kind: 'text', name: header.name, role, codes, levels };
}

function withStatedUnit(header: Header, unit: string | undefined): Header {
  if (unit === undefined) return header;
  const { gradeUnit, lengthUnit } = parseHeader(unit);
  return { ...header, gradeUnit, lengthUnit };
}

/** Finds a grid's table, gives its columns their meanings and reads their values. */
export function readSheet(grid: Grid, choices: Choices): Sheet {
  const layout = findLayout(grid, choices);
  const { ledger } = layout;
  const [statedMeaning, statedUnit] = [lookupIn(choices.columns), lookupIn(choices.units)];
  const working = workingCells(layout, choices);
  const headers = layout.headers.map((header, index) =>
    withStatedUnit(header, statedUnit(header.name) ?? (header.gradeUnit ? undefined : unitInCells(working[index]))),
  );
  const stated = headers.map(({ name }) => meaningSchema.safeParse(statedMeaning(name)).data);
  for (const index of joinRemarks(layout, working)) stated[index] ??= 'skip';
  const { meanings: suggested, rivals } = recogniseMeanings(headers, stated);
  for (const { meaning, chosen, others } of rivals) {
    ledger.noteSheet('rival-columns', {
      column: chosen,
      problem: `${others.join(' and ')} could also be the ${meaning}`,
      done: `${chosen} is used`,
    });
  }

  const scans = headers.map((header, index) => {
    const meaning = suggested[index];
    return meaning && (meaning === 'skip' || TEXT_MEANINGS.has(meaning))
      ? undefined
      : scanColumn(header, working[index], meaning);
  });
  const meanings = scans.map(
    (scan, index) => stated[index] ?? (scan ? confirmMeaning(scan, suggested[index]) : suggested[index]!),
  );
  const sheetShapes = new Set(
    scans.flatMap((scan, index) => (scan && meanings[index] !== 'text' ? [...new Set(scan.shapes)] : [])),
  );
  const reading: NumberReading = {
    ledger,
    choices,
    sheet: sheetShapes,
    dialect: grid.dialect,
    typedNumbers: grid.typedNumbers,
    holes: working[meanings.indexOf('hole')],
  };
  const fromAt = meanings.indexOf('from');
  const isSurvey = meanings.includes('azimuth') && !meanings.includes('x');
  const depthAt = fromAt < 0 && isSurvey ? meanings.indexOf('depth') : fromAt;
  if (depthAt >= 0) reading.depths = readNumbers(scans[depthAt]!, meanings[depthAt], reading);
  if (reading.holes && reading.depths) carryHoleIds(reading.holes, reading.depths, ledger);

  const columns = headers.map((header, index): SheetColumn => {
    const [meaning, written] = [meanings[index], layout.columns[index]];
    if (meaning === 'skip') return { header, meaning, written };
    if (TEXT_MEANINGS.has(meaning))
      return { header, meaning, written, column: readText(header, working[index], meaning, ledger) };
    const traits = { role: columnRoleSchema.safeParse(meaning).data, unit: header.gradeUnit };
    return {
      header,
      meaning,
      written,
      column: numberColumn(
        header.name,
        index === depthAt ? reading.depths! : readNumbers(scans[index]!, meaning, reading),
        traits,
      ),
    };
  });
  applyUnitColumns(columns, ledger);
  fillOverLimits(columns, working, ledger);
  return { label: grid.label, choices, columns: withIntervalEnds(columns, ledger), ledger };
}
