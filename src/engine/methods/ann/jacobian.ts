// The Jacobian J of a network's errors e, written out.
import type { TensorFlow } from '../../context';
import { roundUp } from '../../numeric/kernel-memory';
import { BLOCK_ROWS, Pass, ROW_MULTIPLE, type Blocks } from './network';
import { hiddenFan, outputFan, outputStart, type Shape } from './shape';

/** Writes the lower triangle of JᵀJ, and Jᵀe, at these weights. */
export type Linearise = (weights: Float64Array, curvature: Float64Array, gradient: Float64Array) => Promise<void>;

/** The most values of J in one hand-over. TensorFlow is the quicker for many rows. */
const MOST_VALUES = 2 ** 23;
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

/**
 * Writes one output's J at the pass's `spare`, column by column with the errors last, for `mostRows` rows at a time: a
 * multiple of a block's. `size` is the bytes in a column.
 */
function* jacobianParts(
  shape: Shape,
  blocks: Blocks,
  weights: Float64Array,
  output: number,
  mostRows = BLOCK_ROWS,
): Generator<{ pass: Pass; size: number }> {
  const fan = hiddenFan(shape);
  const pass = new Pass(shape, blocks, weights, 4 * mostRows * (outputStart(shape, 1) + 1));
  const { kernel, at } = pass;
  for (const first of pass.forward()) {
    const done = first % mostRows;
    const size = 4 * roundUp(Math.min(mostRows, blocks.rowCount - first + done), ROW_MULTIPLE);
    const start = at.spare + 4 * done;
    pass.findSlopes(output);
    pass.findErrors(output);
    for (let unit = 0; unit < shape.hidden; unit++) {
      kernel.scaleColumns(start + unit * fan * size, size, fan, pass.size, at.inputs, at.inner + unit * pass.size);
    }
    kernel.scaleColumns(
      start + shape.hidden * fan * size,
      size,
      outputFan(shape) + 1,
      pass.size,
      at.feeding,
      pass.ones,
    );
    if (4 * done + pass.size === size) yield { pass, size };
  }
}

/** Writes Jᵀe. */
export function findGradient(shape: Shape, blocks: Blocks, weights: Float64Array, gradient: Float64Array): void {
  gradient.fill(0);
  for (let output = 0; output < shape.outputs; output++) {
    const { places, factors } = meaningsOf(shape, weights, output);
    for (const { pass, size } of jacobianParts(shape, blocks, weights, output)) {
      const { kernel, at } = pass;
      for (const [column, place] of places.entries()) {
        gradient[place] +=
          factors[column] * kernel.dot(at.spare + column * size, at.spare + places.length * size, size);
      }
    }
  }
}

/** Multiplies J on TensorFlow in float32, in parts of equal length, and sums the parts in float64. */
export function onTensorFlow(shape: Shape, blocks: Blocks, tf: TensorFlow): Linearise {
  const count = outputStart(shape, 1);
  const width = count + 1;
  const sums = new Float64Array(width ** 2);
  const partRows = roundUp(blocks.rowCount / Math.ceil((blocks.rowCount * width) / MOST_VALUES), BLOCK_ROWS);

  function addProducts({ floats, at }: Pass, size: number): void {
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
      for (const { pass, size } of jacobianParts(shape, blocks, weights, output, partRows))
        tf.tidy(() => addProducts(pass, size));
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
