import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAP_PLANES } from '@engine/geostats/experimental';
import { addPair, BIN_LENGTH } from '@engine/geostats/pair-sums';
import { sumPairs, type Binning } from '@engine/geostats/pairs';
import { createRandom } from '@engine/random';
import { watchKernelMemories } from '@test/support/kernel-memories';
import { largestGap } from '@test/support/learning';

const soil = watchKernelMemories();
const [LAG, SIDE] = [7, 9];
const axes = [1, 0, 0, 0.48, 0.64, -0.6];
const cones = { reach: 5 * LAG, lag: LAG, binCount: 5, axes, leastCosine: 0.7, bandwidth: 15, shift: 0 };
const maps = { reach: (LAG * SIDE) / 2, lag: LAG, side: SIDE };

/** The bin of a pair in each set; undefined where it has none. */
function binsOf(binning: Binning, lag: number[], distance: number) {
  if ('side' in binning) {
    const cell = (axis: number) => Math.round(lag[axis] / LAG) + (SIDE - 1) / 2;
    return MAP_PLANES.map(([across, up]) =>
      Math.abs(lag[3 - across - up]) <= LAG ? cell(across) + SIDE * cell(up) : undefined,
    );
  }
  return [0, 3].map((start) => {
    const along = Math.abs(lag.reduce((sum, step, axis) => sum + step * axes[start + axis], 0));
    const isInside = along >= cones.leastCosine * distance && distance ** 2 - along ** 2 <= cones.bandwidth ** 2;
    return isInside ? Math.ceil(distance / LAG) - 1 : undefined;
  });
}

it.each([
  ['cones', cones],
  ['maps', maps],
])('sums for %s the pairs that a plain loop does, all or every nth, whatever the memory held', (_, binning) => {
  const sizes = fc.oneof(fc.constantFrom(0, 1, 2, 63, 64, 65, 66, 129), fc.integer({ min: 3, max: 200 }));
  fc.assert(
    fc.property(fc.nat(), sizes, fc.constantFrom(Infinity, 3000, 500, 1), (seed, size, mostPairs) => {
      const random = createRandom(seed);
      // In order along x, the longest axis. Some places come twice.
      const places = Array.from({ length: size }, (_, row) => [
        (60 * (row + 0.1 * random.uniform())) / size,
        20 * random.uniform(),
        20 * random.uniform(),
      ]).map((place, row, all) => (row % 10 === 5 ? all[row - 1] : place));
      const values = Float64Array.from(places, () => random.normal());
      soil();
      const { sums, stride } = sumPairs({ points: Float64Array.from(places.flat()), values }, binning, mostPairs);

      const expected = sums.map(() => new Float64Array(BIN_LENGTH * ('side' in binning ? SIDE ** 2 : 5)));
      for (let head = 0; head < size; head++) {
        for (let tail = head + 1 + Math.floor(((head * 0.6180339887) % 1) * stride); tail < size; tail += stride) {
          const lag = places[tail].map((value, axis) => value - places[head][axis]);
          const distance = Math.hypot(...lag);
          if (distance === 0 || distance > binning.reach) continue;
          for (const [set, bin] of binsOf(binning, lag, distance).entries())
            if (bin !== undefined) addPair(expected[set], bin, distance, values[head], values[tail]);
        }
      }
      for (const [set, own] of sums.entries()) expect(largestGap(own, expected[set])).toBeLessThan(1e-8);
    }),
    { seed: 1, numRuns: 150 },
  );
});
