import { LodecastError } from '@shared/errors';
import { countOf } from '@shared/number-format';
import type { TextColumn } from '@shared/table';
import type { DipDown } from '../recognition/choices';
import { columnMeaning, type Sheet } from '../recognition/sheet';

/** With a larger share of the holes on the other sign, the majority proves nothing: it may be an underground fan. */
const MOST_DISSENT = 0.2;

const ask = (cause: string, options = 'negative or --dip-down positive'): LodecastError =>
  new LodecastError('needs-confirmation', `${cause} Set “Dips that point down”, or give --dip-down ${options}.`);

function voteOn(sheet: Sheet, dips: Float64Array): { down?: DipDown; evidence: string } {
  const holes = columnMeaning(sheet, 'hole')!.column as TextColumn;
  const sums = new Float64Array(holes.levels.length);
  const possible = dips.filter((dip, row) => {
    const counts = Math.abs(dip) <= 90 && holes.codes[row] >= 0;
    if (counts) sums[holes.codes[row]] += Math.sign(dip);
    return counts;
  });
  const [positive, negative] = [sums.filter((sum) => sum > 0).length, sums.filter((sum) => sum < 0).length];
  const evidence = `${countOf(negative, 'hole has', 'holes have')} negative dips and ${positive} positive`;
  const { header } = columnMeaning(sheet, 'dip')!;
  const nearZero = possible.filter((dip) => dip >= 0 && dip < 40).length;
  if (header.stem.startsWith('inc') && negative === 0 && 2 * nearZero > possible.length) {
    throw ask(
      `${sheet.label}: ${header.name} is mostly small, and may be measured from the vertical.`,
      'zero if 0 is straight down, else positive',
    );
  }
  if (positive + negative === 0) return { evidence };
  if (Math.min(positive, negative) > MOST_DISSENT * (positive + negative)) throw ask(`In ${sheet.label}, ${evidence}.`);
  return { down: positive > negative ? 'positive' : 'negative', evidence };
}

/** Makes the dips of one table's sheets negative downward. */
export function convertDips(sheets: Sheet[]): void {
  const conventions = new Map<Sheet, DipDown>();
  for (const sheet of sheets) {
    const column = columnMeaning(sheet, 'dip')?.column;
    if (column?.kind !== 'number' || column.values.every(Number.isNaN)) continue;
    const stated = sheet.choices.dipDown;
    const vote = stated ? { down: stated, evidence: 'You stated the convention' } : voteOn(sheet, column.values);
    const down = vote.down ?? 'negative';
    // A small file of holes that go up would otherwise outvote itself.
    const [other, otherDown] = [...conventions].find(([, earlier]) => earlier !== down) ?? [];
    if (other && vote.down && !stated) {
      throw ask(`In ${other.label} ${otherDown} is down, but in ${sheet.label} ${vote.evidence}. Import it by itself.`);
    }
    if (vote.down) conventions.set(sheet, down);
    if (down !== 'negative') column.values = column.values.map((dip) => (down === 'zero' ? dip - 90 : 0 - dip));
    const done = `${down[0].toUpperCase()}${down.slice(1)} is down`;
    sheet.ledger.noteSheet('dip-sign', { column: column.name, problem: vote.evidence, done });
  }
}

/**
 * A flat table keeps its dips as written, so that a model trained on it reads other such files alike. Unless they are
 * negative downward, the column gives up its role, and nothing is drawn along them.
 */
export function disownForeignDips(sheet: Sheet): void {
  const [hole, from, elevation, dip] = (['hole', 'from', 'z', 'dip'] as const).map(
    (meaning) => columnMeaning(sheet, meaning)?.column,
  );
  if (dip?.kind !== 'number') return;
  let agreement = 0;
  if (hole?.kind === 'text' && from?.kind === 'number' && elevation?.kind === 'number') {
    for (let row = 1; row < dip.values.length; row++) {
      const rise = (elevation.values[row] - elevation.values[row - 1]) * (from.values[row] - from.values[row - 1]);
      if (hole.codes[row] === hole.codes[row - 1]) agreement += Math.sign(rise * dip.values[row]) || 0;
    }
  }
  const stated = sheet.choices.dipDown;
  if (stated ? stated === 'negative' : agreement >= 0) return;
  dip.role = undefined;
  sheet.ledger.noteSheet('dip-sign', {
    column: dip.name,
    problem: stated ? `You stated that ${stated} is down` : 'The elevations show that positive is down',
    done: 'Kept as written, and not used for drawing',
  });
}
