import { z } from 'zod';
import { LodecastError } from '@shared/errors';
import { definePart } from '@shared/items';
import { countOf } from '@shared/number-format';
import type { TablePanel } from '@shared/panels';
import { asText, cellAt, requireColumn, type ImageColumn, type Table } from '@shared/table';

/** Each row's photograph, as a path within the imported folder. No two are the same. */
export const FILE_COLUMN = 'file';
export const UNLIKE_COLUMN = 'unlike_training';

const KIND_PHRASES = {
  unreadable: ['file that could not be read', 'files that could not be read'],
  unmatched: ['file that the table does not name', 'files that the table does not name'],
  missing: ['row with no photograph', 'rows with no photograph'],
  duplicate: ['duplicate', 'duplicates'],
} as const;

const omissionSchema = z.object({
  kind: z.enum(['unreadable', 'unmatched', 'missing', 'duplicate']),
  name: z.string(),
  /** In the table's file. */
  row: z.int().optional(),
  reason: z.string(),
});
export type Omission = z.infer<typeof omissionSchema>;

/** Every file and row that was left out. */
export const omissionsPart = definePart('omissions', z.array(omissionSchema));

const fileHashSchema = z.object({ name: z.string(), size: z.int(), sha256: z.string() });
export type FileHash = z.infer<typeof fileHashSchema>;

/** The table, if one was read, and the photograph of each row. Items saved by release 0.1.0 have none. */
export const fileHashesPart = definePart('file-hashes', z.array(fileHashSchema));

const NAMED_IN_NOTICE = 5;

export function omissionNotices(omissions: Omission[]): string[] {
  return [...Map.groupBy(omissions, ({ kind }) => kind)].map(([kind, listed]) => {
    const names = listed.slice(0, NAMED_IN_NOTICE).map(({ name, row }) => name || `row ${row}`);
    const [singular, plural] = KIND_PHRASES[kind];
    const more = listed.length > NAMED_IN_NOTICE ? ' and others' : '';
    return `Left out: ${countOf(listed.length, singular, plural)} (${names.join(', ')}${more}).`;
  });
}

export function omissionPanels(omissions: Omission[], most = Infinity): TablePanel[] {
  if (omissions.length === 0) return [];
  return [
    {
      type: 'table',
      title: omissions.length > most ? `Left out: the first ${most} of ${omissions.length}` : 'Left out',
      wide: true,
      columns: [{ title: 'Name' }, { title: 'Row', decimals: 0 }, { title: 'Kind' }, { title: 'Why' }],
      rows: omissions.slice(0, most).map(({ name, row, kind, reason }) => [name, row ?? null, kind, reason]),
    },
  ];
}

export function imagesOf(table: Table): ImageColumn {
  const images = table.columns.find((column) => column.kind === 'image');
  if (!images) throw new LodecastError('bad-settings', 'These data hold no photographs. Choose a photo set.');
  return images;
}

export function fileNamesOf(table: Table): string[] {
  const files = asText(requireColumn(table, FILE_COLUMN));
  return Array.from(files.codes, (_, row) => String(cellAt(files, row)));
}
