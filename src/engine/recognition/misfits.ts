import { LodecastError } from '@shared/errors';
import { namesAnalyte } from './analytes';
import type { Meaning, TableKind } from './choices';
import { parseHeader } from './headers';
import { columnMeaning, type Sheet } from './sheet';

/** With a row for each element, the rows of one sample would be taken for overlaps and their metals mixed. */
function elementsInRows({ label, columns }: Sheet): LodecastError | undefined {
  const listing = columns.find(
    ({ header, column }) =>
      /^(?:element|analyte|parameter|variable|component)(?:name|code)?$/.test(header.stem) &&
      column?.kind === 'text' &&
      column.levels.filter((text) => namesAnalyte(parseHeader(text).words)).length > 1,
  );
  if (!listing || !columns.some(({ header }) => /^(?:value|result|grade|assay|conc)/.test(header.stem)))
    return undefined;
  return new LodecastError(
    'bad-file',
    `${label} has a row for each element (column ${listing.header.name}). Pivot it so that each element has a column.`,
  );
}

/** Intervals that all carry their collar's position would be estimated as if they lay there. */
function collarPositions(sheet: Sheet): LodecastError | undefined {
  const numbersOf = (meaning: Meaning): Float64Array | undefined => {
    const column = columnMeaning(sheet, meaning)?.column;
    return column?.kind === 'number' ? column.values : undefined;
  };
  const holes = columnMeaning(sheet, 'hole')?.column;
  const [from, east, north, up] = (['from', 'x', 'y', 'z'] as const).map(numbersOf);
  if (holes?.kind !== 'text' || !from || !east || !north || !up) return undefined;
  const firstRows = new Int32Array(holes.levels.length).fill(-1);
  let [deeper, unmoved] = [0, 0];
  holes.codes.forEach((code, row) => {
    if (code < 0) return;
    if (firstRows[code] < 0) firstRows[code] = row;
    const first = firstRows[code];
    if (!(Math.abs(from[row] - from[first]) > 1)) return;
    deeper++;
    if (east[row] === east[first] && north[row] === north[first] && up[row] === up[first]) unmoved++;
  });
  if (2 * unmoved <= deeper) return undefined;
  return new LodecastError(
    'bad-file',
    `In ${sheet.label} the position does not change down a hole, so it is the collar’s and not the sample’s. ` +
      'Import it together with a file of collars (hole, x, y, z, and dip and azimuth or a survey). ' +
      `To work in plan instead, set the column to number in the import form, or give --column ${columnMeaning(sheet, 'z')!.header.name}=number.`,
  );
}

/** Why a sheet that has the columns of this kind of table would still give wrong numbers as one, if it would. */
export function misfitOf(sheet: Sheet, kind: TableKind): LodecastError | undefined {
  if (kind === 'samples') return collarPositions(sheet);
  return kind === 'intervals' || kind === 'results' ? elementsInRows(sheet) : undefined;
}
