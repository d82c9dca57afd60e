import type { Balance, Composited } from '@engine/drillholes/composite';
import { coverageOf } from '@engine/drillholes/core';
import { momentsOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import type { Facts } from '@shared/facts';
import { countOf, formatNumber, formatShare } from '@shared/number-format';
import type { NoticePanel } from '@shared/panels';
import { numbersByRole, requireNumbers, type Table } from '@shared/table';
import { UNASSAYED_LIMIT } from '../blocks/open-questions';

const MOST_GRADES_NAMED = 4;

/** Asked before compositing, because an answer that comes with the tonnes means fitting every model again. */
export function unassayedQuestion(core: Table): NoticePanel[] {
  const grade = numbersByRole(core, 'grade');
  if (!grade) return [];
  const { unassayedShare, meanOfAssayed, meanWithZeros } = coverageOf(core, grade.name);
  if (!(unassayedShare > UNASSAYED_LIMIT)) return [];
  const text =
    `${formatShare(unassayedShare, 0)} of the core has no ${grade.name} assay. The mean is ${formatNumber(meanOfAssayed)} ` +
    `without it, and ${formatNumber(meanWithZeros)} with it at zero. Choose now: a later change means fitting again.`;
  const actions = [
    { label: 'Leave it out', operation: 'composite', settings: { unsampled: 'missing' } },
    { label: 'Count it as zero', operation: 'composite', settings: { unsampled: 0 } },
  ];
  return [{ type: 'notice', tone: 'warning', text, actions }];
}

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
