import { hasPart, type Item } from '@shared/items';
import { countOf } from '@shared/number-format';
import type { Cell, TablePanel } from '@shared/panels';
import { version } from '../../../package.json';
import { fileHashesPart, omissionsPart } from '../operations/photos/parts';
import { settingRows } from '../views/items/provenance.view';
import type { Block, Chapter } from './document';
import type { Scope } from './scope';

const HASH_DIGITS = 12;
/** A list of photographs or of holes can run to pages. */
const LONGEST_VALUE = 400;
/** About ten pages. */
const MOST_PRINTED_FILES = 500;
const FILE_TITLES = ['File', 'Bytes', 'SHA-256'];

const table = (title: string, titles: string[], rows: Cell[][], note?: string): TablePanel => ({
  type: 'table',
  title,
  columns: titles.map((name) => ({ title: name })),
  rows,
  note,
});

/** Settings as they were used, unrounded. Paths are cut to file names: a report travels, and its author's folders should not. */
export function settingsLine({ settings, reliedOn }: Item): string {
  const { as: _name, ...chosen } = settings;
  return settingRows({ ...withoutFolders(chosen), confirmed: reliedOn })
    .filter(([, value]) => value !== 'null')
    .map(([key, value]) => `${key} = ${value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value}`)
    .join(';  ');
}

function withoutFolders(settings: Item['settings']): Item['settings'] {
  const strip = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(strip);
    return typeof value === 'string' ? value.replace(/^(\/|\\\\|[a-z]:[\\/]|\.\.?[\\/])(.*[\\/])?/i, '') : value;
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, strip(value)]));
}

async function photoFiles(scope: Scope, item: Item): Promise<Block[]> {
  if (!hasPart(item, fileHashesPart)) {
    const text = `"${item.name}" was made before Lodecast kept the hashes of photographs. Make it again from its files to record them.`;
    return hasPart(item, omissionsPart) ? [{ type: 'paragraph', text }] : [];
  }
  const files = await scope.project.read(item, fileHashesPart);
  const rows = files.slice(0, MOST_PRINTED_FILES).map(({ name, size, sha256 }) => [name, size, sha256]);
  const cut = `The first ${rows.length} of ${countOf(files.length, 'file')}. The item's Files tab lists and exports them all.`;
  return [table(`Files read for ${item.name}`, FILE_TITLES, rows, rows.length < files.length ? cut : undefined)];
}

/** A drawing that gave a surface for each of its layers is listed once. */
export function sourceFiles(items: Item[]): Cell[][] {
  const rows = items.flatMap(({ name, kind, summary: { file, sha256, bytes } }) =>
    typeof sha256 === 'string'
      ? [[kind === 'surface' ? String(file) : name, typeof bytes === 'number' ? bytes : null, sha256]]
      : [],
  );
  return [...new Map(rows.map((row) => [row.join(), row])).values()];
}

export async function auditChapter(scope: Scope): Promise<Chapter> {
  const files = sourceFiles(scope.items);
  const steps = scope.items
    .filter(({ kind }) => kind !== 'source')
    .map((item) => {
      const inputs = item.inputs.map(
        ({ id }) => scope.project.items.find((other) => other.id === id)?.name ?? 'a deleted item',
      );
      return [
        item.outOfDate ? `${item.name}\nOUT OF DATE` : item.name,
        [`${item.operation}${inputs.length > 0 ? `, from ${inputs.join(', ')}` : ''}`, settingsLine(item)].join('\n'),
        `${item.madeAt.slice(0, 16).replace('T', ' ')}\nversion ${item.appVersion}`,
        item.revision.slice(0, HASH_DIGITS),
      ];
    });
  const photos = await Promise.all(scope.items.map((item) => photoFiles(scope, item)));
  const { node, electron } = process.versions;
  return {
    title: 'Audit trail',
    appendix: true,
    passages: [
      {
        blocks: [
          {
            type: 'paragraph',
            text: `This report was written by Lodecast ${version} (Electron ${electron}, Node ${node}, ${process.platform} ${process.arch}). The project keeps every setting and seed below, so "lodecast rerun" can make any item again.`,
          },
          ...(files.length > 0 ? [table('Source files', FILE_TITLES, files)] : []),
          table(
            'How each item was made',
            ['Item', 'Operation, settings and seed', 'Made (UTC)', 'Content hash'],
            steps,
            'Settings that were tuned or fitted stand in the chapter on methods.',
          ),
          ...photos.flat(),
        ],
      },
    ],
  };
}
