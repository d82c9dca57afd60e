import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildTree } from '@engine/neighbours/kd-tree';
import { createSearch, type SearchRules } from '@engine/neighbours/search';
import { createRandom } from '@engine/random';

function byBruteForce(points: number[][], query: number[], rules: SearchRules, leftOut: number) {
  const groups = rules.groups!;
  const firstOfEach = <Entry>(entries: Entry[], keyOf: (entry: Entry) => unknown, most = Infinity) => {
    const counts = new Map<unknown, number>();
    return entries.filter(
      (entry) => counts.set(keyOf(entry), (counts.get(keyOf(entry)) ?? 0) + 1).get(keyOf(entry))! <= most,
    );
  };
  let ranked = points
    .map((point, row) => ({
      row,
      distance: point.reduce((sum, value, axis) => sum + (value - query[axis]) ** 2, 0),
      octant: point
        .slice(0, 3)
        .map((value, axis) => +(value > query[axis]))
        .join(''),
    }))
    .filter(({ row, distance }) => groups[row] !== leftOut && distance <= (rules.radius ?? Infinity) ** 2)
    .sort((first, second) => first.distance - second.distance || first.row - second.row);
  if (rules.mostPerOctant) {
    ranked = firstOfEach(ranked, ({ row, octant }) => `${octant} ${groups[row]}`, rules.mostPerGroup);
    ranked = firstOfEach(ranked, ({ octant }) => octant, Math.min(rules.mostPerOctant, rules.count));
  }
  return firstOfEach(ranked, ({ row }) => groups[row], rules.mostPerGroup).slice(0, rules.count);
}

test('a run of queries gives what brute force gives, ties included, under every rule', () => {
  const limit = (max: number) => fc.option(fc.integer({ min: 1, max }), { nil: undefined });
  const cases = fc.record({
    seed: fc.integer(),
    size: fc.integer({ min: 0, max: 250 }),
    dimensions: fc.integer({ min: 1, max: 6 }),
    count: fc.integer({ min: 1, max: 30 }),
    radius: limit(8),
    mostPerGroup: limit(4),
    mostPerOctant: limit(4),
  });
  fc.assert(
    fc.property(cases, ({ seed, size, dimensions, ...limits }) => {
      const random = createRandom(seed);
      const draw = () => Array.from({ length: dimensions }, () => random.below(8));
      const points = Array.from({ length: size }, draw);
      const rules = { ...limits, groups: Int32Array.from(points, () => random.below(9)) };
      const search = createSearch(buildTree(Float64Array.from(points.flat()), dimensions), rules);
      for (let turn = 0; turn < 8; turn++) {
        const [query, leftOut] = [draw(), random.below(4) - 1];
        const found = search.find([NaN, ...query], 1, leftOut);
        const expected = byBruteForce(points, query, rules, leftOut);
        expect([...search.rows.subarray(0, found)]).toEqual(expected.map(({ row }) => row));
        expect([...search.squaredDistances.subarray(0, found)]).toEqual(expected.map(({ distance }) => distance));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

const scattered = (size: number) => {
  const random = createRandom(size);
  return Array.from({ length: size }, () => [0, 1, 2].map(() => random.below(30)));
};

function expectBruteForce(points: number[][], rules: SearchRules, queries: Iterable<number[]>) {
  const search = createSearch(buildTree(Float64Array.from(points.flat()), 3), rules);
  for (const query of queries) {
    const found = search.find(query, 0, 2);
    expect([...search.rows.subarray(0, found)]).toEqual(byBruteForce(points, query, rules, 2).map(({ row }) => row));
  }
}

test.each([
  { count: 1000 },
  { count: 1000, mostPerGroup: 150 },
  { count: 24, mostPerGroup: 4 },
  { count: 24, mostPerGroup: 4, mostPerOctant: 5 },
])('a search for %j is not upset by a query that is NaN or endlessly far, nor by being turned out', (limits) => {
  const points = scattered(1500);
  const crowding = buildTree(new Float64Array(3), 3);
  function* queries() {
    for (const query of scattered(4)) {
      yield* [query, [NaN, 1, 1], query, [1e200, -1e200, 0], [15, 15, 15], query];
      // So many groups take 16 MB, and three such searches fill the workspace.
      for (let crowd = 0; crowd < 3; crowd++)
        createSearch(crowding, { count: 1, groups: Int32Array.of(2 ** 20) }).find(query);
    }
  }
  expectBruteForce(points, { ...limits, groups: Int32Array.from(points, (_, row) => row % 9) }, queries());
});
