import type { Content, ContentTable, TableCell } from 'pdfmake/interfaces';
import { columnFormat } from '@shared/column-digits';
import { formatNumber, withUnit } from '@shared/number-format';
import type { Cell, FactsPanel, TablePanel } from '@shared/panels';
import { CELL_PADDING, INK, RULED, TABLE_SIZE, TONES } from './style';

/** A generous mean advance of the font, in points. */
const CHARACTER_WIDTH = 0.6 * TABLE_SIZE;
/** Text longer than this wraps rather than pushing columns onto a second table. */
const WRAPS_AFTER = 14;
/** In a table of more columns than this, units stand under the titles. */
const UNITS_BENEATH_AFTER = 6;

const cellText = (cell: Cell, format: (value: number | null) => string = formatNumber): string =>
  typeof cell === 'string' ? cell : format(cell);

interface LaidColumn {
  title: string;
  texts: string[];
  numeric: boolean;
  least: number;
  wanted: number;
}

function layColumn({ columns, rows }: TablePanel, index: number): LaidColumn {
  const { title: name, unit } = columns[index];
  const title = unit && columns.length > UNITS_BENEATH_AFTER ? `${name}\n(${unit})` : withUnit(name, unit);
  const cells = rows.map((row) => row[index]);
  const format = columnFormat(columns[index], cells);
  const texts = cells.map((cell) => cellText(cell, format));
  const numeric =
    rows.some((row) => typeof row[index] === 'number') || texts.every((text) => /^[-+−–\d.,%\s]*$/.test(text));
  const longest = (pieces: string[]): number => pieces.reduce((most, piece) => Math.max(most, piece.length), 1);
  const titleWord = 1.12 * longest(title.split(/\s/));
  const least = Math.min(WRAPS_AFTER + 4, Math.max(titleWord, Math.min(longest(texts), WRAPS_AFTER)));
  const wanted = Math.max(least, 1.12 * longest(title.split('\n')), longest(texts));
  const points = (characters: number): number => characters * CHARACTER_WIDTH + 2 * CELL_PADDING;
  return { title, texts, numeric, least: points(least), wanted: points(wanted) };
}

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Every column gets its least width. Short ones then get all that they want, and the long ones share the rest. */
function fitWidths(columns: LaidColumn[], width: number): number[] {
  const wanted = total(columns.map((column) => column.wanted));
  if (wanted <= width) {
    const spare = Math.min(width - wanted, 45 * columns.length);
    return columns.map((column) => column.wanted + spare / columns.length);
  }
  const widths = columns.map(({ least }) => least);
  const wanting = columns.map((_, index) => index).filter((index) => columns[index].wanted > widths[index]);
  wanting.sort((first, second) => columns[first].wanted - widths[first] - (columns[second].wanted - widths[second]));
  const weight = (index: number): number => (columns[index].wanted - columns[index].least) ** 0.7;
  for (const [place, index] of wanting.entries()) {
    const share = ((width - total(widths)) * weight(index)) / total(wanting.slice(place).map(weight));
    widths[index] = Math.min(columns[index].wanted, widths[index] + share);
  }
  return widths;
}

/** One table, or where the columns cannot fit the page several, each repeating the first column. */
export function tableContents(panel: TablePanel, width: number): ContentTable[] {
  const [first, ...others] = panel.columns.map((_, index) => layColumn(panel, index));
  const groups = [[first]];
  for (const column of others) {
    const group = groups[groups.length - 1];
    if (total(group.map(({ least }) => least)) + column.least <= width) group.push(column);
    else groups.push([first, column]);
  }
  return groups.map((columns, place) => {
    const cell = ({ numeric }: LaidColumn, text: string, bold = false): TableCell => ({
      text,
      bold,
      alignment: numeric ? 'right' : 'left',
    });
    const header = columns.map((column) => cell(column, column.title, true));
    const body = panel.rows.map((_, row) => columns.map((column) => cell(column, column.texts[row])));
    return {
      table: {
        headerRows: 1,
        keepWithHeaderRows: Math.min(1, body.length),
        // A row that cannot break and is taller than a page would be lost.
        dontBreakRows: columns.every(({ texts }) => texts.every((text) => text.length < 600)),
        widths: fitWidths(columns, width).map((outer) => outer - 2 * CELL_PADDING),
        body: [header, ...body],
      },
      layout: RULED,
      fontSize: TABLE_SIZE,
      margin: [0, place > 0 ? 6 : 0, 0, 0],
    };
  });
}

/** Labels and values, two pairs abreast where all are short. */
export function factsContent({ facts }: Pick<FactsPanel, 'facts'>, width: number): Content {
  const pairs = facts.map(({ label, value, unit, tone }) => {
    const text = value === null || !unit ? cellText(value) : `${cellText(value)}${unit === '%' ? '' : ' '}${unit}`;
    return [
      { text: label, color: INK.quiet },
      { text, color: tone ? TONES[tone].ink : INK.text, bold: tone === 'warning' || tone === 'error' },
    ];
  });
  const abreast =
    pairs.length > 3 && pairs.every(([label, value]) => label.text.length <= 64 && value.text.length <= 44);
  const half = Math.ceil(pairs.length / 2);
  const body = abreast ? pairs.slice(0, half).map((pair, row) => [...pair, ...(pairs[half + row] ?? ['', ''])]) : pairs;
  const shares = abreast ? [0.29, 0.21, 0.29, 0.21] : [0.26, 0.74];
  return {
    table: { widths: shares.map((share) => share * width - 2 * CELL_PADDING), body },
    layout: RULED,
    fontSize: TABLE_SIZE,
  };
}
