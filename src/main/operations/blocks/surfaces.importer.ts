import { stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { coordinateColumns } from '@shared/table';
import { readTableFile } from '../../formats/read-table';
import { defineImporter, type Handover } from '../import/importer';
import { TOPOGRAPHY_NAME } from './fields';
import { MESH_EXTENSIONS } from './import-surface.operation';

/** A table that does not call itself a topography is looked into only if that is quick. */
const LARGEST_GUESS_BYTES = 300_000;

/** Stricter than a topography's name, which "underground" and "groundwater" hold too. */
const SURVEYED_GROUND = /(?<![a-z])(?:topo|topography|dtm|dem)(?![a-z])/i;

/** A table of x, y and z alone has nothing to estimate. Nor has a surveyor's, with its point numbers and codes. */
async function holdsOnlyPoints(path: string): Promise<boolean> {
  const { size } = await stat(path);
  if (size > LARGEST_GUESS_BYTES && !TOPOGRAPHY_NAME.test(basename(path))) return false;
  const { table } = await readTableFile(path);
  if (coordinateColumns(table).length < 3) return false;
  const holdsSamples = table.columns.some(({ role }) => role === 'grade' || role === 'density' || role === 'hole');
  return table.columns.length === 3 || (SURVEYED_GROUND.test(basename(path)) && !holdsSamples);
}

export default defineImporter({
  async claim(paths, { as }) {
    const handovers: Handover[] = [];
    for (const path of paths) {
      const extension = extname(path).slice(1).toLowerCase();
      const isMesh = MESH_EXTENSIONS.includes(extension);
      // A table that cannot be read is reported by the table import.
      const isPoints =
        extension === 'xyz' || (['csv', 'txt'].includes(extension) && (await holdsOnlyPoints(path).catch(() => false)));
      if (!isMesh && !isPoints) continue;
      const settings = { file: path, as: paths.length === 1 ? as : undefined };
      handovers.push({
        paths: [path],
        recognisedAs: isMesh ? 'a surface or solid' : 'topography points',
        operation: 'import-surface',
        settings,
      });
    }
    return handovers;
  },
});
