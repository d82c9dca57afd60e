import type { Balance, Composited } from '@engine/drillholes/composite';
import { momentsOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import type { Facts } from '@shared/facts';
import { countOf, formatNumber, formatShare } from '@shared/number-format';
import { requireNumbers } from '@shared/table';
import { UNASSAYED_LIMIT } from '../blocks/open-questions';

const MOST_GRADES_NAMED = 4;

/** All that compositing did which could move a mean, with one notice for each kind however many grades there are. */
export function compositeNotices(
  { table, balance, unanalysed, assumedDensity }: Composited,
  coreLength: number,
  unsampled: Facts['unsampled'],
): string[] {
  function notice(opening: string, entryOf: (grade: Balance) => string | false, closing = ''): string[] {
    const entries = balance.flatMap((grade) => entryOf(grade) || []);
    const more = entries.length > MOST_GRADES_NAMED ? [`and ${entries.length - MOST_GRADES_NAMED} more`] : [];
    return entries.length > 0
      ? [`${opening}: ${[...entries.slice(0, MOST_GRADES_NAMED), ...more].join('; ')}.${closing}`]
      : [];
  }
  const lengths = lengthsOf(table);
  return [
    ...notice('Core without an assay is left out', ({ grade, assayed }) => {
      const [share, mean] = [
        1 - assayed.length / (coreLength - unanalysed.get(grade)!.length),
        assayed.metal / assayed.weight,
      ];
      const means = `mean ${formatNumber(mean)}, or ${formatNumber(mean * (1 - share))} with that core at zero`;
      return unsampled === undefined && share > UNASSAYED_LIMIT && `${formatShare(share)} for ${grade} (${means})`;
    }),
    ...notice(
      `Core without an assay counts as ${unsampled}`,
      ({ grade, filled }) => filled.length > 0 && `${formatShare(filled.length / coreLength)} for ${grade}`,
    ),
    ...notice('Holes that were never analysed for a grade stay without it', ({ grade }) => {
      const { holes } = unanalysed.get(grade)!;
      return holes > 0 && `${countOf(holes, 'hole')} for ${grade}`;
    }),
    ...notice(
      'Some metal is in core that was dropped, as the balance lists',
      ({ grade, assayed, filled, composited }) => {
        const lost = 1 - composited.metal / (assayed.metal + filled.metal);
        return lost > 0.0005 && `${formatShare(lost)} of ${grade}`;
      },
    ),
    ...notice(
      'Short composites move the unweighted mean',
      ({ grade }) => {
        const { values } = requireNumbers(table, grade);
        const shift = momentsOf(values).mean / momentsOf(values, lengths).mean - 1;
        return Math.abs(shift) > 0.05 && `${grade} by ${formatShare(shift)}`;
      },
      ' Choose a shorter length, or drop the residuals.',
    ),
    ...(assumedDensity?.length
      ? [
          `${formatShare(assumedDensity.length / coreLength)} of the core has no density, and takes the mean of ${formatNumber(assumedDensity.density)}.`,
        ]
      : []),
  ];
}
