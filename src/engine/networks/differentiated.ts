import type { Tensor } from '@tensorflow/tfjs';
import type { TensorFlow } from '../context';
import { sizeOf, type Architecture, type Batch, type Parameter } from './architecture';

/** A network written as TensorFlow's operations. */
export interface Graph {
  parameters: Parameter[];
  input(tf: TensorFlow, batch: Batch): Tensor;
  /** Gives a row of outputs for each row of the batch. */
  forward(tf: TensorFlow, input: Tensor, parameters: Tensor[]): Tensor;
}

function asTensors(tf: TensorFlow, parameters: Parameter[], weights: Float32Array): Tensor[] {
  let end = 0;
  return parameters.map((parameter) => tf.tensor(weights.subarray(end, (end += sizeOf(parameter))), parameter.shape));
}

/** Lets TensorFlow work out the gradient. The weights live outside it, so no tensor outlives a step. */
export function differentiated({
  parameters,
  input,
  forward,
}: Graph): Pick<Architecture, 'parameters' | 'estimate' | 'findGradient'> {
  return {
    parameters,
    estimate(tf, members, batch, take) {
      tf.tidy(() => {
        const given = input(tf, batch);
        for (const weights of members)
          take(forward(tf, given, asTensors(tf, parameters, weights)).dataSync<'float32'>());
      });
    },
    findGradient(tf, { weights, gradient }, batch, slopesOf) {
      tf.tidy(() => {
        const given = input(tf, batch);
        const slopes = tf.grads((...tensors) => {
          const estimates = forward(tf, given, tensors);
          // Held constant, the loss's slopes weigh each estimate's gradient as the loss does, with fewer operations.
          return tf.mul(estimates, tf.tensor(slopesOf(estimates.dataSync<'float32'>()), estimates.shape));
        })(asTensors(tf, parameters, weights));
        let next = 0;
        for (const slope of slopes) gradient.set(slope.dataSync(), (next += slope.size) - slope.size);
      });
    },
  };
}
