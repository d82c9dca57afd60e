import { CLASS_CAVEAT } from '@engine/blocks/classification';
import type { Panel, TablePanel } from '@shared/panels';
import type { ResourceRow, Statement } from '../../operations/blocks/parts';
import { curveChart } from './curves';

/** An estimate is no measurement, and its digits should say so. */
export const rounded = (value: number): number | null => (Number.isFinite(value) ? Number(value.toPrecision(3)) : null);

function resourceTable(statement: Statement, title: string, rows: ResourceRow[]): TablePanel {
  const { gradeUnit, metalUnit } = statement;
  const keys = (['domain', 'class'] as const).filter((key) => rows.some((row) => row[key] !== null));
  return {
    type: 'table',
    title,
    note: `Rounded to three figures, so parts may not add up.${keys.includes('class') ? ` ${CLASS_CAVEAT}` : ''}`,
    wide: true,
    columns: [
      { title: 'Cut-off', unit: gradeUnit },
      ...keys.map((key) => ({ title: key === 'domain' ? 'Domain' : 'Class' })),
      { title: 'Tonnes', unit: 't' },
      { title: 'Grade', unit: gradeUnit, figures: 3 },
      { title: 'Metal', unit: metalUnit },
    ],
    rows: rows.map((row) => [
      row.cutoff,
      ...keys.map((key) => row[key] ?? 'All'),
      ...[row.tonnes, row.grade, row.metal].map(rounded),
    ]),
  };
}

/** The totals, then their parts: at one cut-off, or at all. */
export function statementPanels(statement: Statement, cutoff?: number): Panel[] {
  const { rows, target, basis } = statement;
  const totals = rows.filter((row) => row.domain === null && row.class === null);
  const parts = rows.filter((row) => row.tonnes > 0 && row.cutoff === (cutoff ?? row.cutoff));
  const byClass = parts.filter((row) => row.domain === null && row.class !== null);
  const byDomain = parts.filter((row) => row.domain !== null);
  const [cutoffs, amount, grade] = (['cutoff', 'tonnes', 'grade'] as const).map((key) =>
    Float64Array.from(totals, (row) => row[key]),
  );
  const chart = curveChart(
    target,
    statement.gradeUnit,
    { cutoffs, amount, grade },
    { title: 'Tonnes', unit: 't', min: 0 },
  );
  const hasDomains = new Set(rows.map((row) => row.domain)).size > 2;
  return [
    resourceTable(statement, `${target} above cut-off, all estimated blocks`, totals),
    ...(byClass.length > 0 ? [resourceTable(statement, 'By class', byClass)] : []),
    ...(hasDomains ? [resourceTable(statement, 'By domain', byDomain)] : []),
    { type: 'facts', title: 'Basis', facts: basis, wide: true },
    ...(totals.length > 1 ? [{ ...chart, wide: true }] : []),
  ];
}
