import { z } from 'zod';
import { anyNumber, rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import {
  asText,
  numberColumn,
  numbersByRole,
  requireColumn,
  tableOf,
  takeRows,
  type NumberColumn,
  type Table,
  type TextColumn,
} from '@shared/table';
import { momentsOf } from '../statistics/summary';
import { unanalysedHoles } from './core';
import { cutRuns, findRuns, membershipOf, type CuttingRules, type Membership } from './cutting';
import { intervalsOf, placeColumns } from './overlay';
import type { Trace } from './trace';

export interface CompositeRules extends CuttingRules {
  /** A category whose contacts no composite crosses. */
  by?: string;
  weighting: 'length' | 'density';
  /** The share of a composite that must be assayed for it to get a grade. */
  minCoverage: number;
  unsampled: 'missing' | number;
}

/** `metal` is Σ weight × grade, where `weight` is the length, or the length times the density. */
const amountSchema = z.object({ length: anyNumber, weight: anyNumber, metal: anyNumber });
export type Amount = z.infer<typeof amountSchema>;

/** For one grade: assayed + filled = composited + residuals + uncovered. */
export const balanceSchema = z.object({
  grade: z.string(),
  assayed: amountSchema,
  /** Unassayed core that was given a value. */
  filled: amountSchema,
  composited: amountSchema,
  residuals: amountSchema,
  /** In composites below the minimum coverage. */
  uncovered: amountSchema,
});
export type Balance = z.infer<typeof balanceSchema>;

export interface Composited {
  table: Table;
  balance: Balance[];
  /** By grade: the holes that were never analysed for it, which `unsampled` does not fill. */
  unanalysed: Map<string, { holes: number; length: number }>;
  /** With density weights, the length of composited core that had no density and took the mean. */
  assumedDensity?: { length: number; density: number };
}

const ROUNDING = 1e-9;
const nothing = (): Amount => ({ length: 0, weight: 0, metal: 0 });

function add(total: Amount, length: number, weight: number, value: number): void {
  total.length += length;
  total.weight += weight;
  total.metal += weight * value;
}

/** For each span, the length and weight of the core that has a value, and its weighted mean. */
function average(
  { starts, pieces, lengths }: Membership,
  values: Float64Array,
  densities?: Float64Array,
): Record<'covered' | 'weights' | 'means', Float64Array> {
  const [covered, weights, means] = [0, 1, 2].map(() => new Float64Array(starts.length - 1));
  for (let span = 0; span < means.length; span++) {
    for (let member = starts[span]; member < starts[span + 1]; member++) {
      const piece = pieces[member];
      if (Number.isNaN(values[piece])) continue;
      const weight = lengths[member] * (densities ? densities[piece] : 1);
      covered[span] += lengths[member];
      weights[span] += weight;
      // A running mean gives back a constant grade exactly.
      means[span] += (weight / weights[span]) * (values[piece] - means[span]);
    }
  }
  return { covered, weights, means };
}

/** The category that fills most of each span; the upper one in a tie. */
function majority({ starts, pieces, lengths }: Membership, column: TextColumn): TextColumn {
  const lengthOf = new Float64Array(column.levels.length);
  const codes = new Int32Array(starts.length - 1).map((_, span) => {
    let [winner, longest] = [-1, 0];
    for (let member = starts[span]; member < starts[span + 1]; member++) {
      const code = column.codes[pieces[member]];
      if (code >= 0) lengthOf[code] += lengths[member];
    }
    for (let member = starts[span]; member < starts[span + 1]; member++) {
      const code = column.codes[pieces[member]];
      if (code < 0) continue;
      if (lengthOf[code] > longest * (1 + ROUNDING)) [winner, longest] = [code, lengthOf[code]];
      lengthOf[code] = 0;
    }
    return winner;
  });
  return { ...column, codes };
}

function densitiesOf(core: Table, lengths: Float64Array): { measured: Float64Array; mean: number } {
  const measured = numbersByRole(core, 'density')?.values.map((density) => (density > 0 ? density : NaN));
  const mean = measured ? momentsOf(measured, lengths).mean : NaN;
  if (measured && mean > 0) return { measured, mean };
  throw new LodecastError('bad-settings', 'No interval table holds densities. Import some, or weight by length.');
}

function domainColumn(core: Table, name: string): TextColumn {
  const column = requireColumn(core, name);
  if (column.kind === 'text' || column.role === undefined) return asText(column);
  throw new LodecastError(
    'bad-settings',
    `"${column.name}" is not a category. Composite within a rock type or a zone.`,
  );
}

/** Composites every column of the core (see `overlay`), and accounts for all the length and metal of each grade. */
export function composite(core: Table, traces: Map<string, Trace>, rules: CompositeRules): Composited {
  const intervals = intervalsOf(core)!;
  const lengths = intervals.to.map((to, piece) => to - intervals.from[piece]);
  const domains = rules.by === undefined ? undefined : domainColumn(core, rules.by);
  const density = rules.weighting === 'density' ? densitiesOf(core, lengths) : undefined;
  const densities = density?.measured.map((measured) => measured || density.mean);
  const fill = rules.unsampled === 'missing' ? NaN : rules.unsampled;
  const grades = core.columns.filter((column) => column.kind === 'number').filter(({ role }) => role === 'grade');
  const unanalysed = unanalysedHoles(core);
  const isUnanalysed = (holes: Set<number>, piece: number): boolean => holes.has(intervals.holes.codes[piece]);

  const isAssayed = (piece: number): boolean =>
    !Number.isNaN(fill) || grades.some(({ values }) => !Number.isNaN(values[piece]));
  const { kept, dropped } = cutRuns(findRuns(intervals, isAssayed, domains?.codes, rules.maxGap), rules);
  const [inKept, inDropped] = [membershipOf(kept, intervals), membershipOf(dropped, intervals)];
  const isCovered = (span: number, covered: number): boolean =>
    covered > 0 && covered >= (rules.minCoverage - ROUNDING) * (kept[span].to - kept[span].from);

  function compositeGrade(grade: NumberColumn): { column: NumberColumn; covered: Float64Array; balance: Balance } {
    const [assayed, filled, composited, residuals, uncovered] = Array.from({ length: 5 }, nothing);
    const skipped = unanalysed.get(grade.name)!;
    const values = grade.values.map((value, piece) =>
      Number.isNaN(value) && !isUnanalysed(skipped, piece) ? fill : value,
    );
    values.forEach((value, piece) => {
      if (Number.isNaN(value)) return;
      const weight = lengths[piece] * (densities ? densities[piece] : 1);
      add(Number.isNaN(grade.values[piece]) ? filled : assayed, lengths[piece], weight, value);
    });
    const lost = average(inDropped, values, densities);
    lost.means.forEach((mean, span) => add(residuals, lost.covered[span], lost.weights[span], mean));
    const { covered, weights, means } = average(inKept, values, densities);
    means.forEach((mean, span) => {
      const stands = isCovered(span, covered[span]);
      add(stands ? composited : uncovered, covered[span], weights[span], mean);
      if (!stands) means[span] = covered[span] = NaN;
    });
    const balance = { grade: grade.name, assayed, filled, composited, residuals, uncovered };
    return { column: { ...grade, values: means }, covered, balance };
  }

  const results = new Map(grades.map((grade) => [grade.name, compositeGrade(grade)]));
  const data = core.columns.flatMap((column): (NumberColumn | TextColumn)[] => {
    if (column.name === domains?.name && column.role === undefined) return [majority(inKept, domains)];
    if (column.role === 'grade' && column.kind === 'number') return [results.get(column.name)!.column];
    if (column.kind === 'image' || (column.role && column.role !== 'density')) return [];
    if (column.kind === 'text') return [majority(inKept, column)];
    const { covered, means } = average(inKept, column.values);
    return [{ ...column, values: means.map((mean, span) => (covered[span] > 0 ? mean : NaN)) }];
  });
  const partlyCovered = [...results].flatMap(([name, { covered }]) =>
    covered.some((length, span) => length < kept[span].to - kept[span].from - 1e-6)
      ? [numberColumn(`${name}_length`, covered, { role: 'length' })]
      : [],
  );

  const holes = { ...intervals.holes, codes: Int32Array.from(kept, (span) => intervals.holes.codes[span.firstPiece]) };
  const [from, to] = [Float64Array.from(kept, (span) => span.from), Float64Array.from(kept, (span) => span.to)];
  const table = tableOf([...placeColumns({ holes, from, to }, traces), ...data, ...partlyCovered]);
  const outcomes = [...results.values()];
  const graded = rowsWhere(kept.length, (span) => outcomes.some(({ covered }) => covered[span] > 0));
  return {
    table: takeRows(table, graded),
    balance: outcomes.map(({ balance }) => balance),
    unanalysed: new Map(
      Array.from(unanalysed, ([name, skipped]) => [
        name,
        {
          holes: skipped.size,
          length: lengths.reduce((sum, length, piece) => sum + (isUnanalysed(skipped, piece) ? length : 0), 0),
        },
      ]),
    ),
    assumedDensity: density && {
      density: density.mean,
      length: inKept.pieces.reduce((sum, piece, at) => sum + (density.measured[piece] ? 0 : inKept.lengths[at]), 0),
    },
  };
}
