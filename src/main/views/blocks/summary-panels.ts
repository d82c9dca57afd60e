import { MEAN_TOLERANCE, type Means } from '@engine/blocks/checks';
import type { Grid } from '@engine/blocks/grid';
import type { BlockColumn } from '@engine/blocks/layout';
import { describeSize } from '@engine/blocks/suggest';
import { formatNumber, formatShare } from '@shared/number-format';
import type { Cell, FactsPanel, TablePanel } from '@shared/panels';
import { departures, isFlagged } from '../../operations/blocks/checking';
import type { Checked } from '../../operations/blocks/parts';

export function gridFacts({ origin, size, count, rotation }: Grid, unit?: string): FactsPanel['facts'] {
  return [
    { label: 'Block size', value: describeSize(size, unit) },
    { label: 'Block counts', value: count.map((cells) => formatNumber(cells)).join(' × ') },
    { label: 'Origin (lowest corner)', value: origin.map((value) => Number(value.toFixed(3))).join(', ') },
    ...(rotation === 0 ? [] : [{ label: 'Rotation', value: `${rotation}° clockwise` }]),
  ];
}

export const signedShare = (share: number): string => `${share >= 0.0005 ? '+' : ''}${formatShare(share)}`;

export function meansTable({ title, unit }: BlockColumn, checked: Checked, domainNames: string[]): TablePanel {
  const rowOf = (name: string, means: Means): Cell[] => {
    const { declustered, nearest } = departures(means);
    const verdict = means.blockCount === 0 ? null : isFlagged(means, checked) ? 'flagged' : 'agrees';
    return [
      name,
      means.blockCount,
      means.sampleCount,
      means.blocks,
      means.declustered,
      signedShare(declustered),
      means.nearest,
      signedShare(nearest),
      verdict,
    ];
  };
  const tolerance = formatShare(MEAN_TOLERANCE, 0);
  const domains = domainNames.length > 1 ? domainNames.map((name, domain) => rowOf(name, checked.domains[domain])) : [];
  return {
    type: 'table',
    title: `Global mean of ${title}`,
    note: checked.isSameGround
      ? `Blocks are weighted by volume, and samples by the blocks around them. A difference past ${tolerance} is flagged.`
      : `A difference from nearest neighbour past ${tolerance} is flagged. These declustered samples stand for the drilled ground alone: estimate again to compare them with the blocks.`,
    wide: true,
    columns: [
      { title: 'Domain' },
      { title: 'Blocks', decimals: 0 },
      { title: 'Samples', decimals: 0 },
      { title: 'Block mean', unit },
      { title: 'Declustered', unit },
      { title: 'Difference' },
      { title: 'Nearest neighbour', unit },
      { title: 'Difference' },
      { title: 'Check' },
    ],
    rows: [...domains, rowOf(domainNames.length === 1 ? domainNames[0] : 'All', checked.overall)],
  };
}
