import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '@engine/random';
import { groupRows } from '@engine/validation/groups';
import { isBeyondNoise, marginBetween } from '@engine/validation/margin';
import { scoreEstimates } from '@engine/validation/metrics';
import { planValidation } from '@engine/validation/schemes';
import { programPath } from '@main/paths';
import { rowsWhere } from '@shared/arrays';
import { stackTables } from '@shared/stack-tables';
import { requireNumbers, tableOf, takeRows, textColumn, withColumns, type Table } from '@shared/table';
import { syntheticHoles } from '@test/support/synthetic-holes';

const plan = (scheme: string, table: Table, seed = 1) => planValidation(scheme, table, groupRows(table, 'hole'), seed);

describe('metrics', () => {
  const rows = readFileSync(programPath('resources/samples/barite.csv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  const published = (split: string) => {
    const part = rows.filter((row) => row[5] === split);
    return scoreEstimates(
      part.map((row) => +row[4]),
      part.map((row) => +row[6]),
    );
  };

  it('give the figures that Elmas and Şahin (2013) print for their ANFIS estimates', () => {
    expect(published('train').rmse).toBeCloseTo(1.075, 3);
    expect(published('test').rmse).toBeCloseTo(2.17, 3);
    expect(published('test').r).toBeCloseTo(0.953, 3);
    expect(published('test').vaf).toBeCloseTo(0.894, 3);
  });

  it('keep R² apart from R squared, and skip missing pairs', () => {
    const metrics = scoreEstimates([1, 2, 3, NaN], [2, 4, 6, 1]);
    expect(metrics).toMatchObject({ count: 3, r: 1, r2: 1 - 14 / 2, bias: 1, mae: 2, sd: 1, mse: 14 / 3 });
  });
});

describe('validation schemes', () => {
  it('hold every row out exactly once, and never divide a hole', () => {
    const scheme = fc.constantFrom('groups:2', 'groups:5', 'blocks:3', 'loo');
    fc.assert(
      fc.property(scheme, fc.integer({ min: 3, max: 20 }), fc.nat(99), (chosen, holes, seed) => {
        const table = syntheticHoles({ holes, samples: 3, seed });
        const { splits, notices } = plan(chosen, table, seed);
        expect(splits.flatMap(({ test }) => [...test]).sort((first, second) => first - second)).toEqual([
          ...rowsWhere(table.rowCount),
        ]);
        for (const { train, test } of splits) {
          const trained = new Set(train.map((row) => row / 3));
          expect(test.some((row) => trained.has(Math.floor(row / 3)))).toBe(false);
          expect(train.length + test.length).toBe(table.rowCount);
        }
        expect(notices).toEqual([]);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('count a twin as the same hole, but not holes that only cross', () => {
    const table = syntheticHoles();
    const copyOf = (name: string, shift: (row: number) => number) => {
      const hole = takeRows(table, rowsWhere(8));
      const east = requireNumbers(hole, 'x');
      return withColumns(hole, [
        textColumn('hole', Array(8).fill(name), { role: 'hole' }),
        { ...east, values: east.values.map((value, row) => value + shift(row)) },
      ]);
    };
    const whole = stackTables([table, copyOf('H1 twin', () => 1), copyOf('crossing', (row) => -9 * row)]);
    expect(groupRows(whole, 'hole').twins).toEqual([['H1', 'H1 twin']]);
    expect(plan('holdout:h1', whole).splits[0].test).toHaveLength(16);
  });

  it('say that random folds flatter drillholes', () => {
    expect(plan('random:5', syntheticHoles()).notices.join()).toContain('flatters');
  });

  it('read train, check and test in any letter case', () => {
    const table = withColumns(syntheticHoles({ holes: 4, samples: 1 }), [
      textColumn('set', ['Train', 'CHECK', 'test', 'training']),
    ]);
    const { splits, check, fixed } = plan('column:SET', table);
    expect([[...splits[0].train], [...splits[0].test], [...check!], fixed]).toEqual([
      [0, 1, 3],
      [2],
      [0, 1, 0, 0],
      true,
    ]);
  });

  it.each([
    ['kfold', 'not a validation scheme'],
    ['groups:1', '2 or more'],
    ['holdout:H99', 'H99'],
    ['column:nothing', 'no column "nothing"'],
  ])('refuse %s', (scheme, cause) => {
    expect(() => plan(scheme, syntheticHoles())).toThrow(cause);
  });
});

describe('the margin between two methods', () => {
  const groups = rowsWhere(1200).map((row) => row / 30);
  const measured = new Float64Array(groups.length);
  const errorsByHole = (seed: number, size: number) => {
    const random = createRandom(seed);
    const holeErrors = Array.from({ length: 40 }, () => size * random.normal());
    return Float64Array.from(groups, (group) => holeErrors[group]);
  };

  it('calls equal methods different about one time in twenty, though their errors run along holes', () => {
    const alarms = rowsWhere(60, (trial) =>
      isBeyondNoise(marginBetween(measured, errorsByHole(2 * trial, 1), errorsByHole(2 * trial + 1, 1), groups, trial)),
    );
    expect(alarms.length).toBeLessThanOrEqual(8);
  });

  it('finds a method with half the error', () => {
    const errors = errorsByHole(1, 1);
    const margin = marginBetween(
      measured,
      errors.map((error) => error / 2),
      errors,
      groups,
      1,
    );
    expect(margin.gain).toBeCloseTo(0.5, 12);
    expect(isBeyondNoise(margin)).toBe(true);
  });
});

it('refuses to leave out each hole of a large table in turn, and names the alternative', () => {
  const holesOf = (count: number, rowsEach: number) =>
    tableOf([
      textColumn(
        'hole',
        Array.from({ length: count * rowsEach }, (_, row) => `H${Math.floor(row / rowsEach)}`),
      ),
    ]);
  expect(plan('loo', holesOf(500, 2)).splits).toHaveLength(500);
  expect(() => plan('loo', holesOf(500, 300))).toThrow(/500 fits; the limit for 150,000 rows is 333.*groups:10/);
});
