import type { TensorFlow } from '../context';
import type { Inputs, Predictor } from '../methods/method';
import type { Random } from '../random';

export interface Parameter {
  shape: number[];
  /** The standard deviation of its random start. */
  spread: number;
}

/** Some rows, and the view to take of each in turn. */
export interface Batch {
  inputs: Inputs;
  rows: Int32Array;
  viewOf(): number;
}

/** A network whose weights lie in one flat array. Its estimates are a row of outputs for each row of a batch. */
export interface Architecture {
  parameters: Parameter[];
  outputs: number;
  /** How many views there are of each row. Training draws one at random, and an estimate averages them all. */
  views: number;
  /** The most rows to pass through at once when estimating. */
  chunkRows: number;
  /** Shows `take` the estimates of each set of weights in turn. */
  estimate(tf: TensorFlow, members: Float32Array[], batch: Batch, take: (estimates: Float32Array) => void): void;
  /** Fills `gradient`. `slopesOf` gives the slope of the loss in each estimate. */
  findGradient(
    tf: TensorFlow,
    network: { weights: Float32Array; gradient: Float32Array },
    batch: Batch,
    slopesOf: (estimates: Float32Array) => Float32Array,
  ): void;
}

export const sizeOf = ({ shape }: Parameter): number => shape.reduce((size, length) => size * length, 1);

export const parameterCount = ({ parameters }: Architecture): number =>
  parameters.reduce((count, parameter) => count + sizeOf(parameter), 0);

/** Weights and biases of a layer of ReLU units, started after He and others (2015). */
export function reluLayer(fan: number[], units: number, biasSpread = 0): Parameter[] {
  const weights = { shape: [...fan, units], spread: 1 };
  return [
    { ...weights, spread: Math.sqrt((2 * units) / sizeOf(weights)) },
    { shape: [units], spread: biasSpread },
  ];
}

/** A linear layer that starts near zero, so that the first estimates are near the mean. */
export function outputLayer(fan: number, outputs: number): Parameter[] {
  return [
    { shape: [fan, outputs], spread: 0.1 / Math.sqrt(fan) },
    { shape: [outputs], spread: 0 },
  ];
}

export function startingWeights(architecture: Architecture, random: Random): Float32Array {
  const weights = new Float32Array(parameterCount(architecture));
  let next = 0;
  for (const parameter of architecture.parameters) {
    for (const end = next + sizeOf(parameter); next < end; next++) weights[next] = parameter.spread * random.normal();
  }
  return weights;
}

/** The mean estimate of several sets of weights over the first `views` views, as one array for each output. */
export function estimateRows(
  tf: TensorFlow,
  architecture: Architecture,
  members: Float32Array[],
  inputs: Inputs,
  rows: Int32Array,
  views = architecture.views,
): Float64Array[] {
  const { outputs, chunkRows } = architecture;
  const estimates = Array.from({ length: outputs }, () => new Float64Array(rows.length));
  for (let first = 0; first < rows.length; first += chunkRows) {
    for (let view = 0; view < views; view++) {
      const batch = { inputs, rows: rows.subarray(first, first + chunkRows), viewOf: (): number => view };
      architecture.estimate(tf, members, batch, (values) => {
        for (let cell = 0; cell < values.length; cell++) {
          estimates[cell % outputs][first + Math.floor(cell / outputs)] += values[cell] / (views * members.length);
        }
      });
    }
  }
  return estimates;
}

export function averagingPredictor(
  tf: TensorFlow,
  architecture: Architecture,
  members: { weights: Float32Array }[],
): Predictor {
  const weights = members.map((member) => member.weights);
  return {
    points(inputs) {
      const rows = new Int32Array(inputs.rows).map((_, row) => row);
      return estimateRows(tf, architecture, weights, inputs, rows).map((estimate) => ({ estimate }));
    },
  };
}
