import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createContext, mapInTurn } from '@engine/context';
import type { Inputs } from '@engine/methods/method';
import { binColumns, MAX_BINS } from '@engine/trees/binning';
import { sortColumns, toColumns } from '@engine/trees/columns';
import { type Ensemble, LEAF } from '@engine/trees/ensemble';
import { type ForestOptions, growForest } from '@engine/trees/forest';
import { ensemblePredictor } from '@engine/trees/predicting';
import { inputsOf, largestGap, mapRows, randomInputs } from '@test/support/learning';

const context = createContext();
const options: ForestOptions = { thresholds: 'random', trees: 7, leafRows: 1, featureShare: 1, seed: 1 };
const inputs = randomInputs(300, 3, 1);
const target = mapRows(inputs, ([a, b, c]) => Math.sin(3 * a) + b * c);
const oneColumn = (values: number[]) => toColumns(inputsOf(values, 1), new Float64Array(values.length));

/** The leaf that each tree gives a point, found the slow way. */
function leavesOf({ trees, centres }: Ensemble, point: number[]) {
  return trees.map(({ features, values }) => {
    const after = (node: number): number => (features[node] === LEAF ? node + 1 : after(after(node + 1)));
    let node = 0;
    while (features[node] !== LEAF)
      node = Math.fround(point[features[node]] - centres[features[node]]) <= values[node] ? node + 1 : after(node + 1);
    return node;
  });
}

const slowEstimates = (forest: Ensemble, queries: Inputs) =>
  mapRows(
    queries,
    (point) =>
      forest.base +
      forest.weight * leavesOf(forest, point).reduce((sum, leaf, tree) => sum + forest.trees[tree].values[leaf], 0),
  );

describe('columns and bins', () => {
  const someValues = fc.array(
    fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ min: -1e6, max: 1e6, noNaN: true })),
    { minLength: 1, maxLength: 900, size: 'max' },
  );

  it('sorts any values', () => {
    fc.assert(
      fc.property(someValues, (values) => {
        const columns = oneColumn(values);
        expect(Float32Array.from(sortColumns(columns), (row) => columns.values[row])).toEqual(
          columns.values.toSorted(),
        );
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it('puts each value in the bin that its thresholds say', () => {
    fc.assert(
      fc.property(someValues, (values) => {
        const columns = oneColumn(values);
        const { codes, thresholds } = binColumns(columns);
        expect(thresholds[0].length + 1).toBeLessThanOrEqual(MAX_BINS);
        expect([...codes]).toEqual(
          [...columns.values].map((value) => thresholds[0].filter((cut) => value > cut).length),
        );
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it('fills bins evenly', () => {
    const { codes } = binColumns(oneColumn(Array.from({ length: 4 * MAX_BINS }, (_, row) => row ** 2)));
    expect([...codes]).toEqual(Array.from(codes, (_, row) => Math.floor(row / 4)));
  });
});

describe('forests', () => {
  it('extra trees with one row a leaf are exact at the data, at UTM northings 0.4 m apart too', async () => {
    expect(
      largestGap(ensemblePredictor(await growForest(inputs, target, options, context))(inputs), target),
    ).toBeLessThan(1e-6);
    const northings = inputsOf([7012344.8, 7012345.2, 7012900], 1);
    const forest = await growForest(northings, Float64Array.of(1, 2, 3), options, context);
    expect([...ensemblePredictor(forest)(northings)]).toEqual([1, 2, 3]);
  });

  it.each(['random', 'best'] as const)('with %s thresholds, no leaf has fewer rows than asked', async (thresholds) => {
    const forest = await growForest(
      inputs,
      target,
      { ...options, thresholds, leafRows: 9, featureShare: 0.3, trees: 1 },
      context,
    );
    const sizes = [
      ...Map.groupBy(
        mapRows(inputs, (point) => leavesOf(forest, point)[0]),
        (leaf) => leaf,
      ).values(),
    ].map(({ length }) => length);
    expect(sizes.length).toBeGreaterThan(3);
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(9);
  });

  it('grows the same trees in whatever order the pieces run', async () => {
    const backwards = createContext({
      map: async (inner, task, shared, pieces) => (await mapInTurn(inner, task, shared, pieces.toReversed())).reverse(),
    });
    const best = { ...options, thresholds: 'best' as const, trees: 12 };
    expect(await growForest(inputs, target, best, backwards)).toEqual(await growForest(inputs, target, best, context));
  });

  it('walks packets of rows to the same leaves as one row at a time, across batches too', async () => {
    for (const [width, rows] of [
      [1, 1],
      [3, 700],
      [200, 1500],
    ]) {
      const training = randomInputs(60, width, 2);
      const forest = await growForest(
        training,
        mapRows(training, ([first]) => first),
        options,
        context,
      );
      const queries = randomInputs(rows, width, 3);
      expect(ensemblePredictor(forest)(queries)).toEqual(slowEstimates(forest, queries));
    }
  });

  it('estimates a row with NaN alike alone and among others', async () => {
    const predict = ensemblePredictor(await growForest(inputs, target, options, context));
    const row = [NaN, 0.2, 0.3];
    expect(predict(inputsOf([...row, -0.9, 0.2, 0.3], 3))[0]).toBe(predict(inputsOf(row, 3))[0]);
  });

  it('estimates alike after other forests have turned it out', async () => {
    const [own, other] = await Promise.all(
      [1, 2].map((seed) => growForest(inputs, target, { ...options, seed }, context)),
    );
    const predict = ensemblePredictor(own);
    const before = predict(inputs);
    // Each takes over a megabyte, so these fill the workspace.
    for (let crowd = 0; crowd < 64; crowd++) ensemblePredictor(other)(inputs);
    expect(predict(inputs)).toEqual(before);
  });

  it('refuses a forest too large to hold', async () => {
    await expect(
      growForest(randomInputs(30_000, 1, 1), new Float64Array(30_000), { ...options, trees: 2000 }, context),
    ).rejects.toMatchObject({ code: 'too-large' });
  });
});
