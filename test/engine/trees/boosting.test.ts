import { expect, it } from 'vitest';
import { createContext } from '@engine/context';
import type { Inputs } from '@engine/methods/method';
import { boost, type BoostingOptions } from '@engine/trees/boosting';
import { ensemblePredictor } from '@engine/trees/predicting';
import { watchKernelMemories } from '@test/support/kernel-memories';
import { largestGap, mapRows, randomInputs } from '@test/support/learning';

const soil = watchKernelMemories();
const surface = ([a, b, c = 0]: number[]) => Math.sin(3 * a) + b * c;
const boosted = (inputs: Inputs, target: Float64Array, options: BoostingOptions) =>
  ensemblePredictor(boost(inputs, target, options, createContext()))(inputs);

/** Tries every threshold, which histograms do too while each value has a bin of its own. */
function byBruteForce({ rows, width, values }: Inputs, target: Float64Array, options: BoostingOptions) {
  const estimates = new Float64Array(rows).fill(target.reduce((sum, value) => sum + value) / rows);
  const sumOf = (leaf: number[]) => leaf.reduce((sum, row) => sum + target[row] - estimates[row], 0);
  const scoreOf = (leaf: number[]) => sumOf(leaf) ** 2 / leaf.length;
  for (let tree = 0; tree < options.trees; tree++) {
    let leaves = [Array.from(target.keys())];
    for (let split = 1; split < options.leaves; split++) {
      let best = { gain: 0, leaves };
      for (const leaf of leaves) {
        for (let feature = 0; feature < width; feature++) {
          const sorted = leaf.toSorted((one, other) => values[one * width + feature] - values[other * width + feature]);
          for (let cut = options.leafRows; cut <= leaf.length - options.leafRows; cut++) {
            const [left, right] = [sorted.slice(0, cut), sorted.slice(cut)];
            const gain = scoreOf(left) + scoreOf(right) - scoreOf(leaf);
            if (gain > best.gain) best = { gain, leaves: [...leaves.filter((other) => other !== leaf), left, right] };
          }
        }
      }
      leaves = best.leaves;
    }
    for (const leaf of leaves) {
      const step = (options.learningRate * sumOf(leaf)) / leaf.length;
      for (const row of leaf) estimates[row] += step;
    }
  }
  return estimates;
}

it.each([1, 2, 7, 8, 63, 64, 65, 127, 128, 129, 192, 256])(
  'boosts %d rows as brute force does, whatever the memory held',
  (rows) => {
    const inputs = randomInputs(rows, 2 + (rows % 6), rows);
    const target = mapRows(inputs, surface);
    const options = { trees: 4, leaves: 5, leafRows: rows % 2 ? 3 : 1, learningRate: 0.5 };
    boosted(inputs, target, options);
    soil();
    expect(largestGap(boosted(inputs, target, options), byBruteForce(inputs, target, options))).toBeLessThan(1e-6);
  },
);

it.each([1e-20, 1, 1e20])('closes in on targets of about %d, and does not drift off in 10,000 trees', (size) => {
  const inputs = randomInputs(65, 3, 1);
  const target = mapRows(inputs, (point) => size * surface(point));
  const estimates = boosted(inputs, target, { trees: 10_000, leaves: 8, leafRows: 1, learningRate: 0.5 });
  expect(largestGap(estimates, target) / size).toBeLessThan(1e-9);
});
