import { z } from 'zod';
import { LodecastError } from '@shared/errors';
import { countOf } from '@shared/number-format';
import type { Context, TensorFlow } from '../../context';
import { sizesSchema, trainAtBestSize } from '../../networks/sizing';
import type { Split } from '../../validation/folds';
import type { TrainingSet } from '../method';
import { memberSchema, trainMember, trainMembers, type Committee, type Member } from './member';
import { trainerSchema, type AnnSettings } from './settings';
import { shapeSchema, weightCount, type Shape } from './shape';

export const stateSchema = z.object({
  shape: shapeSchema,
  trainer: trainerSchema,
  members: z.array(memberSchema),
  sizes: sizesSchema,
});
export type AnnState = z.infer<typeof stateSchema>;

/** An epoch of Levenberg-Marquardt takes time as the cube of the weights. */
const MOST_WEIGHTS = 5000;
const TUNED_SIZES = [2, 4, 8, 16, 32];
const MOST_TUNED_WEIGHTS = 300;
/** From this many multiplications in JᵀJ, TensorFlow repays the copying. */
const LARGE_PRODUCT = 3e8;

function shapeFor(data: TrainingSet, { activation, outputActivation, outputBias }: AnnSettings, hidden: number): Shape {
  return { inputs: data.inputs.width, hidden, outputs: data.targets.length, activation, outputActivation, outputBias };
}

function refuseUnreachableTargets({ targets }: TrainingSet, { outputActivation }: AnnSettings): void {
  if (outputActivation === 'linear') return;
  const [lowest, scaling] = outputActivation === 'logistic' ? [0, 'zero-to-one'] : [-1, 'minus-one-to-one'];
  if (targets.every((target) => target.every((value) => value > lowest - 1e-9 && value < 1 + 1e-9))) return;
  throw new LodecastError(
    'bad-settings',
    `A ${outputActivation} output lies between ${lowest} and 1, and the target does not. Set targetScaling to ${scaling}.`,
  );
}

function refuseTooManyWeights({ shape, settings }: Committee): void {
  if (settings.trainer === 'momentum' || weightCount(shape) <= MOST_WEIGHTS) return;
  throw new LodecastError(
    'too-large',
    `This network has ${countOf(weightCount(shape), 'weight')}, and Levenberg-Marquardt takes at most ` +
      `${countOf(MOST_WEIGHTS, 'weight')}. Use fewer hidden units or inputs, the momentum trainer, or deep-mlp.`,
  );
}

/** TensorFlow, where it is asked for or is the faster. Our own kernel outruns its WebAssembly backend. */
async function tensorFlowFor({ data, settings, shape }: Committee, context: Context): Promise<TensorFlow | undefined> {
  if (settings.trainer === 'momentum' || settings.products === 'built-in') return undefined;
  if (settings.products === 'tensorflow') return context.tensorflow();
  if (data.inputs.rows * weightCount(shape) ** 2 < LARGE_PRODUCT) return undefined;
  const tf = await context.tensorflow().catch((error: unknown) => {
    // A worker thread has none. A backend that the user chose and that cannot load is still an error.
    if (error instanceof LodecastError && error.code === 'internal') return undefined;
    throw error;
  });
  return tf?.getBackend() === 'tensorflow' ? tf : undefined;
}

async function train(committee: Committee, splits: Split[], firstIndex: number, context: Context): Promise<Member[]> {
  refuseTooManyWeights(committee);
  const seats = splits.map((split, index) => ({ ...split, index: firstIndex + index }));
  const tf = await tensorFlowFor(committee, context);
  if (!tf) return context.map(trainMembers, committee, seats);
  const members: Member[] = [];
  for (const [index, seat] of seats.entries()) {
    members.push(
      await trainMember(committee, seat, context.within(index / seats.length, (index + 1) / seats.length), tf),
    );
  }
  return members;
}

/** Doubling sizes, from one that the number of rows can surely support. */
function sizesToTry(data: TrainingSet, settings: AnnSettings): number[] {
  const affordable = TUNED_SIZES.filter(
    (hidden, index) => index === 0 || weightCount(shapeFor(data, settings, hidden)) <= MOST_TUNED_WEIGHTS,
  );
  return affordable.filter((hidden) => hidden >= Math.min(affordable.at(-1)!, data.inputs.rows < 1000 ? 4 : 8));
}

export async function fitNetworks(data: TrainingSet, settings: AnnSettings, context: Context): Promise<AnnState> {
  refuseUnreachableTargets(data, settings);
  const { inputs, targets, encoding, seed } = data;
  const shared = { inputs: { ...inputs, images: undefined }, targets, encoding, seed };
  const { hidden, members, sizes } = await trainAtBestSize(
    data,
    {
      ...settings,
      candidates: settings.hidden ? [settings.hidden] : sizesToTry(data, settings),
      trialCount: inputs.rows < 5000 ? 5 : 2,
      train: (size, ...rest) => train({ data: shared, settings, shape: shapeFor(data, settings, size) }, ...rest),
    },
    context,
  );
  return { shape: shapeFor(data, settings, hidden), trainer: settings.trainer, members, sizes };
}
