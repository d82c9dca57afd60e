import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import { attempt, unwrap } from '@shared/errors';
import { field } from '@shared/forms';
import { itemNameSchema, KIND_TITLES, type Item, type ItemKind } from '@shared/items';
import { countOf } from '@shared/number-format';
import { requireExtension } from '../../formats/write-table';
import { assembleReport } from '../../report/assemble';
import { gatherFindings } from '../../report/findings';
import { readLogo } from '../../report/logo';
import { renderPdf } from '../../report/pdf';
import { Scope } from '../../report/scope';
import { leadingModels } from '../../report/summary';
import { defineOperation, type JobContext } from '../operation';

const REPORTED_KINDS = (Object.keys(KIND_TITLES) as ItemKind[]).filter(
  (kind) => kind !== 'source' && kind !== 'report',
);

/** It is the next step after an estimate, and on offer from the first model on. */
const PLACES: Partial<Record<ItemKind, number>> = {
  resources: 10,
  blocks: 30,
  model: 800,
  comparison: 800,
  predictions: 800,
};

/** A photograph is one input, so it has nothing to share out. A read-only project could not keep an explanation. */
function unexplainedModels(scope: Scope): Item[] {
  if (scope.subject === 'photos' || scope.project.readOnly) return [];
  const explained = scope.project.ofKind('explanation').flatMap(({ inputs }) => inputs.map(({ id }) => id));
  return leadingModels(scope).filter(({ id }) => !explained.includes(id));
}

async function explainModels(scope: Scope, context: JobContext): Promise<{ names: string[]; failures: string[] }> {
  const [names, failures]: string[][] = [[], []];
  for (const { name: model } of unexplainedModels(scope)) {
    const as = context.projectNow().freeName(`${model.slice(0, 100)} explained`);
    const made = await attempt(() => context.perform('explain', { model, as }, context.within(0, 0.1, 'Explaining')));
    if ('failure' in made && made.failure.code === 'bad-data')
      failures.push(`"${model}" could not be explained. ${made.failure.message}`);
    else names.push(...unwrap(made).items);
  }
  return { names, failures };
}

export default defineOperation({
  name: 'report',
  title: 'Write a report',
  help: 'Write a PDF of the data, the methods, the held-out scores and the estimate, with an audit trail.',
  settings: z.object({
    out: field(z.string().min(1), { title: 'File', help: 'The PDF to write.', path: 'save', extensions: ['pdf'] }),
    title: field(z.string().trim().min(1).max(120), {
      title: 'Title',
      help: 'It stands on the cover and on every page.',
    }),
    author: field(z.string().trim().max(200).optional(), {
      title: 'Prepared by',
      help: 'A name or a firm, for the cover.',
      empty: 'no name',
    }),
    logo: field(z.string().optional(), {
      title: 'Logo',
      help: 'A PNG or JPEG picture for the cover.',
      path: 'open',
      extensions: ['png', 'jpg', 'jpeg'],
      empty: 'no logo',
    }),
    paper: field(z.enum(['A4', 'Letter']).default('A4'), { title: 'Paper', help: 'The size of the pages.' }),
    explain: field(z.boolean().default(false), {
      title: 'Explain the model',
      help: 'Where the model has no explanation yet, make one, for the chapter on what drives the estimates.',
    }),
    items: field(z.array(z.string()).optional(), {
      title: 'Only these items',
      help: 'Report these and what they were made from.',
      items: REPORTED_KINDS,
      empty: 'the whole project',
      advanced: true,
    }),
    as: field(itemNameSchema.default('report'), {
      title: 'Name',
      help: "What to call the project's record of this report.",
      advanced: true,
    }),
  }),
  offeredOn: ({ kind }) => PLACES[kind],

  suggest: (_given, { path }) => ({ title: basename(path, extname(path)).slice(0, 120) }),

  advise({ items }, project) {
    const scope = new Scope(project, items);
    const rows = scope.items
      .filter(({ kind }) => kind !== 'source')
      .map(({ name, caption, outOfDate }) => [name, caption, outOfDate ? 'Out of date, and marked so' : 'Current']);
    const columns = [{ title: 'Item' }, { title: 'Contents' }, { title: 'State' }];
    return {
      preview: [{ type: 'table', title: 'In the report', wide: true, columns, rows }],
      ...(unexplainedModels(scope).length > 0 ? { opening: { explain: true } } : { hidden: ['explain'] }),
    };
  },

  async run({ out, title, author, logo, paper, explain, items, as }, context) {
    requireExtension(out, ['pdf']);
    const path = await context.output(out);
    const cover = { title, author, paper, logo: logo ? await readLogo(logo) : undefined };
    const explained = explain ? await explainModels(new Scope(context.project, items), context) : undefined;
    const scope = new Scope(context.projectNow(), items?.length ? [...items, ...(explained?.names ?? [])] : []);
    const findings = await gatherFindings(scope, context.within(0.1, 0.5));
    const { bytes, pages } = await renderPdf(await assembleReport(scope, findings, cover), context.within(0.5, 1));
    await writeFile(path, bytes);

    const outOfDate = scope.outOfDate.map(({ name }) => name);
    const notices = [
      ...(outOfDate.length > 0 ? [`Out of date, and marked so in the report: ${outOfDate.join(', ')}.`] : []),
      ...(explained?.failures ?? []),
      ...findings.flatMap(({ failure }) => failure ?? []),
    ];
    const summary = { pages, fileHash: createHash('sha256').update(bytes).digest('hex') };
    const caption = `${basename(out)}, ${countOf(pages, 'page')}`;
    const inputs = scope.items.map(({ name }) => name);
    return {
      drafts: context.project.readOnly ? [] : [{ name: as, kind: 'report', caption, summary, inputs, parts: [] }],
      summary: { ...summary, outOfDate },
      notices,
    };
  },
});
