import type { z } from 'zod';
import type { Panel } from '@shared/panels';
import type { ImageColumn, TextColumn } from '@shared/table';
import type { Context } from '../context';
import type { Encoding, Preparation } from '../model/encoding';

/** Rows as a method reads them: encoded, scaled and with nothing missing. */
export interface Inputs {
  rows: number;
  /** The number of `encoding.features`. */
  width: number;
  /** Row by row. */
  values: Float64Array;
  /** The pictures themselves, where an input is an image. Their descriptors are among the features. */
  images?: ImageColumn;
}

export interface TrainingSet {
  inputs: Inputs;
  /** One scaled array for each target; exactly one unless the method declares `severalTargets`. */
  targets: Float64Array[];
  /** What each feature and target is, and how it was scaled. */
  encoding: Encoding;
  /**
   * The hole (or site, or sample) of each row, numbered from 0 with no gaps. All tuning and early stopping must hold out
   * whole groups. Where the data have no groups, each row is its own.
   */
  groups: Int32Array;
  groupCount: number;
  /** 1 for rows that the user set apart as a check set. They are present only if the method declares `checkSet`. */
  check?: Uint8Array;
  /** Categories logged on the training rows. They are no inputs: nothing gives them at prediction. */
  logged: TextColumn[];
  seed: number;
}

/** One target's estimates, on the scale of the training targets. */
export interface Prediction {
  estimate: Float64Array;
  variance?: Float64Array;
  /** The ends of a 90% interval. */
  lower?: Float64Array;
  upper?: Float64Array;
  /** Further values for each row, which are passed on unscaled: `slope`, `efficiency`. */
  extras?: Record<string, Float64Array>;
  /** How often something had to be adjusted, keyed by a plural phrase: "systems were regularised". */
  counts?: Record<string, number>;
}

export interface Predictor {
  /** One prediction for each target. A row's result must not depend on the other rows. NaN means no estimate. */
  points(inputs: Inputs): Prediction[] | Promise<Prediction[]>;
  /**
   * Averages over blocks, given their centres and the discretisation (x, y, z offsets from the centre, in the data's own
   * units). Without it the driver averages `points` over the discretisation, and gives no variance or interval.
   */
  blocks?(centres: Inputs, offsets: Float64Array): Prediction[] | Promise<Prediction[]>;
  /** Frees tensors. */
  dispose?(): void;
}

export interface Capabilities {
  /** One fit learns all targets together. Otherwise the driver fits each by itself. */
  severalTargets?: boolean;
  /** Reads x, y and perhaps z, and nothing else. */
  coordinatesOnly?: boolean;
  /** Reads an image, and nothing else. */
  imagesOnly?: boolean;
  /** Its surface swings below zero in barren ground, so the driver takes back the metal that the floor at zero adds. */
  overshoots?: boolean;
  /** Stops or chooses by a check set, where the user gives one. Other methods do not see those rows. */
  checkSet?: boolean;
  /** Calls `context.tensorflow()` in `fit` or in `predictor`, which therefore stay on the job's own thread. */
  tensorflow?: 'fit' | 'fit-and-predict';
}

export interface Preset<Settings> {
  /** What the paper did, and what we had to choose. */
  description: string;
  settings: Partial<Settings & Preparation>;
}

/**
 * A way of estimating. The driver (../model) owns encoding, scaling, log targets, missing values, the floor at zero,
 * chunks, threads and block support. `State` is the fitted model: plain, immutable data.
 */
export interface Method<Settings = Record<string, unknown>, State = unknown> {
  id: string;
  title: string;
  description: string;
  /** Every setting has a default or is optional; one left out is tuned. */
  settings: z.ZodType<Settings> & Pick<z.ZodObject, 'shape'>;
  presets?: Record<string, Preset<Settings>>;
  capabilities: Capabilities;
  /** How it likes its data, unless the user says otherwise. */
  preparation: Partial<Preparation>;
  state: z.ZodType<State>;
  fit(data: TrainingSet, settings: Settings, context: Context): State | Promise<State>;
  predictor(state: State, encoding: Encoding, context: Context): Predictor | Promise<Predictor>;
  /** What the fit chose, and its paper's charts, in the data's own units. */
  describe(state: State, encoding: Encoding): Panel[];
}

const defined = new Map<string, Method>();

/** The default export of a method's folder, which is all that the registry needs. */
export function defineMethod<Settings, State>(method: Method<Settings, State>): Method<Settings, State> {
  defined.set(method.id, method as Method);
  return method;
}

/** How a thread, which is sent only an id, finds the method. The registry would make a cycle: `auto` uses the driver. */
export function definedMethod(id: string): Method {
  const method = defined.get(id);
  if (!method) throw new Error(`The method ${id} is not loaded`);
  return method;
}
