// The Jacobian J of a network's errors e, written out.
import type { TensorFlow } from '../../context';
import { Pass, type Blocks } from './network';
import { hiddenFan, outputFan, outputStart, type Shape } from './shape';

/** Writes the lower triangle of JᵀJ, and Jᵀe, at these weights. */
export type Linearise = (weights: Float64Array, curvature: Float64Array, gradient: Float64Array) => Promise<void>;

/** Rows in a block, for TensorFlow to repay the hand-over. */
export const TENSORFLOW_BLOCK_ROWS = 4096;
/** TensorFlow has no symmetric product. Taking the columns in strips spares most of the upper triangle. */
const STRIP_COLUMNS = 96;

/** What a column of one output's block stands for: the weight's place, and the factor that makes it the weight's slope. */
function columnsOf(shape: Shape, weights: Float64Array, output: number): { place: number; factor: number }[] {
  const [start, hiddenWeights] = [outputStart(shape, output), outputStart(shape, 0)];
  return Array.from({ length: hiddenWeights + outputFan(shape) }, (_, column) =>
    column < hiddenWeights
      ? { place: column, factor: weights[start + Math.floor(column / hiddenFan(shape))] }
      : { place: start + column - hiddenWeights, factor: 1 },
  );
}

/** Writes Jᵀe, and shows each block of J to `visit`, column by column. */
export function findGradient(
  shape: Shape,
  blocks: Blocks,
  weights: Float64Array,
  gradient: Float64Array,
  visit?: (values: Float32Array, columns: ReturnType<typeof columnsOf>) => void,
): void {
  const [fan, width] = [hiddenFan(shape), outputStart(shape, 1)];
  const pass = new Pass(shape, blocks, weights, 4 * blocks.blockRows * width);
  const { kernel, at } = pass;
  const meanings = Array.from({ length: shape.outputs }, (_, output) => columnsOf(shape, weights, output));
  gradient.fill(0);
  for (const _ of pass.forward()) {
    const { size } = pass;
    for (const [output, columns] of meanings.entries()) {
      pass.findSlopes(output);
      const errors = pass.findErrors(output);
      for (let unit = 0; unit < shape.hidden; unit++) {
        kernel.scaleColumns(at.spare + unit * fan * size, fan, size, at.inputs, at.inner + unit * size);
      }
      pass.floats.copyWithin((at.spare + shape.hidden * fan * size) / 4, at.feeding / 4, errors / 4);
      for (const [column, { place, factor }] of columns.entries()) {
        gradient[place] += factor * kernel.dot(at.spare + column * size, errors, size);
      }
      visit?.(pass.floats.subarray(at.spare / 4, (at.spare + width * size) / 4), columns);
    }
  }
}

/** Multiplies each block on TensorFlow in float32, and sums the blocks in float64. */
export function onTensorFlow(shape: Shape, blocks: Blocks, tf: TensorFlow): Linearise {
  return (weights, curvature, gradient) => {
    curvature.fill(0);
    findGradient(shape, blocks, weights, gradient, (values, columns) => {
      tf.tidy(() => {
        const block = tf.tensor2d(values, [columns.length, values.length / columns.length]);
        for (let first = 0; first < columns.length; first += STRIP_COLUMNS) {
          const end = Math.min(columns.length, first + STRIP_COLUMNS);
          const sums = tf.matMul(tf.slice(block, first, end - first), tf.slice(block, 0, end), false, true).dataSync();
          for (let left = first; left < end; left++) {
            const { place, factor } = columns[left];
            for (let right = 0; right <= left; right++) {
              const other = columns[right];
              curvature[place * weights.length + other.place] +=
                factor * other.factor * sums[(left - first) * end + right];
            }
          }
        }
      });
    });
    return Promise.resolve();
  };
}
