import { startSystem } from '@engine/methods/anfis/partition';
import { learn } from '@engine/methods/anfis/hybrid';
import { SET_SIZE } from '@engine/methods/anfis/shapes';
import { unitInputs } from '@engine/methods/anfis/system';
import { sigmaScorer } from '@engine/methods/grnn/tuning';
import type { TrainingSet } from '@engine/methods/method';
import { methodNamed } from '@engine/methods/registry';
import { preparationSchema } from '@engine/model/encoding';
import { fitModel, type FittedModel } from '@engine/model/fit';
import { learnEncoding } from '@engine/model/learn-encoding';
import { predictTable } from '@engine/model/predict';
import { renumberGroups } from '@engine/model/training-set';
import { ladder } from '@engine/tuning/curve';
import { someRows } from '@engine/tuning/held-out';
import { gather, rowsWhere } from '@shared/arrays';
import type { Settings } from '@shared/items';
import { numberColumn, tableOf, takeRows, type Table } from '@shared/table';
import { askPython } from './speed-peers';
import {
  context,
  copperCreek,
  gridOver,
  inEpoch,
  inputsOfColumns,
  noWorse,
  rmse,
  sameValues,
  timed,
} from './speed-support';
import type { Composites, Race, Ratio } from './speed-support';

const AXES = ['x', 'y', 'z'];
const UNSCALED = { inputScaling: 'none', targetScaling: 'none' };

export function fitOn(table: Table, id: string, settings: Settings): Promise<FittedModel> {
  const inputs = table.columns.slice(0, -1).map(({ name }) => name);
  const request = { table, inputs, targets: ['grade'], settings: { ...UNSCALED, ...settings }, seed: 1 };
  return fitModel({ ...request, method: methodNamed(id) }, context);
}

export async function estimatesOf(model: FittedModel, table: Table): Promise<Float64Array> {
  return (await predictTable(methodNamed(model.method), model, table, context)).estimates[0].estimate;
}

function treeRace(id: string, title: string, peer: string, runs: number, settings: Settings): Race {
  return async (scale) => {
    const { table, inputs, target, heldOut } = copperCreek(scale, AXES);
    const grid = gridOver(inputs, 1e6 * scale);
    const [fitting, model] = await timed(runs, () => fitOn(table, id, settings));
    const [predicting] = await timed(runs, () => estimatesOf(model, tableOf(grid)));
    const given = { inputs: inputsOfColumns(inputs).values, target, blocks: inputsOfColumns(grid).values, heldOut };
    const { seconds, values } = askPython(id, runs, given);

    const [train, test] = [0, 1].map((side) => rowsWhere(table.rowCount, (row) => heldOut[row] === side));
    const estimates = await estimatesOf(await fitOn(takeRows(table, train), id, settings), takeRows(table, test));
    const accuracy = noWorse(rmse(estimates, gather(target, test)), rmse(values, gather(target, test)));
    return [
      { work: `${title}: fit 100 trees`, peer, ours: fitting, theirs: seconds[0], target: 2, accuracy },
      { work: `${title}: predict 1M blocks`, peer, ours: predicting, theirs: seconds[1], target: 2, accuracy },
    ];
  };
}

async function knn(scale: number): Promise<Ratio[]> {
  const { table, inputs, target } = copperCreek(scale, AXES);
  const grid = gridOver(inputs, 1e6 * scale);
  const [ours, estimates] = await timed(2, async () =>
    estimatesOf(await fitOn(table, 'knn', { neighbours: 28 }), tableOf(grid)),
  );
  const given = { inputs: inputsOfColumns(inputs).values, target, blocks: inputsOfColumns(grid).values };
  const { seconds, values } = askPython('knn', 2, given);
  const [theirs, accuracy] = [seconds[0] + seconds[1], sameValues(estimates, values, 1e-4)];
  return [{ work: 'kNN (28): 1M blocks', peer: 'scikit-learn', ours, theirs, target: 4, accuracy }];
}

async function svr(scale: number): Promise<Ratio[]> {
  const { table, inputs, target } = copperCreek(scale, AXES);
  const grid = gridOver(inputs, 50_000 * scale);
  const settings = { c: 3, epsilon: 0.1, sigma: 0.3 };
  const [fitting, model] = await timed(1, () => fitOn(table, 'svr', settings));
  const [predicting, estimates] = await timed(1, () => estimatesOf(model, tableOf(grid)));
  const given = { inputs: inputsOfColumns(inputs).values, target, blocks: inputsOfColumns(grid).values };
  const { seconds, values } = askPython('svr', 1, { ...given, settings: Object.values(settings) });
  const [peer, accuracy] = ['libsvm in scikit-learn', sameValues(estimates, values, 0.01)];
  return [
    { work: 'SVR: fit', peer, ours: fitting, theirs: seconds[0], target: 2, accuracy },
    { work: 'SVR: predict 50,000', peer, ours: predicting, theirs: seconds[1], target: 5, accuracy },
  ];
}

export function trainingSetOf({ inputs, target, holes }: Composites): TrainingSet {
  const encoding = learnEncoding(inputs, [numberColumn('grade', target)], preparationSchema.parse(UNSCALED));
  return {
    inputs: inputsOfColumns(inputs),
    targets: [target],
    encoding,
    ...renumberGroups(holes),
    logged: [],
    seed: 1,
  };
}

async function grnn(scale: number): Promise<Ratio[]> {
  const data = trainingSetOf(copperCreek(scale, AXES));
  const [everyRow, sigmas] = [rowsWhere(data.inputs.rows), ladder(0.007, 2, 10)];
  const [ours, errors] = await timed(6, () =>
    sigmaScorer(data, 'euclidean', everyRow, context)(sigmas, Float64Array.of(1, 1, 1)),
  );
  const given = { inputs: data.inputs.values, target: data.targets[0], holes: data.groups, sigmas };
  const { seconds, values } = askPython('grnn', 6, { ...given, tested: someRows(everyRow, 4000, data.seed) });
  const accuracy = sameValues(errors, values, 1e-3);
  return [{ work: 'GRNN: search of 10 σ on 4,000 rows', peer: 'NumPy', ours, theirs: seconds[0], target: 2, accuracy }];
}

async function anfis(scale: number): Promise<Ratio[]> {
  const [epochs, ridge, step] = [20, 1e-5, 0.02];
  const { inputs, targets, encoding } = trainingSetOf(copperCreek(scale, AXES));
  const { features } = encoding;
  const examples = { inputs: unitInputs(inputs, features), target: targets[0], weights: targets[0].map(() => 1) };
  const start = startSystem({ partition: 'clusters', sets: 16, shape: 'gaussian', features, seed: 1 }, examples);
  const [ours, { error }] = await timed(20, () => inEpoch(epochs, learn(start, examples, ridge, step)));
  const [centres, spreads] = [0, 1].map((place) =>
    Array.from(start.ruleSets, (set) => start.sets[SET_SIZE * set + place]),
  );
  const given = { inputs: examples.inputs.values, target: targets[0], anchors: start.anchors, centres, spreads };
  const { seconds, values } = askPython('anfis', 20, { ...given, settings: [epochs, ridge, step] });
  const times = { ours: ours / epochs, theirs: seconds[0] / epochs };
  const accuracy = sameValues([Math.sqrt(error)], values, 1e-3);
  return [{ work: 'ANFIS epoch, 16 rules', peer: 'NumPy', ...times, target: 2, accuracy }];
}

const FOREST = { trees: 100, leafRows: 1 };

export const learnerRaces: Record<string, Race> = {
  'extra-trees': treeRace('extra-trees', 'Extra trees', 'scikit-learn', 4, FOREST),
  'random-forest': treeRace('random-forest', 'Random forest', 'scikit-learn', 4, FOREST),
  boosting: treeRace('boosting', 'Boosting', 'LightGBM', 10, { trees: 100, leaves: 31, leafRows: 20 }),
  knn,
  svr,
  grnn,
  anfis,
};
