import { z } from 'zod';
import { float32s } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import type { Context, TensorFlow } from '../context';
import type { TrainingSet } from '../methods/method';
import { createRandom, deriveSeed } from '../random';
import type { Split } from '../validation/folds';
import { Adam } from './adam';
import { estimateRows, startingWeights, type Architecture, type Batch } from './architecture';
import { EpochWatch, learningCurveSchema } from './learning-curve';

export const trainedSchema = z.object({ weights: float32s, curve: learningCurveSchema });
export type Trained = z.infer<typeof trainedSchema>;

export interface Plan {
  architecture: Architecture;
  /** Heads the live learning curve. */
  title: string;
  epochs: number;
  batchSize: number;
  learningRate: number;
  /** How many steps without a gain on the held-out rows end the training. */
  patientSteps: number;
}

/** Fills `gradient` with that of half the mean squared error of a batch, and gives the summed squared error. */
export function batchGradient(
  tf: TensorFlow,
  architecture: Architecture,
  network: Pick<Adam, 'weights' | 'gradient'>,
  batch: Batch,
  targets: Float32Array,
): number {
  let squaredError = 0;
  architecture.findGradient(tf, network, batch, (estimates) =>
    estimates.map((estimate, cell) => {
      squaredError += (estimate - targets[cell]) ** 2;
      return (estimate - targets[cell]) / estimates.length;
    }),
  );
  return squaredError;
}

function targetsOf({ targets }: TrainingSet, rows: Int32Array): Float32Array {
  const width = targets.length;
  return new Float32Array(rows.length * width).map((_, cell) => targets[cell % width][rows[Math.floor(cell / width)]]);
}

function rootMeanSquare(estimates: Float64Array[], { targets }: TrainingSet, rows: Int32Array): number {
  let sum = 0;
  for (const [output, estimate] of estimates.entries()) {
    for (const [index, row] of rows.entries()) sum += (estimate[index] - targets[output][row]) ** 2;
  }
  return Math.sqrt(sum / (rows.length * targets.length));
}

/** Trains the network numbered `index` by Adam on shuffled batches, and keeps the epoch best on the held-out rows. */
export function trainNetwork(
  tf: TensorFlow,
  plan: Plan,
  data: TrainingSet,
  { train, test, index }: Split & { index: number },
  context: Context,
): Trained {
  const { architecture, batchSize, epochs } = plan;
  const random = createRandom(deriveSeed(data.seed, index));
  const adam = new Adam(startingWeights(architecture, random), plan.learningRate);
  const stepCount = Math.ceil(train.length / batchSize);
  const watch = new EpochWatch(Math.max(5, Math.ceil(plan.patientSteps / stepCount)));
  const [order, weights] = [train.slice(), adam.weights.slice()];
  for (let epoch = 1; epoch <= epochs && !watch.isOver; epoch++) {
    random.shuffle(order);
    let squaredError = 0;
    for (let step = 0; step < stepCount; step++) {
      const rows = order.subarray((step * order.length) / stepCount, ((step + 1) * order.length) / stepCount);
      const batch = { inputs: data.inputs, rows, viewOf: (): number => random.below(architecture.views) };
      squaredError += batchGradient(tf, architecture, adam, batch, targetsOf(data, rows));
      adam.step();
    }
    if (!Number.isFinite(squaredError)) {
      throw new LodecastError(
        'bad-settings',
        'Training diverged. Lower learningRate, and scale the inputs and target.',
      );
    }
    const heldOutError =
      test.length > 0
        ? rootMeanSquare(estimateRows(tf, architecture, [adam.average], data.inputs, test, 1), data, test)
        : undefined;
    const trainingError = Math.sqrt(squaredError / (order.length * architecture.outputs));
    if (watch.record(trainingError, heldOutError)) weights.set(adam.average);
    context.curve(watch.point(`${plan.title}, network ${index + 1}`, data.encoding));
    context.progress(epoch / epochs);
  }
  return { weights, curve: watch.curve };
}

/** One network for each split, numbered from `firstIndex`. */
export async function trainNetworks(
  plan: Plan,
  data: TrainingSet,
  splits: Split[],
  context: Context,
  firstIndex = 0,
): Promise<Trained[]> {
  const tf = await context.tensorflow();
  return splits.map((split, place) => {
    const span = context.within(place / splits.length, (place + 1) / splits.length);
    return trainNetwork(tf, plan, data, { ...split, index: firstIndex + place }, span);
  });
}
