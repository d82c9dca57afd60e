import { sampleRows } from '@engine/explain/background';
import { explainRows } from '@engine/explain/explain';
import { stateSchema } from '@engine/methods/ann/fit';
import { onTensorFlow } from '@engine/methods/ann/jacobian';
import { byMoments } from '@engine/methods/ann/moments';
import { blocksOf } from '@engine/methods/ann/network';
import { nguyenWidrow, type Shape } from '@engine/methods/ann/shape';
import { levenbergMarquardt } from '@engine/methods/ann/trainers';
import deepMlp from '@engine/methods/deep-mlp';
import type { Inputs } from '@engine/methods/method';
import { preparationSchema } from '@engine/model/encoding';
import { learnEncoding } from '@engine/model/learn-encoding';
import { CROP_PIXELS, greyAt, toneOf } from '@engine/photos/pixels';
import { createRandom } from '@engine/random';
import { rowsWhere } from '@shared/arrays';
import { numberColumn } from '@shared/table';
import { fitOn, trainingSetOf } from './speed-learners';
import { askPython } from './speed-peers';
import {
  context,
  contextOn,
  copperCreek,
  inEpoch,
  inputsOfColumns,
  noWorse,
  rmse,
  sameValues,
  timed,
} from './speed-support';
import type { Race, Ratio } from './speed-support';

type Backend = 'native' | 'wasm';

const FIVE_INPUTS = ['x', 'y', 'z', 'dip', 'azimuth'];
const SIDE = 64;

async function bayesian(scale: number, backend: Backend): Promise<Ratio[]> {
  const epochs = 10;
  const { inputs, targets, encoding } = trainingSetOf(copperCreek(scale, FIVE_INPUTS));
  const shape: Shape = {
    inputs: 5,
    hidden: 50,
    outputs: 1,
    activation: 'tanh',
    outputActivation: 'linear',
    outputBias: true,
  };
  const weights = nguyenWidrow(shape, encoding.features, createRandom(1));
  // The method makes the same choice for a network of this size.
  const tf = backend === 'native' ? await context.tensorflow() : undefined;
  const [ours, squaredError] = await timed(10, async () => {
    const rows = blocksOf(inputs, targets);
    const linearise = tf ? onTensorFlow(shape, rows, tf) : byMoments(shape, rows, context);
    return (await inEpoch(epochs, levenbergMarquardt(shape, rows, weights, linearise, 'evidence'))).squaredError;
  });
  const { seconds, values } = askPython('bayesian', 10, {
    inputs: inputs.values,
    target: targets[0],
    weights,
    epochs: [epochs],
  });
  const times = { ours: ours / epochs, theirs: seconds[0] / epochs };
  const accuracy = noWorse(Math.sqrt(squaredError / inputs.rows), values[0]);
  return [{ work: 'Bayesian network epoch, 5 inputs, 50 units', peer: 'NumPy', ...times, target: 2, accuracy }];
}

async function shap(scale: number): Promise<Ratio[]> {
  const { table, inputs, target } = copperCreek(scale, FIVE_INPUTS);
  const model = await fitOn(table, 'ann', { hidden: 50, epochs: 5, restarts: 1, products: 'built-in' });
  const [explained, standIns] = [sampleRows(table.rowCount, 200, 1), sampleRows(table.rowCount, 20, 2)];
  const background = {
    rows: inputs.map(() => standIns),
    weights: Float64Array.from(standIns, () => 1 / standIns.length),
  };
  const [ours, { targets }] = await timed(100, () =>
    explainRows({ model, columns: inputs, background }, explained, 1, context),
  );
  const [{ weights }] = stateSchema.parse(model.members[0].state).members;
  const given = { inputs: inputsOfColumns(inputs).values, target, weights, explained, background: standIns };
  const { seconds, values } = askPython('kernel-shap', 100, given);
  const accuracy = sameValues(
    targets[0].contributions.flatMap((each) => [...each]),
    values,
    1e-4,
  );
  return [
    { work: 'Kernel SHAP: 200 rows of that network', peer: 'shap', ours, theirs: seconds[0], target: 5, accuracy },
  ];
}

/** Synthetic pictures of bright grains on a dark ground. The target is their share, standardised. */
function speckledPictures(rows: number, seed: number): { inputs: Required<Inputs>; target: Float64Array } {
  const random = createRandom(seed);
  const shares = Array.from({ length: rows }, () => random.uniform());
  const pixels = new Uint8Array(3 * rows * CROP_PIXELS);
  for (let pixel = 0; pixel < rows * CROP_PIXELS; pixel++) {
    pixels.fill(random.uniform() < shares[Math.floor(pixel / CROP_PIXELS)] ? 200 : 60, 3 * pixel, 3 * pixel + 3);
  }
  const images = {
    kind: 'image' as const,
    name: 'image',
    side: SIDE,
    pixels,
    descriptorNames: [],
    descriptors: new Float32Array(),
  };
  const target = Float64Array.from(shares, (share) => (share - 0.5) * Math.sqrt(12));
  return { inputs: { rows, width: 0, values: new Float64Array(), images }, target };
}

async function perceptron(scale: number, backend: Backend): Promise<Ratio[]> {
  const [epochs, batchSize, learningRate, runs] = [5, 32, 1e-4, 3];
  const own = contextOn(backend);
  const tf = await own.tensorflow();
  const [train, test] = [speckledPictures(Math.round(1000 * scale), 1), speckledPictures(200, 2)];
  const { rows } = train.inputs;
  const encoding = learnEncoding(
    [],
    [numberColumn('grade', train.target)],
    preparationSchema.parse({ targetScaling: 'none' }),
  );
  const data = {
    inputs: train.inputs,
    targets: [train.target],
    encoding,
    groups: rowsWhere(rows),
    groupCount: rows,
    logged: [],
    seed: 1,
  };
  const settings = {
    pixels: true,
    layers: 2,
    hidden: 100,
    restarts: 1,
    earlyStopping: false,
    epochs,
    batchSize,
    learningRate,
  };
  const [ours, state] = await timed(runs, () => deepMlp.fit(data, settings, own));
  const [{ estimate }] = await (await deepMlp.predictor(state, encoding, own)).points(test.inputs);

  const { mean, spread } = toneOf(train.inputs.images.pixels);
  const [inputs, tested] = [train, test].map(({ inputs: { images } }) =>
    new Float32Array(images.pixels.length / 3).map((_, pixel) => (greyAt(images.pixels, pixel) - mean) / spread),
  );
  const scikit = askPython('perceptron', runs, {
    inputs,
    target: train.target,
    tested,
    settings: [epochs, batchSize, learningRate],
  });
  const [pixels, target] = [tf.tensor2d(inputs, [rows, CROP_PIXELS]), tf.tensor2d([...train.target], [rows, 1])];
  const [layersSeconds, layersModel] = await timed(runs, async () => {
    const hidden = [CROP_PIXELS, 100].map((inputDim) => tf.layers.dense({ inputDim, units: 100, activation: 'relu' }));
    const model = tf.sequential({ layers: [...hidden, tf.layers.dense({ units: 1 })] });
    model.compile({ optimizer: tf.train.adam(learningRate), loss: 'meanSquaredError' });
    await model.fit(pixels, target, { epochs, batchSize, verbose: 0 });
    return model;
  });
  const [layersEstimates] = [layersModel.predict(tf.tensor2d(tested, [test.inputs.rows, CROP_PIXELS]))].flat();
  const [peer, theirs, values] =
    scikit.seconds[0] < layersSeconds
      ? ['scikit-learn (faster than tfjs)', scikit.seconds[0], scikit.values]
      : ['tfjs `model.fit` (faster than scikit-learn)', layersSeconds, layersEstimates.dataSync()];
  const accuracy = noWorse(rmse(estimate, test.target), rmse(values, test.target));
  const work = 'Photo perceptron epoch, 1,000 × 4,096 → 100 → 100';
  return [{ work, peer, ours: ours / epochs, theirs: theirs / epochs, target: 2, accuracy }];
}

export const networkRaces: Record<string, Race> = {
  bayesian: (scale) => bayesian(scale, 'native'),
  shap,
  perceptron: (scale) => perceptron(scale, 'native'),
};

/** What a computer without TensorFlow's native library gets. */
export const wasmRaces: Record<string, Race> = {
  'bayesian-wasm': (scale) => bayesian(scale, 'wasm'),
  'perceptron-wasm': (scale) => perceptron(scale, 'wasm'),
};
