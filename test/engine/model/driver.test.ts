import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createContext } from '@engine/context';
import { methodNamed } from '@engine/methods/registry';
import { fitModel, inputsUnknownAtBlocks } from '@engine/model/fit';
import { predictTable } from '@engine/model/predict';
import { createRandom } from '@engine/random';
import { momentsOf } from '@engine/statistics/summary';
import { numberColumn, requireNumbers, tableOf, takeRows, textColumn, withColumns, type Table } from '@shared/table';
import { syntheticHoles } from '@test/support/synthetic-holes';

const context = createContext();
const linear = methodNamed('linear');
const fit = (table: Table, inputs: string[], settings = {}, method = linear) =>
  fitModel({ method, table, inputs, targets: ['Cu'], settings, seed: 1 }, context);
const grade = (values: number[]) => numberColumn('Cu', values, { role: 'grade' });

describe('the model driver', () => {
  it.each(['linear', 'extra-trees'])('loses no metal on the way back from log grade (%s)', async (id) => {
    const random = createRandom(5);
    const table = tableOf([
      numberColumn(
        'noise',
        Array.from({ length: 600 }, () => random.uniform()),
      ),
      grade(Array.from({ length: 600 }, (_, row) => (row % 2 === 0 ? 0.1 : 10))),
    ]);
    const model = await fit(table, ['noise'], { logTarget: true }, methodNamed(id));
    const fresh = tableOf([
      numberColumn(
        'noise',
        Array.from({ length: 4000 }, () => random.uniform()),
      ),
    ]);
    const { estimates } = await predictTable(methodNamed(id), model, fresh, context);
    expect(Math.abs(momentsOf(estimates[0].estimate).mean / 5.05 - 1)).toBeLessThan(0.08);
  });

  it('gives least squares the same answer under every scaling and encoding of two categories', async () => {
    const table = syntheticHoles();
    const estimate = async (settings: object) =>
      (await predictTable(linear, await fit(table, ['x', 'z', 'rock'], settings), table, context)).estimates[0]
        .estimate;
    const reference = await estimate({});
    const scaling = fc.constantFrom('none', 'z-score', 'zero-to-one', 'minus-one-to-one');
    const settings = fc.record({
      inputScaling: scaling,
      targetScaling: scaling,
      categories: fc.constantFrom('one-hot', 'codes'),
    });
    await fc.assert(
      fc.asyncProperty(settings, async (chosen) => {
        for (const [row, value] of (await estimate({ ...chosen })).entries())
          expect(value).toBeCloseTo(reference[row], 4);
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('never estimates a concentration below zero, counts that, and marks extrapolation', async () => {
    const model = await fit(tableOf([numberColumn('a', [0, 50, 100]), grade([2, 1, 0])]), ['a']);
    const { estimates, extrapolated, notices } = await predictTable(
      linear,
      model,
      tableOf([numberColumn('A', [25, 10_000])]),
      context,
    );
    expect(estimates[0].estimate[0]).toBeCloseTo(1.5, 6);
    expect(estimates[0].estimate[1]).toBe(0);
    expect([...extrapolated]).toEqual([0, 1]);
    expect(notices).toEqual(['Cu: estimates below zero were raised to zero, 1 in all.']);
  });

  it('adds no metal by raising a network that swings below zero', async () => {
    const places = Array.from({ length: 400 }, (_, row) => row / 4);
    const table = tableOf([numberColumn('a', places), grade(places.map((place) => (place > 80 ? 5 : 0)))]);
    const ann = methodNamed('ann');
    const model = await fit(
      table,
      ['a'],
      { hidden: 1, activation: 'linear', earlyStopping: false, products: 'built-in' },
      ann,
    );
    const { estimates, notices } = await predictTable(ann, model, table, context);
    expect(notices.join()).toContain('raised to zero');
    expect(momentsOf(estimates[0].estimate).mean).toBeCloseTo((5 * 79) / 400, 3);
  });

  it('leaves negative what is no concentration', async () => {
    const model = await fit(tableOf([numberColumn('a', [0, 1, 2]), numberColumn('Cu', [1, 0, -1])]), ['a']);
    expect(
      (await predictTable(linear, model, tableOf([numberColumn('a', [4])]), context)).estimates[0].estimate[0],
    ).toBeCloseTo(-3, 6);
  });

  it('estimates a category that training never saw at the overall mean, with a notice', async () => {
    const model = await fit(tableOf([textColumn('rock', ['a', 'a', 'a', 'b']), grade([1, 1, 1, 5])]), ['rock']);
    const { estimates, notices } = await predictTable(
      linear,
      model,
      tableOf([textColumn('rock', ['skarn', 'B'])]),
      context,
    );
    expect(estimates[0].estimate[0]).toBeCloseTo(2, 5);
    expect(estimates[0].estimate[1]).toBeCloseTo(5, 5);
    expect(notices.join()).toContain('never saw rock skarn');
  });

  it('averages a block over its discretisation', async () => {
    const table = syntheticHoles();
    const method = methodNamed('extra-trees');
    const model = await fit(table, ['x', 'y', 'z'], {}, method);
    const centres = takeRows(table, [10, 50]);
    const shifted = async (east: number, up: number) => {
      const moved = [
        ['x', east],
        ['z', up],
      ] as const;
      const columns = moved.map(([name, by]) => ({
        ...requireNumbers(centres, name),
        values: requireNumbers(centres, name).values.map((value) => value + by),
      }));
      return (await predictTable(method, model, withColumns(centres, columns), context)).estimates[0].estimate;
    };
    const [first, second] = [await shifted(-20, 6), await shifted(20, -6)];
    const { estimates } = await predictTable(method, model, centres, context, {
      offsets: Float64Array.of(-20, 0, 6, 20, 0, -6),
    });
    for (const block of [0, 1])
      expect(estimates[0].estimate[block]).toBeCloseTo((first[block] + second[block]) / 2, 12);
  });

  it('estimates a category where none is given, and names the inputs that no block has', async () => {
    const table = syntheticHoles();
    const model = await fit(table, ['x', 'y', 'z', 'rock']);
    const unlogged = { ...table, columns: table.columns.filter(({ name }) => name !== 'rock') };
    const [logged, estimated] = await Promise.all(
      [table, unlogged].map((data) => predictTable(linear, model, data, context)),
    );
    // On top of a sample the estimated rock is the logged one.
    for (const [row, value] of logged.estimates[0].estimate.entries())
      expect(estimated.estimates[0].estimate[row]).toBeCloseTo(value, 5);
    expect(inputsUnknownAtBlocks(model)).toEqual([]);
    expect(inputsUnknownAtBlocks(await fit(table, ['x', 'rock', 'from']))).toEqual(['from']);
  });

  it('refuses a misspelt setting and a missing input by name', async () => {
    const table = syntheticHoles();
    await expect(fit(table, ['x'], { logtarget: true })).rejects.toThrow('There is no setting "logtarget"');
    await expect(predictTable(linear, await fit(table, ['from']), tableOf([grade([1])]), context)).rejects.toThrow(
      'needs the input "from"',
    );
  });
});
