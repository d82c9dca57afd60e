import { coverageOf } from '@engine/drillholes/core';
import { overlay } from '@engine/drillholes/overlay';
import { momentsOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import type { Facts } from '@shared/facts';
import { formatNumber, withUnit } from '@shared/number-format';
import type { Cell, FactsPanel, Panel } from '@shared/panels';
import { numbersByRole, type NumberColumn, type Table } from '@shared/table';
import type { ProjectReader } from '../../project/reader';
import { describeUnassayed, UNASSAYED_LIMIT } from '../blocks/open-questions';
import { readSubjects } from '../blocks/statement';
import { readDrilling } from '../prepare/drilling';

const MOST_GRADES = 12;

/** What is confirmed and what is still open. */
export function factsPanel({ lengthUnit, gradeUnits, density, unsampled }: Facts, columns: NumberColumn[]): FactsPanel {
  const entry = (label: string, value?: Cell, unit?: string): FactsPanel['facts'][number] =>
    value === undefined ? { label, value: 'open', tone: 'warning' } : { label, value, unit };
  const stated = new Map(gradeUnits?.map(({ column, unit }) => [column.toLowerCase(), unit]));
  const grades = columns.filter(({ name, role }) => role === 'grade' || stated.has(name.toLowerCase()));
  return {
    type: 'facts',
    title: 'Confirmed so far',
    facts: [
      entry('Length unit', lengthUnit),
      ...grades
        .slice(0, MOST_GRADES)
        .map(({ name, unit }) => entry(`Unit of ${name}`, stated.get(name.toLowerCase()) ?? unit)),
      entry('Density', density, 't/m³'),
      ...(unsampled === undefined ? [] : [entry('Unassayed core', unsampled === 'missing' ? 'left out' : unsampled)]),
    ],
  };
}

function unassayedPanels(core: Table): Panel[] {
  const rows = core.columns.flatMap(({ name, role, unit }): Cell[][] => {
    const coverage = role === 'grade' ? coverageOf(core, name) : undefined;
    if (!coverage || coverage.unassayedShare <= UNASSAYED_LIMIT) return [];
    return [[withUnit(name, unit), 100 * coverage.unassayedShare, coverage.meanOfAssayed, coverage.meanWithZeros]];
  });
  const columns = [
    { title: 'Grade' },
    { title: 'Unassayed', unit: '%', decimals: 0 },
    { title: 'Mean, left out' },
    { title: 'Mean, at zero' },
  ];
  const note = 'Core is often left unassayed because it looks barren; leaving it out then overstates the grade.';
  return rows.length > 0 ? [{ type: 'table', title: 'Unassayed core, in all the drilling', note, columns, rows }] : [];
}

/** Past this difference between ore and all the core, one density would misstate the ore's tonnes. */
const DENSITY_CONTRAST = 0.05;

function densityPanels(core: Table): Panel[] {
  const [measured, grade, lengths] = [numbersByRole(core, 'density'), numbersByRole(core, 'grade'), lengthsOf(core)!];
  const { count, mean, min, max } = momentsOf(measured?.values ?? [], lengths);
  if (!measured || count === 0) return [];
  const text = `The measured densities average ${formatNumber(mean, 2)} t/m³ by length, from ${formatNumber(min, 2)} to ${formatNumber(max, 2)}.`;
  const ofOre = momentsOf(
    measured.values,
    lengths.map((length, row) => length * (grade?.values[row] ?? 0)),
  ).mean;
  if (Math.abs(ofOre / mean - 1) > DENSITY_CONTRAST) {
    const warning =
      `Weighted by ${grade?.name} they average ${formatNumber(ofOre, 2)}, so one density misstates the ore's tonnes. ` +
      'Give each block its own: see Measured density, on the form that estimates blocks.';
    return [{ type: 'notice', tone: 'warning', text: `${text} ${warning}` }];
  }
  const density = Number(mean.toFixed(2));
  return [
    {
      type: 'notice',
      tone: 'info',
      text: `${text} The form that estimates blocks can also give each its own.`,
      actions: [{ label: `Use ${density}`, operation: 'set', settings: { density } }],
    },
  ];
}

/** What the data say that helps to answer: both means under unassayed core, and the measured densities. */
export async function evidencePanels(project: ProjectReader): Promise<Panel[]> {
  if (!project.ofKind('drillholes').some(({ summary }) => summary.table === 'collars')) return [];
  const blocks = project.ofKind('blocks').at(-1);
  const inVolume = (blocks ? await readSubjects(project, blocks) : []).flatMap(
    ({ column, checked: { unassayed } }): Panel[] =>
      unassayed && unassayed.share > UNASSAYED_LIMIT
        ? [{ type: 'notice', tone: 'warning', text: `${describeUnassayed(column, unassayed)}.` }]
        : [],
  );
  const { intervals, traces } = await readDrilling(project);
  const core = overlay(intervals, traces, Infinity);
  return [...inVolume, ...unassayedPanels(core), ...densityPanels(core)];
}
