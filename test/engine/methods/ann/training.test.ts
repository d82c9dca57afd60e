import fc from 'fast-check';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { createContext } from '@engine/context';
import { findGradient, onTensorFlow } from '@engine/methods/ann/jacobian';
import { byMoments } from '@engine/methods/ann/moments';
import { blocksOf, squaredErrorOf } from '@engine/methods/ann/network';
import { activationSchema, weightCount, type Shape } from '@engine/methods/ann/shape';
import { decayForRatio, gradientDescent, levenbergMarquardt, type Epoch } from '@engine/methods/ann/trainers';
import { createRandom } from '@engine/random';
import { loadTensorFlow } from '@main/jobs/tensorflow';

const FUNCTIONS = { tanh: Math.tanh, logistic: (x: number) => 1 / (1 + Math.exp(-x)), linear: (x: number) => x };

/** The textbook network, in float64. */
function outputsOf(shape: Shape, weights: Float64Array, inputs: Float64Array) {
  let next = 0;
  const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value * weights[next++], 0);
  const hidden = Array.from({ length: shape.hidden }, () => FUNCTIONS[shape.activation](sumOf([...inputs, 1])));
  return Array.from({ length: shape.outputs }, () =>
    FUNCTIONS[shape.outputActivation](sumOf(shape.outputBias ? [...hidden, 1] : hidden)),
  );
}

function problem(shape: Shape, count: number, seed: number) {
  const { normal } = createRandom(seed);
  const values = new Float64Array(count * shape.inputs).map(normal);
  const rowAt = (row: number) => values.subarray(row * shape.inputs, (row + 1) * shape.inputs);
  const targets = Array.from({ length: shape.outputs }, () =>
    new Float64Array(count).map((_, row) => Math.sin(rowAt(row)[0]) + 0.2 * normal()),
  );
  const errorsAt = (weights: Float64Array) =>
    targets.flatMap((target, output) =>
      Array.from(target, (value, row) => outputsOf(shape, weights, rowAt(row))[output] - value),
    );
  const slopesAt = (weights: Float64Array) =>
    Array.from(weights, (weight, index) => {
      const [above, below] = [1e-6, -1e-6].map((step) => errorsAt(weights.with(index, weight + step)));
      return above.map((error, place) => (error - below[place]) / 2e-6);
    });
  const rows = blocksOf({ rows: count, width: shape.inputs, values }, targets);
  const start = new Float64Array(weightCount(shape)).map(() => 0.7 * normal());
  async function trained(decay: number | 'evidence', epochs: number) {
    let last: Epoch | undefined;
    for await (last of levenbergMarquardt(shape, rows, start, byMoments(shape, rows, createContext()), decay)) {
      if (--epochs === 0) break;
    }
    return last!;
  }
  return { rows, errorsAt, slopesAt, start, trained };
}

const squares = (values: Iterable<number>) => [...values].reduce((sum, value) => sum + value ** 2, 0);
const plain: Shape = {
  inputs: 2,
  hidden: 3,
  outputs: 1,
  activation: 'tanh',
  outputActivation: 'linear',
  outputBias: true,
};

describe('the Jacobian', () => {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const activation = fc.constantFrom(...activationSchema.options);
  const shapes = fc.record({
    inputs: upTo(4),
    hidden: upTo(4),
    outputs: upTo(3),
    activation,
    outputActivation: activation,
    outputBias: fc.boolean(),
  });

  it('gives JᵀJ and Jᵀe as finite differences do for every kind of unit, built in and on TensorFlow', async () => {
    const { tf } = await loadTensorFlow('auto');
    await fc.assert(
      fc.asyncProperty(shapes, fc.oneof(upTo(20), upTo(600)), fc.integer(), async (shape, count, seed) => {
        const { rows, start, slopesAt, errorsAt } = problem(shape, count, seed);
        const [slopes, size] = [new Matrix(slopesAt(start)), start.length];
        const expected = slopes.mmul(slopes.transpose());
        const expectedGradient = slopes.mmul(Matrix.columnVector(errorsAt(start))).to1DArray();
        const allowed = 1e-5 * (1 + expected.max() + Math.max(...expectedGradient.map(Math.abs)));
        for (const linearise of [byMoments(shape, rows, createContext()), onTensorFlow(shape, rows, tf)]) {
          const [curvature, gradient] = [new Float64Array(size ** 2).fill(9), new Float64Array(size).fill(9)];
          await linearise(start, curvature, gradient);
          const gaps = expected
            .to1DArray()
            .map((value, cell) => (cell % size <= cell / size ? Math.abs(value - curvature[cell]) : 0));
          expect(Math.max(...gaps)).toBeLessThan(allowed);
          expect(Math.max(...gradient.map((value, at) => Math.abs(value - expectedGradient[at])))).toBeLessThan(
            allowed,
          );
        }
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  it('gives the same JᵀJ where TensorFlow takes it in several parts', async () => {
    const shape = { ...plain, inputs: 9, hidden: 40 };
    const { rows, start } = problem(shape, 20_001, 6);
    const { tf } = await loadTensorFlow('auto');
    const [builtIn, inParts] = [0, 1].map(() => new Float64Array(start.length ** 2));
    await byMoments(shape, rows, createContext())(start, builtIn, start.slice());
    await onTensorFlow(shape, rows, tf)(start, inParts, start.slice());
    const isLower = (cell: number) => cell % start.length <= cell / start.length;
    const widestGap = builtIn.reduce(
      (most, sum, cell) => Math.max(most, isLower(cell) ? Math.abs(sum - inParts[cell]) : 0),
      0,
    );
    expect(widestGap / rows.rowCount).toBeLessThan(1e-4);
  });

  it('sums to the same bits however many threads share the units', async () => {
    const shape = { ...plain, inputs: 4, hidden: 23, outputs: 2 };
    const { rows, start } = problem(shape, 9000, 5);
    const results = [];
    for (const threads of [1, 2, 5]) {
      const [curvature, gradient] = [new Float64Array(start.length ** 2), new Float64Array(start.length)];
      await byMoments(shape, rows, createContext({ threads }))(start, curvature, gradient);
      results.push([curvature, gradient].map((values) => Buffer.from(values.buffer).toString('base64')).join());
    }
    expect(new Set(results).size).toBe(1);
  });

  it('gives the error and its gradient over several blocks of rows', () => {
    const shape = { ...plain, outputs: 2 };
    const { rows, start, errorsAt, slopesAt } = problem(shape, 531, 1);
    const [errors, gradient] = [errorsAt(start), new Float64Array(start.length)];
    findGradient(shape, rows, start, gradient);
    expect(squaredErrorOf(shape, rows, start) / squares(errors)).toBeCloseTo(1, 5);
    const expected = new Matrix(slopesAt(start)).mmul(Matrix.columnVector(errors)).to1DArray();
    for (const [index, slope] of expected.entries()) expect(gradient[index]).toBeCloseTo(slope, 2);
  });
});

describe('the trainers', () => {
  it('end where ratio × mse + (1 − ratio) × msw is level', async () => {
    const { trained, start, errorsAt } = problem(plain, 60, 2);
    const decay = decayForRatio(0.8, 60, start.length);
    const { weights } = await trained(decay, 300);
    const loss = (at: Float64Array) => (0.8 * squares(errorsAt(at))) / 60 + (0.2 * squares(at)) / at.length;
    for (const [index, weight] of weights.entries()) {
      expect((loss(weights.with(index, weight + 1e-5)) - loss(weights.with(index, weight - 1e-5))) / 2e-5).toBeCloseTo(
        0,
        3,
      );
    }
  });

  it('reach MacKay’s fixed point, where γ = Σ λ/(λ + α) over the eigenvalues of βJᵀJ', async () => {
    const { trained, start, slopesAt } = problem(plain, 200, 3);
    const { weights, squaredError, effectiveParameters } = await trained('evidence', 300);
    const gamma = effectiveParameters!;
    const [alpha, beta] = [gamma / (2 * squares(weights)), (200 - gamma) / (2 * squaredError)];
    const slopes = new Matrix(slopesAt(weights));
    const { realEigenvalues } = new EigenvalueDecomposition(slopes.mmul(slopes.transpose()).mul(beta));
    expect(realEigenvalues.reduce((sum, value) => sum + value / (value + alpha), 0)).toBeCloseTo(gamma, 1);
    expect(gamma).toBeLessThan(start.length - 2);
    // β is 1/2σ², and the noise was 0.2.
    expect(Math.sqrt(1 / (2 * beta))).toBeCloseTo(0.2, 1);
  });

  it('find the same least squares with linear units, by Levenberg-Marquardt and by momentum', async () => {
    const shape: Shape = { ...plain, activation: 'linear' };
    const { rows, start, trained } = problem(shape, 50, 4);
    const exact = await trained(0, 50);
    const descended = gradientDescent(shape, rows, start, 100, 0.9).take(1500).toArray();
    expect(Math.min(...descended.map((epoch) => epoch.squaredError)) / exact.squaredError).toBeCloseTo(1, 4);
    expect(exact.squaredError).toBeLessThan(squaredErrorOf(shape, rows, start) / 2);
  });
});
