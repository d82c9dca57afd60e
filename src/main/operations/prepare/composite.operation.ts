import { z } from 'zod';
import { composite } from '@engine/drillholes/composite';
import { corePart } from '@engine/drillholes/core';
import { RESIDUAL_RULES } from '@engine/drillholes/cutting';
import { overlay } from '@engine/drillholes/overlay';
import { quantilesOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import { rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { field } from '@shared/forms';
import { tablePart } from '@shared/items';
import { countOf, formatNumber } from '@shared/number-format';
import { categoryColumns, holeColumn, numbersByRole, takeRows, type Table } from '@shared/table';
import type { ProjectReader } from '../../project/reader';
import { balancePanel, lengthHistogram } from '../../views/study/preparation-panels';
import { readSubject } from '../../views/study/subject';
import { defineOperation } from '../operation';
import { compositeNotices, unassayedQuestion } from './composite-notices';
import { domainPanels } from './domain-advice';
import { readDrilling, type Drilling } from './drilling';
import { balancePart } from './parts';
import { columnChoices, nameField, UNSAMPLED_CHOICES } from './source';

const share = z.number().min(0).max(1);

const settings = z.object({
  length: field(z.number().positive(), {
    title: 'Length',
    help: 'The length of a composite. A multiple of the usual sample length splits the fewest samples.',
    unit: 'length',
  }),
  by: field(z.string().optional(), {
    title: 'Domains',
    help: 'A logged category, such as the rock type, whose contacts no composite crosses.',
    empty: 'whole holes',
  }),
  unsampled: field(z.union([z.literal('missing'), z.number().nonnegative()]).optional(), {
    title: 'Unassayed core',
    help: 'Leave it out (missing), or count it at this grade, from collar to end of hole.',
    empty: "the project's rule",
  }),
  weighting: field(z.enum(['length', 'density']).default('length'), {
    title: 'Weighting',
    help: 'Weight grades by length, or by length and density.',
    advanced: true,
  }),
  minCoverage: field(share.default(0.5), {
    title: 'Minimum coverage',
    help: 'The share of a composite that must be assayed for it to get a grade.',
    advanced: true,
  }),
  residual: field(z.enum(RESIDUAL_RULES).default('merge'), {
    title: 'Residuals',
    help: 'A short end is merged with the composite above, spread over all those of its run, kept, or dropped.',
    advanced: true,
  }),
  minResidual: field(share.default(0.5), {
    title: 'Shortest end',
    help: 'An end shorter than this share of the length is a residual.',
    advanced: true,
  }),
  maxGap: field(z.number().nonnegative().optional(), {
    title: 'Longest gap',
    help: 'Compositing starts afresh below a longer stretch without assays.',
    unit: 'length',
    empty: 'a tenth of the length',
    advanced: true,
  }),
  as: nameField,
});
type Values = z.infer<typeof settings>;

async function readAssayed(project: ProjectReader): Promise<Drilling> {
  const drilling = await readDrilling(project);
  if (drilling.intervals.length > 0) return drilling;
  throw new LodecastError('not-found', 'The project has collars but no assays. Import the assay file.');
}

/** One row can stand for all the unassayed core of a hole, and is no sample. */
function assayedRows(table: Table): Table {
  const grades = table.columns.flatMap((column) =>
    column.kind === 'number' && column.role === 'grade' ? [column.values] : [],
  );
  const rows = rowsWhere(table.rowCount, (row) => grades.some((values) => !Number.isNaN(values[row])));
  return rows.length > 0 ? takeRows(table, rows) : table;
}

/** Past this many composites fitting takes minutes, and longer ones lose little at the size of a block. */
const PLENTY = { composites: 20_000, samplesInEach: 4 };

/**
 * Twice the commonest sample length, or the next multiple of it that splits under a tenth of the samples. Where that
 * would make plenty of composites, up to four times.
 */
function suggestLength(assays: Table, countsUnassayed: boolean): number {
  const lengths = lengthsOf(assays)!.map((length) => Math.round(length * 100) / 100);
  const counts = new Map<number, number>();
  for (const length of lengths) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [usual] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [1, 0]);
  const covering = Math.ceil(quantilesOf(lengths, [0.9])[0] / usual - 0.05);
  const grades = countsUnassayed ? undefined : numbersByRole(assays, 'grade')?.values;
  const core = lengths.reduce((sum, length, row) => (Number.isNaN(grades?.[row]) ? sum : sum + length), 0);
  const thinning = Math.min(PLENTY.samplesInEach, Math.ceil(core / usual / PLENTY.composites));
  return Number((usual * Math.max(2, covering, thinning)).toPrecision(3)) || 1;
}

export default defineOperation<Values>({
  name: 'composite',
  title: 'Composite',
  help: 'Average the assays over equal lengths down each hole, with every grade and logged category.',
  settings,
  offeredOn: (item) => (item.kind === 'drillholes' ? 10 : undefined),

  async suggest(given, project) {
    const countsUnassayed = typeof (given.unsampled ?? project.facts.unsampled) === 'number';
    const length = given.length ?? suggestLength((await readAssayed(project)).intervals[0].table, countsUnassayed);
    return { length, as: project.freeName('composites') };
  },

  async advise({ length, by, unsampled }, project) {
    const { intervals, traces } = await readAssayed(project);
    // With no holes to lay out, this only names the columns.
    const columns = overlay(intervals, new Map(), Infinity);
    const isUndecided = (unsampled ?? project.facts.unsampled) === undefined;
    return {
      choices: { by: columnChoices(categoryColumns(columns)), unsampled: UNSAMPLED_CHOICES },
      hidden: numbersByRole(columns, 'density') ? [] : ['weighting'],
      preview: [
        ...(isUndecided ? unassayedQuestion(overlay(intervals, traces, Infinity)) : []),
        ...domainPanels(await readSubject(project, project.item(intervals[0].name)), by),
        lengthHistogram('Sample lengths', assayedRows(intervals[0].table), project.facts.lengthUnit, length),
      ],
    };
  },

  async run(values, context) {
    const { project } = context;
    const { intervals, traces } = await readAssayed(project);
    const core = overlay(intervals, traces, values.length);
    const grades = core.columns.filter((column) => column.kind === 'number').filter(({ role }) => role === 'grade');
    if (grades.length === 0)
      throw new LodecastError('bad-data', 'No interval table holds a grade. Import the assay file.');
    context.progress(0.5, 'Compositing');

    const hasUnassayed = grades.some((grade) => grade.values.some(Number.isNaN));
    const unsampled = values.unsampled ?? (hasUnassayed ? project.relyOn('unsampled') : undefined);
    const maxGap = values.maxGap ?? values.length / 10;
    const result = composite(core, traces, { ...values, maxGap, unsampled: unsampled ?? 'missing' });
    const { table, balance } = result;
    if (table.rowCount === 0) {
      throw new LodecastError(
        'bad-data',
        'No composite has enough assayed core. Choose a shorter length or a lower minimum coverage, or keep the residuals.',
      );
    }

    const coreLength = lengthsOf(core)!.reduce((sum, length) => sum + length, 0);
    const balances = { weighting: values.weighting, grades: balance };
    const length = `${formatNumber(values.length)} ${project.captionUnit() ?? ''}`.trim();
    const holes = new Set(holeColumn(table)!.codes).size;
    return {
      drafts: [
        {
          name: values.as,
          kind: 'composites',
          caption: `${countOf(table.rowCount, 'composite')} of ${length}${values.by ? ` within ${values.by}` : ''}`,
          summary: { rows: table.rowCount, holes, length: values.length, unsampled: unsampled ?? null, balance },
          notices: compositeNotices(result, coreLength, unsampled),
          parts: [tablePart.of(table), corePart.of(core), balancePart.of(balances)],
        },
      ],
      panels: [balancePanel(balances, table, project.facts.lengthUnit)],
    };
  },
});
