import { hash } from 'node:crypto';
import { z } from 'zod';
import { IMAGE_COLUMN, imageColumn } from '@engine/photos/descriptors';
import { subjectOf } from '@engine/photos/matching';
import { field } from '@shared/forms';
import { itemNameSchema, tablePart } from '@shared/items';
import { countOf } from '@shared/number-format';
import { asText, cellAt, tableOf, takeRows, textColumn, type Column, type TextColumn } from '@shared/table';
import { defineOperation } from '../operation';
import { hashFiles } from './hash-files';
import { labelPhotos, requirePhotos, type LabelledPhotos } from './labelled-photos';
import { labelOf, type Pair } from './pairing';
import { FILE_COLUMN, fileHashesPart, omissionNotices, omissionPanels, omissionsPart, type Omission } from './parts';
import { readCrops } from './read-crops';

const SAMPLE_COLUMN = 'sample';
const PRINTED_OMISSIONS = 50;

/** One picture under two names would stand on both sides of a fold. */
function withoutCopies<Entry extends Pair & { crop: Uint8Array }>(
  read: Entry[],
): { kept: Entry[]; copies: Omission[] } {
  const alike = [...Map.groupBy(read, ({ crop }) => hash('sha256', crop)).values()];
  const copies = alike.flatMap(([first, ...others]) =>
    others.map(({ photo }): Omission => ({
      kind: 'duplicate',
      name: photo.name,
      reason: `It is the same picture as ${first.photo.name}, which is kept.`,
    })),
  );
  return { kept: alike.map(([first]) => first), copies };
}

/** Without sample ids, photographs are of one sample if they share a row, or both their values and the stem of their names. */
function inferSamples({ labels, naming }: LabelledPhotos, pairs: Pair[]): TextColumn | undefined {
  const keyOf = ({ photo, row }: Pair): string =>
    naming.matches[row].files.length > 1 ? String(row) : subjectOf(photo.name) + labelOf(labels, naming, row);
  const samples = Map.groupBy(pairs, keyOf);
  if (samples.size === pairs.length) return undefined;
  const names = pairs.map((pair) => naming.names[samples.get(keyOf(pair))![0].row]);
  return textColumn(SAMPLE_COLUMN, names, { role: 'sample' });
}

/** The sample, the file name, and the table's other columns, with a row for each photograph. */
function labelColumns(labelled: LabelledPhotos, pairs: Pair[]): { sample?: Column; file: Column; others: Column[] } {
  const { labels, naming } = labelled;
  const { columns } = takeRows(
    labels.table,
    pairs.map(({ row }) => row),
  );
  const reserved = [IMAGE_COLUMN, FILE_COLUMN];
  const kept = columns
    .filter(({ name, role }) => name !== naming.column || (role !== undefined && !naming.isDeclared))
    .map((column) =>
      reserved.includes(column.name.toLowerCase()) ? { ...column, name: `${column.name} in table` } : column,
    );
  const given = kept.find(({ role, name }) => role === 'sample' || name.toLowerCase() === SAMPLE_COLUMN);
  const repeats = given && new Set(pairs.map((_, row) => cellAt(given, row))).size < pairs.length;
  const sample = repeats ? { ...asText(given), role: 'sample' as const } : (given ?? inferSamples(labelled, pairs));
  const file = textColumn(
    FILE_COLUMN,
    pairs.map(({ photo }) => photo.name),
    { role: 'sample' },
  );
  return { sample, file, others: kept.filter((column) => column !== given) };
}

export default defineOperation({
  name: 'import-photos',
  title: 'Import photographs',
  help: 'Import photographs with a table of their names and assays. "import" does the same, and finds the table itself.',
  settings: z.object({
    photos: field(z.array(z.string()).min(1), {
      title: 'Photographs',
      help: 'Folders, or JPEG, PNG and TIFF files.',
      path: 'open-any',
    }),
    table: field(z.string(), { title: 'Table', help: 'The file names and their assays.', path: 'open' }),
    column: field(z.string().optional(), {
      title: 'Column of names',
      help: 'The column that names the photographs.',
      empty: 'the one that fits the files',
      advanced: true,
    }),
    as: field(itemNameSchema, { title: 'Name', help: 'What to call the photo set.' }),
  }),
  positional: ['photos'],
  createsProject: true,
  suggest: (_given, project) => ({ as: project.freeName('photos') }),

  async run(settings, context) {
    const labelled = await labelPhotos(await requirePhotos(settings.photos), settings.table, settings.column);
    const { read, unreadable } = await readCrops(labelled.pairs, context.within(0, 0.9, 'Reading photographs'));
    const { kept, copies } = withoutCopies(read);
    const images = await imageColumn(
      kept.map(({ crop }) => crop),
      context.within(0.9, 1, 'Measuring colour and texture'),
    );
    const { sample, file, others } = labelColumns(labelled, kept);
    const table = tableOf([...(sample ? [sample] : []), file, images, ...others]);

    const omissions = [...unreadable, ...labelled.omissions, ...copies];
    const ids = sample && asText(sample).codes;
    const samples = ids ? new Set(ids.map((code, row) => (code < 0 ? -1 - row : code))).size : kept.length;
    const caption =
      countOf(kept.length, 'photograph') + (samples < kept.length ? ` of ${countOf(samples, 'sample')}` : '');
    const notices = [...labelled.labels.notices, ...omissionNotices(omissions)];
    if (samples < kept.length) notices.push(`Photographs with the same "${sample?.name}" stay in one fold.`);
    const summary = { photographs: kept.length, samples, namedBy: labelled.naming.column };
    const hashes = await hashFiles(settings.table, kept);
    const parts = [tablePart.of(table), omissionsPart.of(omissions), fileHashesPart.of(hashes)];
    return {
      drafts: [{ name: settings.as, kind: 'photos', caption, summary, notices, parts }],
      summary: { ...summary, leftOut: omissions },
      panels: omissionPanels(omissions, PRINTED_OMISSIONS),
    };
  },
});
