import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import type { Grid } from '@engine/recognition/grid';
import { LodecastError } from '@shared/errors';
import { formatNumber } from '@shared/number-format';
import { readDelimited } from './read-delimited';
import { readGslib } from './read-gslib';
import { decodeText } from './read-text';

export const MAX_TEXT_MEGABYTES = 400;
export const MAX_WORKBOOK_MEGABYTES = 200;

export const TABLE_EXTENSIONS = ['csv', 'tsv', 'txt', 'tab', 'prn', 'dat', 'gslib', 'out', 'xlsx', 'xlsm'];

const SAVE_AS = 'Save it as .xlsx or CSV.';
const EXPORT = 'Export its tables as CSV.';
const NOT_READ: [extensions: RegExp, what: string, remedy: string][] = [
  [/^xls$/, 'an Excel 97-2003 workbook', SAVE_AS],
  [/^(xlsb|ods|numbers)$/, 'a spreadsheet in a format', SAVE_AS],
  [/^dwg$/, 'an AutoCAD DWG drawing', 'Save it as an ASCII DXF.'],
  [/^(mdb|accdb|dbf|sqlite|db|gpkg|shp)$/, 'a database', EXPORT],
  [/^(dm|dmx|isis|aproj|ddb|bmf)$/, 'a mining package’s own file', EXPORT],
  [/^(zip|gz|7z|rar|tar)$/, 'an archive', 'Unpack it, and import the files inside.'],
  [/^(pdf|docx?|json|xml|html?)$/, 'a document', 'Ask for the table as CSV or .xlsx.'],
  [/^(png|jpe?g|tiff?|bmp)$/, 'a picture', 'Import a table that names the photographs, with their folder beside it.'],
  [/^lodecast$/, 'a Lodecast project', 'Open it instead.'],
];

const extensionOf = (name: string): string => extname(name).slice(1).toLowerCase();
const startsWith = (bytes: Uint8Array, ...signature: number[]): boolean =>
  signature.every((byte, index) => bytes[index] === byte);

function refuseSize(name: string, size: number, megabytes: number): void {
  if (size <= megabytes * 1e6) return;
  const remedy = megabytes === MAX_TEXT_MEGABYTES ? 'Split it into several files.' : 'Save its sheets as CSV.';
  throw new LodecastError(
    'too-large',
    `${name} is ${formatNumber(size / 1e6, 0)} MB, and the limit is ${megabytes} MB. ${remedy}`,
  );
}

/** A table file's bytes. Kinds that are not read, and sizes past the limit, are refused before anything is loaded. */
export async function readTableBytes(path: string): Promise<Uint8Array> {
  const name = basename(path);
  const refusal = NOT_READ.find(([extensions]) => extensions.test(extensionOf(name)));
  if (refusal)
    throw new LodecastError(
      'bad-file',
      `${name} is ${refusal[1]} that Lodecast does not read as a table. ${refusal[2]}`,
    );
  try {
    const status = await stat(path);
    if (!status.isFile()) throw new LodecastError('bad-file', `${path} is not a file. Name the table itself.`);
    refuseSize(name, status.size, MAX_TEXT_MEGABYTES);
    return await readFile(path);
  } catch (error) {
    if (error instanceof LodecastError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new LodecastError('not-found', `There is no file ${path}. Check its name and folder.`);
    throw new LodecastError(
      'bad-file',
      `${path} cannot be read (${message}). Close it in other programs, and check its permissions.`,
    );
  }
}

function wordAround(text: string, place: number): string | undefined {
  if (place < 0) return undefined;
  const [before, after] = [text.slice(Math.max(0, place - 20), place), text.slice(place, place + 20)];
  return before.split(/[\s,;|"]/).at(-1)! + after.split(/[\s,;|"]/)[0];
}

async function readTextGrid(name: string, bytes: Uint8Array, encoding?: string): Promise<Grid> {
  const decoded = decodeText(bytes, encoding);
  const text = decoded.replace(/\r\n?/g, '\n');
  const head = text.slice(0, 4096);
  if (head.replace(/[^\p{Cc}]|\s/gu, '').length > 0.1 * head.length) {
    throw new LodecastError(
      'bad-file',
      `${name} is not text. Export it as CSV or .xlsx; if it is UTF-16 text, set “Encoding” to utf-16le, or give --encoding utf-16le.`,
    );
  }
  const grid = readGslib(name, text) ?? (await readDelimited(name, text));
  // In UTF-8 and UTF-16, a letter past ASCII takes more than one byte.
  const mayBeDefault = encoding === undefined && decoded.length === bytes.length;
  return { ...grid, doubtfulWord: wordAround(text, text.search(mayBeDefault ? /[À-ÿ]/ : /\ufffd/)) };
}

/** The grids of a file: one for text, one for each worksheet in use. */
export async function readGrids(name: string, bytes: Uint8Array, encoding?: string): Promise<Grid[]> {
  if (startsWith(bytes, 0xd0, 0xcf, 0x11, 0xe0)) {
    throw new LodecastError(
      'bad-file',
      `${name} is an Excel 97-2003 workbook, or one with a password. Save it as .xlsx without a password, or as CSV.`,
    );
  }
  const isWorkbook = startsWith(bytes, 0x50, 0x4b, 0x03, 0x04);
  if (isWorkbook) refuseSize(name, bytes.length, MAX_WORKBOOK_MEGABYTES);
  const grids = isWorkbook
    ? (await import('./read-workbook')).readWorkbook(name, bytes)
    : [await readTextGrid(name, bytes, encoding)];
  const filled = grids.filter(({ widths }) => widths.length > 0);
  if (filled.length === 0) throw new LodecastError('bad-file', `${name} is empty. Export it again.`);
  return filled;
}
