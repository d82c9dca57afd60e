import { describe, expect, it } from 'vitest';
import { createContext } from '@engine/context';
import knn from '@engine/methods/knn';
import { createRandom } from '@engine/random';
import { curveOf } from '@engine/tuning/curve';
import { tuningSplits } from '@engine/tuning/held-out';
import { tuneStretches } from '@engine/tuning/stretches';
import { fitted, inputsOf, randomInputs, trainingSet } from '@test/support/learning';

describe('tuning', () => {
  const data = trainingSet(randomInputs(100, 3, 1), new Float64Array(100), (row) => row % 13);

  it('holds out whole groups, in thinned folds too', () => {
    const splits = tuningSplits(data, 4, 30);
    expect(splits).toHaveLength(4);
    for (const { train, test } of splits) {
      expect(train).toHaveLength(30);
      const trained = new Set(train.map((row) => data.groups[row]));
      expect([...test].filter((row) => trained.has(data.groups[row]))).toEqual([]);
    }
  });

  it('holds out stretches of a single hole', () => {
    const tests = tuningSplits(
      trainingSet(data.inputs, data.targets[0], () => 0),
      5,
    ).map(({ test }) => test);
    expect(tests.map((test) => [test.length, test.at(-1)! - test[0]])).toEqual(
      Array.from({ length: 5 }, () => [20, 19]),
    );
  });

  it('chooses the least error, skips failures, and falls back on the first value', () => {
    expect(curveOf('k', [4, 2, 1], [0.5, NaN, 0.3])).toEqual({
      setting: 'k',
      values: [1, 4],
      errors: [0.3, 0.5],
      chosen: 1,
    });
    expect(curveOf('k', [4, 2], []).chosen).toBe(4);
  });

  it('finds the stretches of least error', async () => {
    const errorOf = ([a, b, c]: Float64Array) => 1 + Math.log(a / 8) ** 2 + Math.log(b) ** 2 + Math.log(c * 4) ** 2;
    expect([...(await tuneStretches(data.encoding, errorOf, createContext()))]).toEqual([8, 1, 0.25]);
  });

  it('is not fooled by near copies along a hole', async () => {
    const random = createRandom(1);
    const grades = Array.from({ length: 40 }, () => random.normal());
    const holeOf = (row: number) => Math.floor(row / 10);
    const places = Array.from({ length: 400 }, (_, row) => holeOf(row) + (row % 10) / 1000);
    const neighbours = async (groupOf?: (row: number) => number) =>
      (
        await fitted(
          knn,
          trainingSet(
            inputsOf(places, 1),
            places.map((_, row) => grades[holeOf(row)]),
            groupOf,
          ),
        )
      ).state.neighbours;
    expect(await neighbours()).toBeLessThan(10);
    expect(await neighbours(holeOf)).toBeGreaterThan(20);
  });
});
