// The Jacobian J of a network's errors e, written out.
import type { TensorFlow } from '../../context';
import { roundUp } from '../../numeric/kernel-memory';
import { Pass, type Blocks } from './network';
import { hiddenFan, outputStart, type Shape } from './shape';

/** Writes the lower triangle of JᵀJ, and Jᵀe, at these weights. */
export type Linearise = (weights: Float64Array, curvature: Float64Array, gradient: Float64Array) => Promise<void>;

/** Rows in a block: many, since TensorFlow is the quicker for it, but at most 16 MB of them beyond 1,024. */
export const tensorFlowBlockRows = (shape: Shape): number =>
  Math.min(8192, roundUp(2 ** 22 / outputStart(shape, 1), 1024));
/** TensorFlow has no symmetric product. Taking the columns in strips spares most of the upper triangle. */
const STRIP_COLUMNS = 128;

/** For each column of one output's J: its weight's place, and the factor that makes it that weight's slope. */
function meaningsOf(
  shape: Shape,
  weights: Float64Array,
  output: number,
): { places: Int32Array; factors: Float64Array } {
  const [start, hiddenWeights] = [outputStart(shape, output), outputStart(shape, 0)];
  const places = new Int32Array(outputStart(shape, 1)).map((_, column) =>
    column < hiddenWeights ? column : start + column - hiddenWeights,
  );
  const factors = Float64Array.from(places, (_, column) =>
    column < hiddenWeights ? weights[start + Math.floor(column / hiddenFan(shape))] : 1,
  );
  return { places, factors };
}

/** Writes one output's J for each block of rows in turn, at the pass's `spare`, with the errors as one more column. */
function* jacobianBlocks(shape: Shape, blocks: Blocks, weights: Float64Array, output: number): Generator<Pass> {
  const fan = hiddenFan(shape);
  const pass = new Pass(shape, blocks, weights, 4 * blocks.blockRows * (outputStart(shape, 1) + 1));
  const { kernel, at } = pass;
  for (const _ of pass.forward()) {
    const { size } = pass;
    pass.findSlopes(output);
    for (let unit = 0; unit < shape.hidden; unit++) {
      kernel.scaleColumns(at.spare + unit * fan * size, fan, size, at.inputs, at.inner + unit * size);
    }
    const errors = pass.findErrors(output);
    pass.floats.copyWithin((at.spare + shape.hidden * fan * size) / 4, at.feeding / 4, (errors + size) / 4);
    yield pass;
  }
}

/** Writes Jᵀe. */
export function findGradient(shape: Shape, blocks: Blocks, weights: Float64Array, gradient: Float64Array): void {
  gradient.fill(0);
  for (let output = 0; output < shape.outputs; output++) {
    const { places, factors } = meaningsOf(shape, weights, output);
    for (const { kernel, at, size } of jacobianBlocks(shape, blocks, weights, output)) {
      for (const [column, place] of places.entries()) {
        gradient[place] +=
          factors[column] * kernel.dot(at.spare + column * size, at.spare + places.length * size, size);
      }
    }
  }
}

/** Multiplies each block on TensorFlow in float32, and sums the blocks in float64. */
export function onTensorFlow(shape: Shape, blocks: Blocks, tf: TensorFlow): Linearise {
  const count = outputStart(shape, 1);
  const width = count + 1;
  const sums = new Float64Array(width ** 2);

  function addProducts({ floats, at, size }: Pass): void {
    const block = tf.tensor2d(floats.subarray(at.spare / 4, (at.spare + width * size) / 4), [width, size / 4]);
    for (let first = 0; first < width; first += STRIP_COLUMNS) {
      const end = Math.min(width, first + STRIP_COLUMNS);
      const product = tf.matMul(tf.slice(block, first, end - first), tf.slice(block, 0, end), false, true);
      const strip = product.dataSync<'float32'>();
      for (let left = first; left < end; left++) {
        for (let right = 0; right <= left; right++) sums[left * width + right] += strip[(left - first) * end + right];
      }
    }
  }

  return (weights, curvature, gradient) => {
    curvature.fill(0);
    gradient.fill(0);
    for (let output = 0; output < shape.outputs; output++) {
      sums.fill(0);
      for (const pass of jacobianBlocks(shape, blocks, weights, output)) tf.tidy(() => addProducts(pass));
      const { places, factors } = meaningsOf(shape, weights, output);
      for (let left = 0; left < count; left++) {
        const [row, factor] = [places[left] * weights.length, factors[left]];
        gradient[places[left]] += factor * sums[count * width + left];
        for (let right = 0; right <= left; right++) {
          curvature[row + places[right]] += factor * factors[right] * sums[left * width + right];
        }
      }
    }
    return Promise.resolve();
  };
}
