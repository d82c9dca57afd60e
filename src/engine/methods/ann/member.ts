import { z } from 'zod';
import { float32s, float64s } from '@shared/arrays';
import { countOf } from '@shared/number-format';
import { defineTask, type Context, type TensorFlow } from '../../context';
import { EpochWatch, learningCurveSchema } from '../../networks/learning-curve';
import { createRandom, deriveSeed } from '../../random';
import type { Split } from '../../validation/folds';
import type { TrainingSet } from '../method';
import { onTensorFlow } from './jacobian';
import { byMoments } from './moments';
import { blocksOf, squaredErrorOf, type Blocks } from './network';
import type { AnnSettings } from './settings';
import { nguyenWidrow, type Shape } from './shape';
import { decayForRatio, gradientDescent, levenbergMarquardt, type Training } from './trainers';

/** One of the networks that are averaged. */
export const memberSchema = z.object({
  weights: float64s,
  curve: learningCurveSchema,
  /** γ after each epoch; empty without Bayesian regularisation. */
  effectiveParameters: float32s,
});
export type Member = z.infer<typeof memberSchema>;

export interface Committee {
  data: Pick<TrainingSet, 'inputs' | 'targets' | 'encoding' | 'seed'>;
  settings: AnnSettings;
  shape: Shape;
}

export interface Seat extends Split {
  index: number;
}

function startTraining(
  { shape, settings }: Committee,
  rows: Blocks,
  start: Float64Array,
  context: Context,
  tf?: TensorFlow,
): Training {
  if (settings.trainer === 'momentum')
    return gradientDescent(shape, rows, start, settings.learningRate, settings.momentum);
  const decays = {
    bayesian: 'evidence',
    'levenberg-marquardt': 0,
    weighted: decayForRatio(settings.performanceRatio, rows.rowCount * shape.outputs, start.length),
  } as const;
  const linearise = tf ? onTensorFlow(shape, rows, tf) : byMoments(shape, rows, context);
  return levenbergMarquardt(shape, rows, start, linearise, decays[settings.trainer]);
}

/** A small held-out set gives a noisy error, and its epochs cost little, so it waits longer. */
function patienceFor(settings: AnnSettings, rowCount: number): number {
  return (settings.trainer === 'momentum' ? 50 : 1) * (rowCount < 1000 ? 20 : 6);
}

/** The large products run on TensorFlow where it is given. */
export async function trainMember(
  committee: Committee,
  seat: Seat,
  context: Context,
  tf?: TensorFlow,
): Promise<Member> {
  const { data, settings, shape } = committee;
  const rows = blocksOf(data.inputs, data.targets, { picked: seat.train });
  const heldOut = seat.test.length > 0 ? blocksOf(data.inputs, data.targets, { picked: seat.test }) : undefined;
  const rootMean = (sum: number, { rowCount }: Blocks): number => Math.sqrt(sum / rowCount / shape.outputs);
  const epochs = settings.epochs ?? (settings.trainer === 'momentum' ? 5000 : 100);
  const watch = new EpochWatch(patienceFor(settings, rows.rowCount));
  const gammas: number[] = [];
  let weights = nguyenWidrow(shape, data.encoding.features, createRandom(deriveSeed(data.seed, seat.index)));
  let done = 0;
  for await (const epoch of startTraining(committee, rows, weights, context, tf)) {
    const heldOutError = heldOut && rootMean(squaredErrorOf(shape, heldOut, epoch.weights), heldOut);
    if (watch.record(rootMean(epoch.squaredError, rows), heldOutError)) weights = epoch.weights;
    if (epoch.effectiveParameters !== undefined) gammas.push(epoch.effectiveParameters);
    if (done++ % Math.ceil(epochs / 500) === 0) {
      if (seat.index === 0) context.curve(watch.point(countOf(shape.hidden, 'hidden unit'), data.encoding));
      context.progress(done / epochs);
    }
    if (watch.isOver || done === epochs) break;
  }
  return { weights, curve: watch.curve, effectiveParameters: Float32Array.from(gammas) };
}

export const trainMembers = defineTask<Committee, Seat, Member>(
  'ann.members',
  (committee) => (seat, context) => trainMember(committee, seat, context),
);
