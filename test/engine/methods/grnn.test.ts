import { describe, expect, it } from 'vitest';
import { createContext } from '@engine/context';
import anfis from '@engine/methods/anfis';
import grnn from '@engine/methods/grnn';
import { clustersWithinSigma, publishedRadius } from '@engine/methods/grnn/clustering';
import { sigmaScorer } from '@engine/methods/grnn/tuning';
import type { Method } from '@engine/methods/method';
import { fitModel } from '@engine/model/fit';
import { predictTable } from '@engine/model/predict';
import { takeTraining } from '@engine/model/training-set';
import { rowsWhere } from '@shared/arrays';
import { numberColumn, tableOf } from '@shared/table';
import { fitted, inputsOf, largestGap, mapRows, randomInputs, trainingSet } from '@test/support/learning';

describe('grnn', () => {
  const line = trainingSet(inputsOf([0, 1, 10, 0.5, 11, 30], 1), [1, 2, 10, 3, 20, 7]);

  it('gives the nearest value at a tiny σ, and the mean at a huge one', async () => {
    const queries = inputsOf([0.1, 10.9, 1e4], 1);
    expect([...(await (await fitted(grnn, line, { sigma: 1e-3 })).estimate(queries))]).toEqual([1, 20, 7]);
    expect(
      largestGap(await (await fitted(grnn, line, { sigma: 1e9 })).estimate(queries), [43 / 6, 43 / 6, 43 / 6]),
    ).toBeLessThan(1e-6);
  });

  it('takes the radius from the least distance and 5% of their span, or 10% from 50 rows', () => {
    expect(publishedRadius(line.inputs, 'euclidean', 1)).toBeCloseTo(0.5 + 0.05 * 29.5, 6);
    expect(publishedRadius(inputsOf(rowsWhere(50), 1), 'euclidean', 1)).toBeCloseTo(1 + 0.1 * 48, 6);
    expect(publishedRadius(inputsOf([0, 0, 3, 4], 2), 'city-block', 1)).toBe(7);
  });

  it('keeps a sum and a count for each centre, in one pass', async () => {
    const { state, estimate } = await fitted(grnn, line, { sigma: 1e-3, clusters: 'always' });
    expect(state.patterns).toEqual({
      centres: Float64Array.of(0, 10, 30),
      sums: Float64Array.of(6, 30, 7),
      counts: Float64Array.of(3, 2, 1),
    });
    expect([...(await estimate(inputsOf([1, 12], 1)))]).toEqual([2, 15]);
  });

  it('clusters a large table down to a limit, with every row within the radius of its centre', () => {
    const inputs = randomInputs(3000, 2, 1);
    const { radius, centreOf } = clustersWithinSigma(inputs, 'euclidean', Float64Array.of(0.25, 0.25), 300)!;
    expect(new Set(centreOf).size).toBeGreaterThan(100);
    expect(new Set(centreOf).size).toBeLessThanOrEqual(300);
    const gaps = mapRows(inputs, ([a, b], row) =>
      Math.hypot(a - inputs.values[2 * centreOf[row]], b - inputs.values[2 * centreOf[row] + 1]),
    );
    expect(Math.max(...gaps)).toBeLessThan(radius * 1.0001);
  });

  it('scores σ as refitting without each group would', async () => {
    const inputs = randomInputs(41, 2, 1);
    const data = trainingSet(
      inputs,
      mapRows(inputs, ([a, b]) => a * b),
      (row) => row % 4,
    );
    let sum = 0;
    for (let group = 0; group < 4; group++) {
      const { estimate } = await fitted(
        grnn,
        takeTraining(
          data,
          rowsWhere(41, (row) => row % 4 !== group),
        ),
        { sigma: 0.2 },
      );
      for (const [row, value] of (await estimate(inputs)).entries())
        if (row % 4 === group) sum += (value - data.targets[0][row]) ** 2;
    }
    const score = sigmaScorer(data, 'euclidean', rowsWhere(41), createContext());
    expect((await score([0.2], Float64Array.of(1, 1)))[0]).toBeCloseTo(Math.sqrt(sum / 41), 6);
  });

  it('smooths away an input that does not matter', async () => {
    const inputs = randomInputs(300, 2, 1);
    const { sigmas } = (
      await fitted(
        grnn,
        trainingSet(
          inputs,
          mapRows(inputs, ([a]) => Math.sin(5 * a)),
        ),
      )
    ).state;
    expect(sigmas[1] / sigmas[0]).toBeGreaterThanOrEqual(8);
  });
});

const shapes = ['gaussian', 'two-sided-gaussian', 'bell', 'triangular', 'trapezoidal'];

it.each([[grnn, {}], ...shapes.map((shape) => [anfis, { shape, sets: 3, epochs: 5 }])] as [Method, object][])(
  'trained on 0 to 100 and asked at 10,000, case %# is finite and marked as extrapolation',
  async (method, settings) => {
    const depths = Array.from({ length: 101 }, (_, depth) => depth);
    const table = tableOf([
      numberColumn('depth', depths),
      numberColumn(
        'Cu',
        depths.map((depth) => 1 + depth / 100),
      ),
    ]);
    const model = await fitModel(
      { method, settings: { ...settings }, table, targets: ['Cu'], inputs: ['depth'], seed: 1 },
      createContext(),
    );
    const { estimates, extrapolated } = await predictTable(
      method,
      model,
      tableOf([numberColumn('depth', [50, 10_000, 1e300])]),
      createContext(),
    );
    expect([...extrapolated]).toEqual([0, 1, 1]);
    expect(largestGap(estimates[0].estimate.slice(0, 2), [1.5, 2])).toBeLessThan(0.11);
    expect(Math.abs(estimates[0].estimate[2] - 1.5)).toBeLessThan(0.61);
  },
);

it('merges the rows of a large table only where the smoothing hides it', async () => {
  const inputs = randomInputs(61_000, 2, 1);
  const data = trainingSet(
    inputs,
    mapRows(inputs, ([a, b]) => Math.sin(4 * a) + b * b),
  );
  const queries = randomInputs(200, 2, 2);
  const [merged, whole, sharp] = [
    await fitted(grnn, data, { sigma: 0.05 }),
    await fitted(grnn, data, { sigma: 0.05, clusters: 'never' }),
    await fitted(grnn, data, { sigma: 0.0001 }),
  ];
  expect(merged.state.patterns.counts.length).toBeLessThan(6100);
  expect(largestGap(await merged.estimate(queries), await whole.estimate(queries))).toBeLessThan(0.02);
  expect(sharp.state.patterns.counts).toHaveLength(61_000);
});
