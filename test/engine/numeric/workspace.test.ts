import fc from 'fast-check';
import { expect, it } from 'vitest';
import { medianOf } from '@engine/numeric/select';
import { Workspace, type Room } from '@engine/numeric/workspace';

const newWorkspace = () => new Workspace({ memory: new WebAssembly.Memory({ initial: 0 }) }, 10_000);

it('makes room for all that take turns, however many, so that they stop turning one another out', () => {
  const workspace = newWorkspace();
  const rooms = Array.from<Room<'values'> | undefined>({ length: 30 });
  let moves = 0;
  for (let turn = 0; turn < 3000; turn++) {
    const user = turn % rooms.length;
    if (!workspace.holds(rooms[user])) {
      rooms[user] = workspace.take({ values: 4000 }, rooms[user]);
      workspace.floats.fill(user, rooms[user].at.values / 8, rooms[user].at.values / 8 + 500);
      moves++;
    }
    const first = rooms[user]!.at.values / 8;
    expect([workspace.floats[first], workspace.floats[first + 499]]).toEqual([user, user]);
  }
  expect(moves).toBeLessThan(4 * rooms.length);
});

it('does not grow for users that never come back', () => {
  const workspace = newWorkspace();
  for (let user = 0; user < 1000; user++) workspace.take({ values: 4000 });
  expect(workspace.floats.byteLength).toBe(65_536);
});

it('finds the median that sorting finds, without the missing values', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.integer({ min: -5, max: 40 }), fc.constant(NaN))), (values) => {
      const sorted = values.filter((value) => !Number.isNaN(value)).sort((one, other) => one - other);
      expect(medianOf(Float64Array.from(values))).toBe(
        (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2,
      );
    }),
    { seed: 1 },
  );
});
