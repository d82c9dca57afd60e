import type { Column, NumberColumn, TextColumn } from '@shared/table';
import type { Inputs } from '../methods/method';
import { codeKey } from '../recognition/grid';
import type { Encoding, Feature } from './encoding';

/** A category that was estimated, not logged: a probability for each of its levels, row by row. */
export type InputColumn = Column | (TextColumn & { probabilities: Float32Array });

const foldLevel = (level: string): string =>
  /^-?\d{1,15}([.,]0+)?$/.test(level) ? String(parseInt(level)) : codeKey(level);

/**
 * For each of a column's levels, its place among the trained ones, or −1. Letter case, spaces, and whether a code is written 2,
 * 02 or 2.0, matter only where they must.
 */
export function matchLevels(levels: string[], trained: string[]): number[] {
  const folded = trained.map(foldLevel);
  return levels.map((level) => (trained.includes(level) ? trained.indexOf(level) : folded.indexOf(foldLevel(level))));
}

/** A row's raw value for one feature; NaN where it is missing or was never seen in training. */
function readerOf(feature: Feature, column: InputColumn, trained: string[]): (row: number) => number {
  if (column.kind === 'image') {
    const [width, place] = [column.descriptorNames.length, column.descriptorNames.indexOf(feature.name)];
    return (row) => (place < 0 ? NaN : column.descriptors[row * width + place]);
  }
  if (column.kind === 'number') {
    const { values } = column;
    return feature.kind === 'missing' ? (row) => Number(Number.isNaN(values[row])) : (row) => values[row];
  }
  const ranks = matchLevels(column.levels, trained);
  if (feature.kind === 'indicator' && 'probabilities' in column) {
    const place = ranks.indexOf(feature.level!);
    return (row) => (place < 0 ? 0 : column.probabilities[row * ranks.length + place]);
  }
  const valueOf = ranks.map((rank) =>
    rank < 0 ? NaN : feature.kind === 'code' ? rank : Number(rank === feature.level),
  );
  return (row) => (column.codes[row] < 0 ? NaN : valueOf[column.codes[row]]);
}

/** The matrix that a method reads, from one column for each of the encoding's inputs. */
export function encodeInputs(encoding: Encoding, columns: InputColumn[], rows: number): Inputs {
  const width = encoding.features.length;
  const values = new Float64Array(rows * width);
  for (const [place, feature] of encoding.features.entries()) {
    const column = columns[feature.input];
    const plain = column.kind === 'number' && feature.kind !== 'missing' ? column.values : undefined;
    const read = readerOf(feature, column, encoding.inputs[feature.input].levels ?? []);
    const { offset, scale, fill } = feature;
    for (let row = 0; row < rows; row++) {
      const value = plain ? plain[row] : read(row);
      values[row * width + place] = Number.isNaN(value) ? fill : (value - offset) / scale;
    }
  }
  return { rows, width, values, images: columns.find((column) => column.kind === 'image') };
}

export function encodeTarget(
  { offset, scale, logShift }: Encoding['targets'][number],
  column: NumberColumn,
): Float64Array {
  return column.values.map((value) => ((logShift === undefined ? value : Math.log(value + logShift)) - offset) / scale);
}

export const isCoordinate = ({ role }: Pick<Column, 'role'>): boolean => role === 'x' || role === 'y' || role === 'z';

/** A row can be learned from or estimated unless it lacks a coordinate, which cannot be filled in, or every input. */
export function usableRowTest(columns: Column[]): (row: number) => boolean {
  const lacks = (column: Column, row: number): boolean =>
    column.kind === 'number' ? Number.isNaN(column.values[row]) : column.kind === 'text' && column.codes[row] < 0;
  if (columns.length > 0 && columns.every((column) => column.kind === 'number' && !column.values.includes(NaN)))
    return () => true;
  const coordinates = columns.filter(isCoordinate);
  return (row) => {
    for (const column of coordinates) if (lacks(column, row)) return false;
    return coordinates.length > 0 || columns.some((column) => !lacks(column, row));
  };
}
