import { axesOf } from '@engine/geostats/ellipsoid';
import { binsOf, directionalSums } from '@engine/geostats/experimental';
import { interleave } from '@engine/geostats/samples';
import { createRandom } from '@engine/random';
import { numberColumn, tableOf } from '@shared/table';
import { estimatesOf, fitOn } from './speed-learners';
import { askGstat } from './speed-peers';
import { copperCreek, gridOver, inputsOfColumns, sameValues, timed, type Race, type Ratio } from './speed-support';

const AXES = ['x', 'y', 'z'] as const;

async function kriging(scale: number): Promise<Ratio[]> {
  const [nugget, sill, range, neighbours] = [0.06, 0.14, 250, 24];
  const { inputs, target } = copperCreek(scale, [...AXES], { standardised: false });
  // Moving each sample by millimetres parts the coincident ones, on which gstat fails, and settles ties in the search.
  const random = createRandom(1);
  const axes = inputs.map(({ name, values }, axis) =>
    numberColumn(
      name,
      values.map((value) => value + 0.01 * random.uniform()),
      { role: AXES[axis] },
    ),
  );
  const grid = gridOver(axes, 216_000 * scale);
  const variogram = { nugget, structures: [{ type: 'spherical', sill, ranges: [range, range, range] }] };
  const table = tableOf([...axes, numberColumn('grade', target)]);
  const [ours, estimates] = await timed(5, async () =>
    estimatesOf(await fitOn(table, 'kriging', { variogram, neighbours }), tableOf(grid)),
  );
  const given = { points: inputsOfColumns(axes).values, target, blocks: inputsOfColumns(grid).values };
  const { seconds, values } = askGstat('kriging', 5, { ...given, model: [nugget, sill, range, neighbours] });
  // Lodecast gives no negative grade.
  const floored = values.map((value) => Math.max(0, value));
  const [work, accuracy] = ['Kriging, 24 neighbours: 216,000 block centres', sameValues(estimates, floored, 1e-3)];
  return [{ work, peer: 'gstat', ours, theirs: seconds[0], target: 8, accuracy }];
}

async function variograms(scale: number): Promise<Ratio[]> {
  const [azimuths, lag, lagCount, tolerance] = [[0, 45, 90, 135], 40, 15, 22.5];
  const { inputs, target, holes } = copperCreek(scale, ['x', 'y'], { standardised: false });
  const samples = { points: interleave(inputs.map(({ values }) => values)), values: target, groups: holes };
  const axes = azimuths.flatMap((azimuth) => [...axesOf([azimuth, 0, 0]).subarray(0, 3)]);
  const [ours, { sums, variance }] = await timed(2, () =>
    directionalSums(samples, { lag, lagCount }, { axes, tolerance }, Infinity),
  );
  const given = { points: samples.points, target, azimuths, lags: [lag, lagCount, tolerance] };
  const { seconds, values } = askGstat('variograms', 2, given);
  // gstat counts samples at one place as a pair of the first lag, and we do not.
  const pastFirstLag = (_: number, bin: number): boolean => bin % lagCount > 0;
  const gammas = sums.flatMap((each) => binsOf(each, variance)).map(({ variogram }) => variogram);
  const accuracy = sameValues(gammas.filter(pastFirstLag), values.filter(pastFirstLag), 1e-4);
  return [
    { work: 'Variograms: 4 directions, every pair', peer: 'gstat', ours, theirs: seconds[0], target: 4, accuracy },
  ];
}

export const geostatsRaces: Record<string, Race> = { kriging, variograms };
