import { FIRST_ADDRESS, reserve, roundUp } from '../../numeric/kernel-memory';
import type { Inputs } from '../method';
import instantiate from './network.as.ts?wasm';
import { hiddenFan, outputFan, outputStart, weightCount, type Activation, type Shape } from './shape';

/** The functions of network.as.ts. Their arguments are addresses, counts and codes. */
type Steps = Record<
  'layer' | 'chain' | 'scaleColumns' | 'multiplyPairs' | 'addMoments' | 'subtract' | 'dot',
  (...values: number[]) => number
>;

const ACTIVATION_CODES: Record<Activation, number> = { linear: 0, tanh: 1, logistic: 2 };
export const ROW_MULTIPLE = 16;
/** Few enough rows for a block's columns to stay in the processor's nearer caches. */
export const BLOCK_ROWS = 256;

let instance: ReturnType<typeof instantiate<Steps>> | undefined;

/**
 * Rows in float32, as blocks of columns: the inputs, ones, and the targets. The ones feed the biases; they are zeros in
 * the rows that pad the last block, and so mask them.
 */
export interface Blocks {
  rowCount: number;
  columnCount: number;
  values: Float32Array;
}

/** Lays out the `picked` rows, or all of them, in the place of `earlier` blocks if they are as large. */
export function blocksOf(
  { values: given, width, rows }: Inputs,
  targets: Float64Array[] = [],
  { picked, earlier }: { picked?: Int32Array; earlier?: Blocks } = {},
): Blocks {
  const [rowCount, columnCount] = [picked?.length ?? rows, width + 1 + targets.length];
  const values =
    earlier?.rowCount === rowCount ? earlier.values : new Float32Array(roundUp(rowCount, ROW_MULTIPLE) * columnCount);
  for (let first = 0; first < rowCount; first += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rowCount - first);
    const length = roundUp(count, ROW_MULTIPLE);
    for (let index = 0, cell = first * columnCount; index < count; index++, cell++) {
      const row = picked ? picked[first + index] : first + index;
      for (let input = 0; input < width; input++) values[cell + input * length] = given[row * width + input];
      values[cell + width * length] = 1;
      for (let output = 0; output < targets.length; output++) {
        values[cell + (width + 1 + output) * length] = targets[output][row];
      }
    }
  }
  return { rowCount, columnCount, values };
}

/** One pass of a network over some rows, a block at a time. It is void once another is made on this thread. */
export class Pass {
  readonly kernel = (instance ??= instantiate<Steps>());
  /** Addresses, in bytes. The weights come first, and `spare` is the caller's own room. */
  readonly at: Record<'inputs' | 'hidden' | 'outputs' | 'outer' | 'inner' | 'feeding' | 'spare', number>;
  readonly floats: Float32Array;
  /** The bytes in a column of the present block. */
  size = 0;

  constructor(
    readonly shape: Shape,
    private readonly blocks: Blocks,
    weights: Float64Array,
    spareBytes = 0,
  ) {
    let end = FIRST_ADDRESS + roundUp(4 * weightCount(shape), 64);
    const columns = (count: number): number => (end += 4 * BLOCK_ROWS * count) - 4 * BLOCK_ROWS * count;
    this.at = {
      inputs: columns(blocks.columnCount),
      hidden: columns(shape.hidden + 1),
      outputs: columns(shape.outputs),
      outer: columns(1),
      inner: columns(roundUp(shape.hidden, 3)),
      feeding: columns(roundUp(outputFan(shape) + 1, 3)),
      spare: end,
    };
    this.floats = new Float32Array(reserve(this.kernel.memory, end + spareBytes));
    this.floats.set(weights, FIRST_ADDRESS / 4);
  }

  /** Runs the network on each block in turn, and gives its first row. */
  *forward(): Generator<number> {
    const { shape, kernel, at, floats } = this;
    const { rowCount, columnCount, values } = this.blocks;
    for (let first = 0; first < rowCount; first += BLOCK_ROWS) {
      const size = (this.size = 4 * roundUp(Math.min(BLOCK_ROWS, rowCount - first), ROW_MULTIPLE));
      floats.set(values.subarray(first * columnCount, (first + BLOCK_ROWS) * columnCount), at.inputs / 4);
      kernel.layer(
        at.hidden,
        shape.hidden,
        size,
        at.inputs,
        hiddenFan(shape),
        FIRST_ADDRESS,
        ACTIVATION_CODES[shape.activation],
      );
      floats.copyWithin((at.hidden + shape.hidden * size) / 4, this.ones / 4, (this.ones + size) / 4);
      const [weights, activation] = [
        FIRST_ADDRESS + 4 * outputStart(shape, 0),
        ACTIVATION_CODES[shape.outputActivation],
      ];
      kernel.layer(at.outputs, shape.outputs, size, at.hidden, outputFan(shape), weights, activation);
      yield first;
    }
  }

  /** Writes one output's errors on the present block, after the `feeding` columns, and gives their address. */
  findErrors(output: number): number {
    const { shape, at, size, ones } = this;
    const errors = at.feeding + outputFan(shape) * size;
    this.kernel.subtract(errors, size, at.outputs + output * size, ones + (1 + output) * size, ones);
    return errors;
  }

  /**
   * Writes one output's slopes on the present block. `feeding` holds those in its own weights. Its slope in a hidden
   * unit's weight is that unit's `inner` column, times the weight's input, times the unit's weight in the output.
   */
  findSlopes(output: number): void {
    const { shape, kernel, at, size } = this;
    kernel.chain(at.outer, 1, size, this.ones, at.outputs + output * size, ACTIVATION_CODES[shape.outputActivation]);
    kernel.chain(at.inner, shape.hidden, size, at.outer, at.hidden, ACTIVATION_CODES[shape.activation]);
    kernel.scaleColumns(at.feeding, size, outputFan(shape), size, at.hidden, at.outer);
  }

  get ones(): number {
    return this.at.inputs + this.shape.inputs * this.size;
  }
}

/** Adds `share` of each output to its array. */
export function addEstimates(
  shape: Shape,
  blocks: Blocks,
  weights: Float64Array,
  share: number,
  estimates: Float64Array[],
): void {
  const pass = new Pass(shape, blocks, weights);
  const { floats } = pass;
  for (const first of pass.forward()) {
    const count = Math.min(pass.size / 4, blocks.rowCount - first);
    for (const [output, estimate] of estimates.entries()) {
      const start = (pass.at.outputs + output * pass.size) / 4;
      for (let row = 0; row < count; row++) estimate[first + row] += share * floats[start + row];
    }
  }
}

/** Summed over rows and outputs, but no further once it is past `enough`. */
export function squaredErrorOf(shape: Shape, blocks: Blocks, weights: Float64Array, enough = Infinity): number {
  const pass = new Pass(shape, blocks, weights);
  let sum = 0;
  for (const _ of pass.forward()) {
    for (let output = 0; output < shape.outputs; output++) {
      const errors = pass.findErrors(output);
      sum += pass.kernel.dot(errors, errors, pass.size);
    }
    if (sum > enough) break;
  }
  return sum;
}
