import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { composite, type CompositeRules } from '@engine/drillholes/composite';
import { coverageOf } from '@engine/drillholes/core';
import { RESIDUAL_RULES } from '@engine/drillholes/cutting';
import { desurvey } from '@engine/drillholes/desurvey';
import { contactDistances, contactsOf, rowsAtMidpoints } from '@engine/drillholes/logging';
import { intervalsOf, overlay } from '@engine/drillholes/overlay';
import { categoryColumns, cellAt, findColumn, requireColumn, requireNumbers, type Table } from '@shared/table';
import { tableFrom } from './tables';

const RULES: CompositeRules = {
  length: 2,
  residual: 'merge',
  minResidual: 0.5,
  maxGap: 0,
  minCoverage: 0.5,
  weighting: 'length',
  unsampled: 'missing',
};

/** Rows of hole A, written as "0 1 4.2; 1 2 -", where a dash is missing. */
const inHole = (header: string, rows: string) =>
  tableFrom(
    `hole from to ${header}`,
    rows.split('; ').map((row) => ['A', ...row.split(' ')]),
  );

function run(tables: Table[], rules: Partial<CompositeRules> = {}, endDepth = NaN) {
  const { traces } = desurvey(
    tableFrom('hole x y z depth', [
      ['B', 9, 0, 100],
      ['A', 0, 0, 100, endDepth],
    ]),
  );
  const core = overlay(
    tables.map((table, index) => ({ name: `table${index}`, table })),
    traces,
    rules.length ?? RULES.length,
  );
  return { core, ...composite(core, traces, { ...RULES, ...rules }) };
}

/** The named columns, written as `inHole` reads them. */
function cells(table: Table, names: string) {
  const columns = names.split(' ').map((name) => requireColumn(table, name));
  const tidy = (cell: string | number | null) => (typeof cell === 'number' ? Number(cell.toFixed(6)) : (cell ?? '-'));
  return Array.from({ length: table.rowCount }, (_, row) =>
    columns.map((column) => tidy(cellAt(column, row))).join(' '),
  ).join('; ');
}

describe('composite', () => {
  it('weights by length, splits samples and places the midpoint', () => {
    const { table } = run([inHole('Cu', '0 0.5 4; 0.5 3 2; 3 4 1')]);
    expect(table.columns.map(({ name }) => name).join()).toBe('hole,from,to,x,y,z,dip,azimuth,Cu');
    expect(cells(table, 'hole from to z Cu')).toBe('A 0 2 99 2.5; A 2 4 97 1.5');
  });

  it.each([
    ['merge', '0 2; 2 4.5'],
    ['spread', '0 2.25; 2.25 4.5'],
    ['keep', '0 2; 2 4; 4 4.5'],
    ['drop', '0 2; 2 4'],
  ] as const)('applies the residual rule %s', (residual, expected) => {
    const { table, balance } = run([inHole('Cu', '0 4.5 2')], { residual });
    expect(cells(table, 'from to')).toBe(expected);
    expect(balance[0].residuals.metal).toBe(residual === 'drop' ? 1 : 0);
  });

  it('starts afresh below a gap, or bridges it and records the assayed length', () => {
    const assays = inHole('Cu', '1 2 1; 2.5 5 4');
    expect(cells(run([assays]).table, 'from to Cu')).toBe('1 2 1; 2.5 5 4');
    expect(cells(run([assays], { maxGap: 1 }).table, 'from to Cu Cu_length')).toBe('1 3 2 1.5; 3 5 4 2');
  });

  it('judges the coverage of each grade by itself', () => {
    const { table, balance } = run([inHole('Cu Au', '0 0.5 1 8; 0.5 2 1 -')]);
    expect(cells(table, 'Cu Au')).toBe('1 -');
    expect(balance[1].uncovered).toMatchObject({ length: 0.5, metal: 4 });
  });

  it('gives unassayed core a value from collar to end of hole, but never a density', () => {
    const { table, core } = run([inHole('Cu density', '1 2 6 3; 2 3 - -')], { unsampled: 0 }, 6);
    expect(cells(table, 'from to Cu density')).toBe('0 2 3 3; 2 4 0 -; 4 6 0 -');
    expect(coverageOf(core, 'Cu')).toMatchObject({ length: 6, unassayedLength: 5, meanOfAssayed: 6, meanWithZeros: 1 });
    expect(coverageOf(core, 'Cu', (_x, _y, z) => z > 98).unassayedShare).toBe(0.5);
  });

  it('gives no grade to a hole that was analysed only for others, nor one that no hole has', () => {
    const collars = tableFrom(
      'hole x y z depth',
      ['A', 'B', 'C'].map((hole, x) => [hole, x, 0, 100, 4]),
    );
    const { traces } = desurvey(collars);
    const assays = tableFrom('hole from to Cu Au Zn', [
      ['A', 0, 2, 1, 8, NaN],
      ['B', 0, 2, 3, NaN, NaN],
    ]);
    const core = overlay([{ name: 'assays', table: assays }], traces, 2);
    const { table, unanalysed } = composite(core, traces, { ...RULES, unsampled: 0 });
    expect(cells(table, 'hole Cu Au Zn')).toBe('A 1 8 -; A 0 0 -; B 3 - -; B 0 - -; C 0 0 -; C 0 0 -');
    expect(unanalysed.get('Au')).toEqual({ holes: 1, length: 4 });
  });

  it('weights by a density logged on other intervals', () => {
    const tables = [inHole('Cu', '0 1 7; 1 2 0'), inHole('density', '0 0.5 5; 0.5 2 3')];
    expect(cells(run(tables, { weighting: 'density' }).table, 'Cu density')).toBe('4 3.5');
    expect(() => run([tables[0]], { weighting: 'density' })).toThrow(/densities/);
  });

  it('carries the majority category, and stops at contacts when asked', () => {
    const tables = [inHole('Cu', '0 4 1'), inHole('rock', '0 0.6 ore; 0.6 1.4 dyke; 1.4 3 ore')];
    expect(cells(run(tables).table, 'rock')).toBe('ore; ore');
    expect(cells(run(tables, { by: 'ROCK' }).table, 'to rock')).toBe('0.6 ore; 1.4 dyke; 3 ore; 4 -');
  });

  it('never averages rock codes that are written as numbers', () => {
    expect(cells(run([inHole('Cu', '0 2 1'), inHole('zone', '0 1.2 100; 1.2 2 300')]).table, 'zone')).toBe('100');
  });

  it('keeps columns of one name from two tables apart', () => {
    expect(cells(run([inHole('Cu', '0 2 1'), inHole('Cu', '0 2 5')]).table, 'Cu table1_Cu')).toBe('1 5');
  });

  it('refuses a length that would make too many composites', () => {
    expect(() => run([inHole('Cu', '0 100 1')], { length: 1e-6 })).toThrow(/limit is 3,000,000/);
  });

  it('holds Σ length × grade, less what is listed as dropped, under any rules', () => {
    const tenths = (min: number, max: number) => fc.integer({ min, max }).map((count) => count / 10);
    const log = <Value>(value: fc.Arbitrary<Value>) =>
      fc
        .array(fc.tuple(fc.oneof(fc.constant(0), tenths(0, 30)), tenths(1, 50), value), { minLength: 1, maxLength: 12 })
        .map((steps) => {
          let depth = 0;
          return steps.map(
            ([gap, length, cell]) => [(depth += gap), (depth += length), cell] as [number, number, Value],
          );
        });
    const grade = fc.option(tenths(0, 200), { nil: NaN });
    const anyRules = fc.record({
      length: tenths(3, 90),
      residual: fc.constantFrom(...RESIDUAL_RULES),
      minResidual: tenths(0, 10),
      maxGap: tenths(0, 30),
      minCoverage: tenths(0, 10),
      by: fc.constantFrom('rock', undefined),
      unsampled: fc.constantFrom('missing' as const, 0),
      weighting: fc.constantFrom('length' as const, 'density' as const),
    });
    const samples = log(fc.tuple(grade, grade, tenths(20, 45)));
    const property = fc.property(
      samples,
      samples,
      log(fc.constantFrom('a', 'b')),
      anyRules,
      (first, second, rocks, rules) => {
        const rows = [first, second].flatMap((hole, index) =>
          hole.map(([from, to, values]) => ['AB'[index], from, to, ...values]),
        );
        const lithology = inHole('rock', rocks.map((row) => row.join(' ')).join('; '));
        const { table, balance } = run([tableFrom('hole from to Cu Au density', rows), lithology], rules);
        const [from, to, grades] = ['from', 'to', 'Cu'].map((name) => requireNumbers(table, name).values);
        const [{ assayed, filled, composited, residuals, uncovered }] = balance;
        const metal = [...first, ...second].reduce(
          (sum, [top, bottom, [cu, , density]]) =>
            sum + (bottom - top) * (cu || 0) * (rules.weighting === 'density' ? density : 1),
          0,
        );
        expect(composited.metal + residuals.metal + uncovered.metal).toBeCloseTo(metal, 6);
        expect(composited.length + residuals.length + uncovered.length).toBeCloseTo(assayed.length + filled.length, 6);
        if (rules.weighting === 'density') return;
        const lengths = findColumn(table, 'Cu_length')
          ? requireNumbers(table, 'Cu_length').values
          : to.map((bottom, row) => bottom - from[row]);
        expect(grades.reduce((sum, cu, row) => sum + (cu * lengths[row] || 0), 0)).toBeCloseTo(composited.metal, 6);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 400 });
  });
});

describe('logging', () => {
  const samples = inHole('rock', '0 2 ore; 2 4 ore; 4 5 dyke; 5 6 ore; 8 9 dyke');

  it('finds the logged interval at each midpoint', () => {
    const log = inHole('rock', '0 3.5 x; 5 7 y');
    expect([...rowsAtMidpoints(intervalsOf(samples)!, intervalsOf(log)!)]).toEqual([0, 0, -1, 1, -1]);
  });

  it('measures the distance to the nearer contact, and sees none across a gap', () => {
    const [intervals, [rock]] = [intervalsOf(samples)!, categoryColumns(samples)];
    expect(contactsOf(intervals, rock)).toEqual([{ pair: [0, 1], crossings: 2 }]);
    expect([...contactDistances(intervals, rock, [0, 1])]).toEqual([-3, -1, 0.5, -0.5, NaN]);
  });
});
