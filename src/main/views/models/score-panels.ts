import { isBeyondNoise, type Margin } from '@engine/validation/margin';
import type { Metrics } from '@engine/validation/metrics';
import { formatShare } from '@shared/number-format';
import type { Cell, NoticePanel, Panel, TablePanel } from '@shared/panels';
import type { Scores, TargetScores } from '../../operations/models/parts';

export function metricColumns(unit?: string): TablePanel['columns'] {
  return [
    { title: 'RMSE', unit },
    { title: 'MAE', unit },
    { title: 'MSE', unit: unit && `${unit}²` },
    { title: 'SD', unit },
    { title: 'R', decimals: 3 },
    { title: 'R²', decimals: 3 },
    { title: 'VAF', decimals: 3 },
    { title: 'Bias', unit: '% of mean', decimals: 1 },
  ];
}

export const metricCells = ({ rmse, mae, mse, sd, r, r2, vaf, bias }: Metrics): Cell[] => [
  // What is left where a method honours its samples exactly is rounding, and no error.
  ...[rmse, mae, mse, sd].map((error) => (r2 === 1 ? 0 : error)),
  r,
  r2,
  vaf,
  100 * bias,
];

/** "4.1% lower than kriging's, which is more than noise (…)". */
export function marginPhrase(margin: Margin, rival: string, noun: string): string {
  const size = `${formatShare(Math.abs(margin.gain))} ${margin.gain >= 0 ? 'lower' : 'higher'} than that of ${rival}`;
  if (Number.isNaN(margin.low)) return `${size}; too few ${noun}s were held out to tell that from noise`;
  const interval = `95% interval of the gain ${formatShare(margin.low)} to ${formatShare(margin.high)}, resampling ${noun}s`;
  return `${size}, which is ${isBeyondNoise(margin) ? 'more than' : 'within'} noise (${interval})`;
}

function verdict(
  { noun, loggedInputs }: Scores,
  { test, testAsEstimated, marginOverKriging: margin }: TargetScores,
): NoticePanel[] {
  if (!test)
    return [
      {
        type: 'notice',
        tone: 'warning',
        text: 'This model was not validated. A score on its own training rows says little.',
      },
    ];
  const notices: NoticePanel[] = [];
  if (margin) {
    const basis = testAsEstimated ? ' with geology estimated' : loggedInputs.length > 0 ? ' as logged' : '';
    const tone = !isBeyondNoise(margin) ? 'info' : margin.gain > 0 ? 'good' : 'warning';
    notices.push({ type: 'notice', tone, text: `Held-out RMSE${basis} is ${marginPhrase(margin, 'kriging', noun)}.` });
  }
  if (!((testAsEstimated ?? test).r2 > 0)) {
    notices.push({
      type: 'notice',
      tone: 'warning',
      text: `On held-out ${noun}s this model does no better than their mean.`,
    });
  }
  return notices;
}

/** One target's scores, and what they say. */
export function scorePanels(scores: Scores, target: TargetScores, unit?: string): Panel[] {
  const logged = scores.loggedInputs.length > 0;
  const lines: [string, Metrics | undefined][] = [
    [logged ? 'Held out, as logged' : 'Held out', target.test],
    ['Held out, as estimated', target.testAsEstimated],
    ['Kriging, same folds', target.kriging],
    ['Check rows', target.check],
    ['Training rows', target.train],
  ];
  const notes = [
    `Validation: ${scores.scheme}.`,
    logged &&
      `"As logged" uses ${scores.loggedInputs.join(', ')} from the held-out samples, which a block does not have.`,
    target.testAsEstimated && '"As estimated" estimates them inside each fold, as a block model must.',
    target.coverage !== undefined &&
      `${formatShare(target.coverage)} of held-out samples lie inside their 90% interval.`,
  ];
  return [
    ...verdict(scores, target),
    {
      type: 'table',
      title: `Scores for ${target.target}`,
      wide: true,
      columns: [{ title: 'Scored on' }, { title: 'Rows', decimals: 0 }, ...metricColumns(unit)],
      rows: lines.flatMap(([label, metrics]) => (metrics ? [[label, metrics.count, ...metricCells(metrics)]] : [])),
      note: notes.filter(Boolean).join(' '),
    },
  ];
}
