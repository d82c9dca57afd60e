import { domainsOf } from '@engine/statistics/domains';
import { momentsOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import { gather } from '@shared/arrays';
import { formatShare } from '@shared/number-format';
import type { Panel } from '@shared/panels';
import { categoryColumns, type Table, type TextColumn } from '@shared/table';
import { boxPlot, suitsLogScale } from '../../views/study/distribution-charts';
import { valuedColumns } from '../../views/study/subject';

/** A category explains much merely by having many values, so one with more is weighed only where there is no other. */
const MOST_DOMAINS = [12, 50];
/** Below this share of the variance, keeping to a category's contacts is not worth the short composites. */
const LEAST_EXPLAINED = 0.05;

function candidatesIn(assays: Table, chosen?: string): TextColumn[] {
  const categories = categoryColumns(assays);
  if (chosen) return categories.filter(({ name }) => name === chosen);
  const lists = MOST_DOMAINS.map((most) =>
    categories.filter(({ levels }) => levels.length > 1 && levels.length <= most),
  );
  return lists.find(({ length }) => length > 0) ?? [];
}

/** How well the chosen category, or else the best one, separates the first grade. */
export function domainPanels(assays: Table, chosen?: string): Panel[] {
  const grade = valuedColumns(assays).at(0);
  if (!grade) return [];
  const lengths = lengthsOf(assays)!;
  const overall = momentsOf(grade.values, lengths);
  const [best] = candidatesIn(assays, chosen)
    .map((column) => {
      const domains = domainsOf(assays.rowCount, column).filter(([, rows]) =>
        rows.some((row) => !Number.isNaN(grade.values[row])),
      );
      const moments = domains.map(([, rows]) => momentsOf(gather(grade.values, rows), gather(lengths, rows)));
      const within = moments.reduce((sum, { variance, totalWeight }) => sum + variance * totalWeight, 0);
      return { name: column.name, domains, explained: 1 - within / (overall.variance * overall.totalWeight) };
    })
    .sort((first, second) => second.explained - first.explained);
  if (!best || Number.isNaN(best.explained)) return [];
  const { name, domains, explained } = best;
  const isWeak = !chosen && explained < LEAST_EXPLAINED;
  const share = `${formatShare(explained, 0)} of the variance of ${grade.name}`;
  return [
    {
      type: 'notice',
      tone: 'info',
      text: isWeak
        ? `No logged category separates the grades, so whole holes will do. The best, ${name}, explains ${share}.`
        : `${name} explains ${share}.`,
      actions:
        chosen || isWeak
          ? undefined
          : [{ label: `Composite within ${name}`, operation: 'composite', settings: { by: name } }],
    },
    { ...boxPlot(grade, name, domains, lengths, suitsLogScale(grade.values)), wide: false },
  ];
}
