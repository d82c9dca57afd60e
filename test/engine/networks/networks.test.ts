import { describe, expect, it } from 'vitest';
import { createContext } from '@engine/context';
import cnn from '@engine/methods/cnn';
import { channelMoments, convolutional } from '@engine/methods/cnn/convolutional';
import deepMlp from '@engine/methods/deep-mlp';
import { perceptron } from '@engine/methods/deep-mlp/perceptron';
import type { Encoding } from '@engine/model/encoding';
import { fitModel } from '@engine/model/fit';
import { predictTable } from '@engine/model/predict';
import { Adam } from '@engine/networks/adam';
import { estimateRows, startingWeights } from '@engine/networks/architecture';
import { batchGradient } from '@engine/networks/training';
import { centreCrop } from '@engine/photos/crop';
import { imageColumn } from '@engine/photos/descriptors';
import { cropAt, toneOf, turned } from '@engine/photos/pixels';
import { syntheticOreSample } from '@engine/photos/synthetic-ore';
import { createRandom } from '@engine/random';
import { scoreEstimates } from '@engine/validation/metrics';
import { loadTensorFlow } from '@main/jobs/tensorflow';
import { rowsWhere } from '@shared/arrays';
import type { Backend } from '@shared/session';
import { numberColumn, requireNumbers, tableOf, takeRows } from '@shared/table';
import { BACKENDS, contextOn, hasNative, surfaces } from '@test/support/networks';

const samples = Array.from({ length: 112 }, (_, index) => syntheticOreSample(index));
const images = await imageColumn(
  samples.map(({ photos }) => centreCrop(photos[0])!),
  createContext(),
);
const ore = tableOf([
  images,
  numberColumn(
    'Cu',
    samples.map(({ copper }) => copper),
  ),
]);
const [seen, unseen] = [true, false].map((side) =>
  takeRows(
    ore,
    rowsWhere(112, (row) => row < 48 === side),
  ),
);

it('steps as TensorFlow.js’s own Adam does', async () => {
  const { tf } = await loadTensorFlow('wasm');
  const { normal } = createRandom(1);
  const start = new Float32Array(7).map(normal);
  const [ours, variable, theirs] = [
    new Adam(start, 0.01),
    tf.variable(tf.tensor(start)),
    tf.train.adam(0.01, 0.9, 0.999, 1e-8),
  ];
  for (let step = 0; step < 20; step++) {
    ours.gradient.set(start.map(normal));
    theirs.applyGradients([{ name: variable.name, tensor: tf.tensor(ours.gradient.slice()) }]);
    ours.step();
  }
  for (const [index, weight] of variable.dataSync().entries()) expect(ours.weights[index]).toBeCloseTo(weight, 4);
});

describe.each([
  ['convolutional network', convolutional({ filters: 3, outputs: 2, channels: channelMoments(images.pixels) })],
  [
    'pixel perceptron',
    perceptron({ layers: 2, hidden: 5, tone: toneOf(images.pixels) }, {
      features: [],
      targets: [{}, {}],
    } as unknown as Encoding),
  ],
])('the gradient of the %s', (_, architecture) => {
  const [inputs, rows] = [{ rows: 112, width: 0, values: new Float64Array(), images }, Int32Array.of(3, 9, 20)];
  const [weights, targets] = [startingWeights(architecture, createRandom(2)), Float32Array.of(1, -1, 0.5, 2, 0, -2)];
  async function gradientOn(backend: Backend) {
    const { tf } = await loadTensorFlow(backend);
    const gradient = new Float32Array(weights.length);
    batchGradient(tf, architecture, { weights, gradient }, { inputs, rows, viewOf: () => 0 }, targets);
    return { tf, gradient };
  }

  it.each(BACKENDS)('is the slope of the loss on %s', async (backend) => {
    const { tf, gradient } = await gradientOn(backend);
    const lossAt = (step: number) => {
      const estimates = estimateRows(
        tf,
        architecture,
        [weights.map((weight, index) => weight + step * gradient[index])],
        inputs,
        rows,
        1,
      );
      return targets.reduce((sum, target, cell) => sum + (estimates[cell % 2][cell >> 1] - target) ** 2, 0) / 12;
    };
    const slope = gradient.reduce((sum, value) => sum + value ** 2, 0);
    expect((lossAt(1e-4) - lossAt(-1e-4)) / 2e-4 / slope).toBeCloseTo(1, 2);
  });

  it.skipIf(!hasNative)('is the same on both backends', async () => {
    const [native, wasm] = [(await gradientOn('native')).gradient, (await gradientOn('wasm')).gradient];
    expect(Math.max(...native.map((value, index) => Math.abs(value - wasm[index])))).toBeLessThan(1e-5);
  });
});

describe.each(BACKENDS)('on the %s backend', (backend) => {
  const context = contextOn(backend);

  it('deep-mlp learns two surfaces from a table', async () => {
    const [targets, truth] = [['wave', 'bowl'], surfaces(100, 0, 2)];
    const settings = { hidden: 32, restarts: 1, epochs: 40 };
    const model = await fitModel(
      { method: deepMlp, settings, table: surfaces(300, 0.1), targets, inputs: ['a', 'b'], seed: 1 },
      context,
    );
    const { estimates } = await predictTable(deepMlp, model, truth, context);
    for (const [index, name] of targets.entries()) {
      expect(scoreEstimates(requireNumbers(truth, name).values, estimates[index].estimate).r2).toBeGreaterThan(0.95);
    }
  });

  it('cnn learns grade from scratch, estimates alike however a picture is turned, and leaks no tensor', async () => {
    const tf = await context.tensorflow();
    const before = tf.memory().numTensors;
    const settings = { restarts: 1, epochs: 40, earlyStopping: false };
    const model = await fitModel(
      { method: cnn, settings, table: seen, targets: ['Cu'], inputs: ['image'], seed: 1 },
      context,
    );
    const [{ estimate }] = (await predictTable(cnn, model, unseen, context)).estimates;
    expect(scoreEstimates(requireNumbers(unseen, 'Cu').values, estimate).r2).toBeGreaterThan(0.7);
    const views = await imageColumn(
      [1, 4, 7].map((symmetry) => turned(cropAt(images, 48), symmetry)),
      context,
    );
    for (const value of (await predictTable(cnn, model, tableOf([views]), context)).estimates[0].estimate) {
      expect(value).toBeCloseTo(estimate[0], 4);
    }
    expect(tf.memory().numTensors).toBe(before);
  });
});

it('gives the preset ore-photo 4,096 inputs, and refuses it on a table', async () => {
  const request = { method: deepMlp, preset: 'ore-photo', settings: { epochs: 1 }, seed: 1 };
  const { members } = await fitModel(
    { ...request, table: seen, targets: ['Cu'], inputs: ['image'] },
    contextOn('wasm'),
  );
  expect(deepMlp.state.parse(members[0].state).members[0].weights).toHaveLength(4097 * 100 + 101 * 100 + 101);
  const onTable = fitModel({ ...request, table: surfaces(20, 0), targets: ['wave'], inputs: ['a'] }, contextOn('wasm'));
  await expect(onTable).rejects.toThrow(/photo set/);
});
