import { gather, rowsWhere } from '@shared/arrays';
import type { Choice } from '@shared/forms';
import type { Layer } from '@shared/chart';
import { countOf } from '@shared/number-format';
import type { ChartPanel } from '@shared/panels';
import { holeColumn, numbersByRole, type NumberColumn, type Table } from '@shared/table';
import type { Parameters } from '../view';

export interface Profile {
  measured: NumberColumn;
  /** Held-out estimates; the first decides which rows can be shown. */
  lines: { name: string; values: Float64Array }[];
  interval?: { lower: Float64Array; upper: Float64Array };
}

/** More samples than this, side by side, cannot be told apart. */
const MOST_IN_A_ROW = 150;

/** The held-out rows of one hole, by default the one with the most samples that are not zero; or all of them, where there are few or no holes. */
function chooseRows(
  table: Table,
  { lines, measured }: Profile,
  parameters: Parameters,
): { rows: Int32Array; hole?: string } {
  const scored = rowsWhere(table.rowCount, (row) => !Number.isNaN(lines[0].values[row]));
  const holes = holeColumn(table);
  const counts = new Map<number, number>();
  for (const row of scored)
    if (holes && holes.codes[row] >= 0) counts.set(holes.codes[row], (counts.get(holes.codes[row]) ?? 0) + 1);
  if (!holes || 3 * counts.size > scored.length || counts.size === 0) return { rows: scored.slice(0, MOST_IN_A_ROW) };
  const choices = [...counts].map(([code, count]): Choice => ({
    value: holes.levels[code],
    label: holes.levels[code],
    help: countOf(count, 'sample'),
  }));
  const graded = Map.groupBy(
    scored.filter((row) => holes.codes[row] >= 0 && measured.values[row] !== 0),
    (row) => holes.codes[row],
  );
  const [fullest] = [...graded].reduce((best, entry) => (entry[1].length > best[1].length ? entry : best), [-1, []]);
  const hole = parameters.choice('hole', 'Profile down', choices, holes.levels[fullest]);
  return { hole, rows: scored.filter((row) => holes.levels[holes.codes[row]] === hole) };
}

/** Measured and estimated down a held-out hole, or sample by sample. */
export function profileChart(table: Table, profile: Profile, parameters: Parameters): ChartPanel {
  const { rows, hole } = chooseRows(table, profile, parameters);
  const [from, to] = [numbersByRole(table, 'from'), numbersByRole(table, 'to')];
  const byDepth = hole !== undefined && from && to;
  if (byDepth) rows.sort((first, second) => from.values[first] - from.values[second]);
  const x = Float64Array.from(rows, (row, place) => (byDepth ? (from.values[row] + to.values[row]) / 2 : place + 1));
  const { measured, lines, interval } = profile;
  const band: Layer[] = interval
    ? [
        {
          type: 'band',
          name: '90% interval',
          x,
          low: gather(interval.lower, rows),
          high: gather(interval.upper, rows),
          colour: 0,
        },
      ]
    : [];
  return {
    type: 'chart',
    title: hole === undefined ? 'Held-out samples, one by one' : `${byDepth ? 'Down' : 'Along'} ${hole}, held out`,
    note: hole === undefined && rows.length === MOST_IN_A_ROW ? `The first ${MOST_IN_A_ROW} are drawn.` : undefined,
    wide: true,
    chart: {
      x: byDepth ? { title: 'Depth', unit: from.unit } : { title: 'Sample' },
      y: { title: measured.name, unit: measured.unit },
      layers: [
        ...band,
        { type: 'line', name: 'Measured', x, y: gather(measured.values, rows), markers: true, colour: 'muted' },
        ...lines.map(({ name, values }, colour): Layer => ({ type: 'line', name, x, y: gather(values, rows), colour })),
      ],
    },
  };
}
