// JᵀJ without J. Two hidden weights' slopes multiply to sᵤ·sᵥ·xᵢ·xⱼ, which is symmetric in the units and in the inputs
// alike, so each such sum is needed once and not twice.
import { inSharedBuffer } from '@shared/arrays';
import { defineTask, type Context } from '../../context';
import { pairIndex } from '../../numeric/gram';
import { roundUp } from '../../numeric/kernel-memory';
import type { Linearise } from './jacobian';
import { BLOCK_ROWS, Pass, type Blocks } from './network';
import { hiddenFan, outputFan, outputStart, weightCount, type Shape } from './shape';

interface Point {
  shape: Shape;
  blocks: Blocks;
  weights: Float64Array;
}

/** One output, and the hidden units from `first` up to `end`. Each sum is the same however the units are shared out. */
interface Share {
  output: number;
  first: number;
  end: number;
}

/** Rows of sums. Among the columns of `across` and `feeding`, the errors follow the slopes in the output's weights. */
interface Moments {
  /** For each unit and pair of inputs, against the units. */
  within: Float64Array;
  /** For each unit and input. */
  across: Float64Array;
  /** For each of the output's weights. Only the share of the first unit has them. */
  feeding: Float64Array;
}

/** Below this many multiplications, handing a share to another thread costs more than it saves. */
const LEAST_SHARE = 2e7;

const pairCount = (shape: Shape): number => pairIndex(hiddenFan(shape), 0);
const withinWidth = (shape: Shape): number => roundUp(shape.hidden, 3);
const acrossWidth = (shape: Shape): number => roundUp(outputFan(shape) + 1, 3);

function momentsOf({ shape, blocks, weights }: Point, { output, first, end }: Share): Moments {
  const [fan, pairs, fed] = [hiddenFan(shape), pairCount(shape), outputFan(shape) + 1];
  const withinLength = roundUp((end - first) * pairs, 3) * withinWidth(shape);
  const acrossLength = roundUp((end - first) * fan, 3) * acrossWidth(shape);
  const length = withinLength + acrossLength + (first === 0 ? acrossWidth(shape) ** 2 : 0);
  const columnBytes = 4 * BLOCK_ROWS;
  const pass = new Pass(shape, blocks, weights, (3 + pairs) * columnBytes + 8 * length);
  const { kernel, at } = pass;
  const products = at.spare + 3 * columnBytes;
  const sums = new Float64Array(kernel.memory.buffer, products + pairs * columnBytes, length).fill(0);
  const [within, across, feeding] = [0, withinLength, withinLength + acrossLength].map(
    (start) => sums.byteOffset + 8 * start,
  );
  for (const _ of pass.forward()) {
    const { size, ones } = pass;
    pass.findSlopes(output);
    pass.findErrors(output);
    kernel.multiplyPairs(products, at.inputs, fan, size);
    kernel.addMoments(at.inner, first, end, products, pairs, at.inner, shape.hidden, size, at.spare, within);
    kernel.addMoments(at.inner, first, end, at.inputs, fan, at.feeding, fed, size, at.spare, across);
    if (first === 0) kernel.addMoments(at.feeding, 0, fed, ones, 1, at.feeding, fed, size, at.spare, feeding);
  }
  return {
    within: sums.slice(0, withinLength),
    across: sums.slice(withinLength, withinLength + acrossLength),
    feeding: sums.slice(withinLength + acrossLength),
  };
}

const momentsTask = defineTask('ann.moments', (point: Point) => (share: Share) => momentsOf(point, share));

/** Shares of about equal work. A later unit has more earlier ones to be paired with. */
function sharesOf(shape: Shape, rowCount: number, threads: number): Share[] {
  const workUpTo = (end: number): number =>
    pairCount(shape) * pairIndex(end, end) + (hiddenFan(shape) * end + (end && shape.hidden / 2)) * acrossWidth(shape);
  const work = workUpTo(shape.hidden);
  const count = Math.min(threads, Math.ceil((work * rowCount) / LEAST_SHARE));
  const spans: Omit<Share, 'output'>[] = [];
  for (let first = 0, end = 1; end <= shape.hidden; end++) {
    const halfway = (workUpTo(end) + workUpTo(end + 1)) / 2;
    if (end < shape.hidden && halfway < ((spans.length + 1) * work) / count) continue;
    spans.push({ first, end });
    first = end;
  }
  return Array.from({ length: shape.outputs }, (_, output) => spans.map((span) => ({ ...span, output }))).flat();
}

function addShare(
  { shape, weights }: Point,
  { output, first, end }: Share,
  { within, across, feeding }: Moments,
  curvature: Float64Array,
  gradient: Float64Array,
): void {
  const [count, fan, fed, start] = [weightCount(shape), hiddenFan(shape), outputFan(shape), outputStart(shape, output)];
  const [pairs, narrow, wide] = [pairCount(shape), withinWidth(shape), acrossWidth(shape)];
  for (let unit = first; unit < end; unit++) {
    const weight = weights[start + unit];
    for (let input = 0; input < fan; input++) {
      const row = unit * fan + input;
      for (let otherInput = 0; otherInput < fan; otherInput++) {
        const sums = ((unit - first) * pairs + pairIndex(input, otherInput)) * narrow;
        for (let other = 0; other <= unit; other++) {
          curvature[row * count + other * fan + otherInput] += weight * weights[start + other] * within[sums + other];
        }
      }
      const sums = (row - first * fan) * wide;
      for (let own = 0; own < fed; own++) curvature[(start + own) * count + row] += weight * across[sums + own];
      gradient[row] += weight * across[sums + fed];
    }
  }
  for (let own = 0; first === 0 && own < fed; own++) {
    for (let other = 0; other <= own; other++)
      curvature[(start + own) * count + start + other] += feeding[own * wide + other];
    gradient[start + own] += feeding[fed * wide + own];
  }
}

/** Sums the products in the built-in kernel, on as many threads as repay it. */
export function byMoments(shape: Shape, given: Blocks, context: Context): Linearise {
  const shares = sharesOf(shape, given.rowCount, context.threads);
  const blocks = shares.length > shape.outputs ? { ...given, values: inSharedBuffer(given.values) } : given;
  return async (weights, curvature, gradient) => {
    const point = { shape, blocks, weights };
    const moments =
      shares.length > shape.outputs
        ? await context.silent().map(momentsTask, point, shares)
        : shares.map((share) => momentsOf(point, share));
    curvature.fill(0);
    gradient.fill(0);
    for (const [index, share] of shares.entries()) addShare(point, share, moments[index], curvature, gradient);
  };
}
