import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { basename, extname, parse } from 'node:path';
import { z } from 'zod';
import { pointsOf } from '@engine/geology/geology';
import { locatedRows } from '@engine/statistics/table-weights';
import { volumeOf } from '@engine/surfaces/fractions';
import { boundsOf } from '@engine/surfaces/mesh';
import { repairSurface, type Repaired } from '@engine/surfaces/repair';
import { triangulate } from '@engine/surfaces/topography';
import { attempt, LodecastError } from '@shared/errors';
import { field } from '@shared/forms';
import { itemNameSchema } from '@shared/items';
import { countOf } from '@shared/number-format';
import { coordinateColumns, takeRows } from '@shared/table';
import { readTableFile } from '../../formats/read-table';
import { decodeText } from '../../formats/read-text';
import { defineOperation, type Draft } from '../operation';
import { surfacePart } from './parts';

export const MESH_EXTENSIONS = ['dxf', 'obj', 'stl'];
const MOST_MEGABYTES = 400;
const MOST_TRIANGLES = 3_000_000;
const MOST_LAYERS = 100;
/** Binary STL keeps seven figures, so past this a coordinate is rounded by a tenth of a unit or more. */
const COARSE_IN_SINGLE_PRECISION = 2 ** 21;

async function readBytes(path: string): Promise<Uint8Array> {
  const status = await stat(path).catch(() => undefined);
  if (!status?.isFile()) throw new LodecastError('not-found', `There is no file ${path}.`);
  if (status.size <= MOST_MEGABYTES * 1e6) return readFile(path);
  throw new LodecastError('too-large', `${basename(path)} is over ${MOST_MEGABYTES} MB. Thin or clip it first.`);
}

async function readPoints(path: string, bytes: Uint8Array): Promise<Repaired> {
  const name = basename(path);
  if (/^\s*-?\d[\d.\s,;e+-]*$/i.test(decodeText(bytes.subarray(0, 200)))) {
    const { readBarePoints } = await import('../../formats/read-mesh');
    return { surface: triangulate(readBarePoints(bytes, name)), repairs: [] };
  }
  const { table, notices } = await readTableFile(path);
  const located = takeRows(table, locatedRows(table));
  const coordinates = coordinateColumns(located);
  if (coordinates.length < 3)
    throw new LodecastError('bad-data', `${name} needs columns of numbers named x, y and z to be a surface.`);
  const left = table.rowCount - located.rowCount;
  const repairs = left > 0 ? [`Left out ${countOf(left, 'point')} with a coordinate missing.`] : [];
  return { surface: triangulate(pointsOf(coordinates)), repairs: [...notices, ...repairs] };
}

/** One surface for each layer, unless the layers close a solid only together. */
async function readMeshes(bytes: Uint8Array, name: string, extension: string): Promise<[layer: string, Repaired][]> {
  const [{ readObj, readStl }, { readDxf }] = await Promise.all([
    import('../../formats/read-mesh'),
    import('../../formats/read-dxf'),
  ]);
  const { layers, unread } =
    extension === 'dxf'
      ? readDxf(bytes, name)
      : { layers: (extension === 'obj' ? readObj : readStl)(bytes, name), unread: [] };
  const filled = [...layers].filter(([, corners]) => corners.length > 0);
  const all = filled.flatMap(([, corners]) => corners);
  const skipped =
    unread.length > 0
      ? [`Its ${unread.join(' and ')} entities are not read: explode them to 3DFACEs if they belong to the surface.`]
      : [];
  if (all.length === 0) {
    throw new LodecastError(
      'bad-file',
      [
        `${name} holds no triangles or faces; lines and contours make no surface. Export a triangulated wireframe.`,
        ...skipped,
      ].join(' '),
    );
  }
  if (all.length > 9 * MOST_TRIANGLES)
    throw new LodecastError(
      'too-large',
      `${name} has more than ${countOf(MOST_TRIANGLES, 'triangle')}. Thin it first.`,
    );
  if (
    extension === 'stl' &&
    all.some((value) => Math.abs(value) > COARSE_IN_SINGLE_PRECISION) &&
    all.every((value) => value === Math.fround(value))
  ) {
    skipped.push('STL rounds coordinates this large by a tenth of a unit or more. For thin bodies use DXF or OBJ.');
  }
  const repair = (corners: number[], label: string): Repaired => {
    const { surface, repairs } = repairSurface(Float64Array.from(corners), label);
    return { surface, repairs: [...repairs, ...skipped] };
  };
  if (filled.length === 1 || filled.length > MOST_LAYERS) return [['', repair(all, name)]];
  const apart = (): [string, Repaired][] =>
    filled.map(([layer, corners]) => [layer, repair(corners, `${name} (layer ${layer})`)]);
  const each = await attempt(apart);
  if ('value' in each && each.value.some(([, { surface }]) => surface.form === 'solid')) return each.value;
  const whole = await attempt(() => repair(all, name));
  if ('value' in whole) return [['', whole.value]];
  return 'value' in each ? each.value : apart();
}

function draftOf(
  name: string,
  { surface, repairs }: Repaired,
  file: { file: string; sha256: string; bytes: number },
): Draft {
  const triangles = surface.shells.length;
  const isSolid = surface.form === 'solid';
  return {
    name,
    kind: 'surface',
    caption: `${isSolid ? 'Closed solid' : 'Open surface'} of ${countOf(triangles, 'triangle')}`,
    summary: {
      form: surface.form,
      triangles,
      volume: isSolid ? volumeOf(surface) : undefined,
      ...boundsOf(surface.vertices),
      ...file,
    },
    notices: repairs.map((repair) => `${name}: ${repair}`),
    parts: [surfacePart.of(surface)],
  };
}

export default defineOperation({
  name: 'import-surface',
  title: 'Import a surface',
  help: 'Read a wireframe solid, a topography or a pit shell from DXF, OBJ or STL, or a topography from x,y,z points.',
  settings: z.object({
    file: field(z.string(), {
      title: 'File',
      help: "In the project's coordinates and length unit.",
      path: 'open',
      extensions: [...MESH_EXTENSIONS, 'csv', 'xyz', 'txt'],
    }),
    as: field(itemNameSchema, { title: 'Name', help: 'What to call it. A surface of the same name is replaced.' }),
  }),
  positional: ['file'],
  createsProject: true,
  offeredOn: (item) => (item.kind === 'surface' ? 50 : undefined),
  suggest: ({ file }) => ({ as: file && parse(file).name.slice(0, 80) }),

  async run({ file, as }) {
    const extension = extname(file).slice(1).toLowerCase();
    const bytes = await readBytes(file);
    const found = MESH_EXTENSIONS.includes(extension)
      ? await readMeshes(bytes, basename(file), extension)
      : [['', await readPoints(file, bytes)] as const];
    const read = { file: basename(file), sha256: hash('sha256', bytes), bytes: bytes.length };
    return { drafts: found.map(([layer, repaired]) => draftOf(`${as} ${layer}`.trim().slice(0, 120), repaired, read)) };
  },
});
