import { cholesky } from '../../numeric/cholesky';
import { findGradient, type Linearise } from './jacobian';
import { squaredErrorOf, type Blocks } from './network';
import type { Shape } from './shape';

/** A network after some epochs. */
export interface Epoch {
  weights: Float64Array;
  /** Summed over the training rows and the outputs. */
  squaredError: number;
  /** γ, under Bayesian regularisation. */
  effectiveParameters?: number;
}

/** Gives each epoch, and ends when no step lowers the loss. */
export type Training = AsyncGenerator<Epoch, void> | Generator<Epoch, void>;

const sumOfSquares = (values: Float64Array): number => values.reduce((sum, value) => sum + value * value, 0);

/** The α for which Ed + αEw is proportional to ratio·mse + (1 − ratio)·msw. */
export function decayForRatio(ratio: number, errorCount: number, weightCount: number): number {
  return (((1 - ratio) / ratio) * errorCount) / weightCount;
}

const [FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING] = [0.005, 1e-12, 1e10];

/**
 * Minimises βEd + αEw by Δw = −(βJᵀJ + (μ+α)I)⁻¹(βJᵀe + αw). A fixed `decay` is α, with β = 1. With 'evidence', α and
 * β are estimated anew after each step (MacKay 1992; Foresee and Hagan 1997).
 */
export async function* levenbergMarquardt(
  shape: Shape,
  rows: Blocks,
  start: Float64Array,
  linearise: Linearise,
  decay: number | 'evidence',
): AsyncGenerator<Epoch, void> {
  const count = start.length;
  const errorCount = rows.rowCount * shape.outputs;
  const [curvature, gradient] = [new Float64Array(count ** 2), new Float64Array(count)];
  let [weights, squaredError] = [start, squaredErrorOf(shape, rows, start)];
  let [alpha, beta, mu] = [decay === 'evidence' ? 0.01 : decay, 1, FIRST_DAMPING];
  let effectiveParameters: number | undefined;

  function reestimate(): void {
    const factor = cholesky(curvature, count, alpha, beta);
    if (!factor) return;
    const gamma = Math.max(0, count - alpha * factor.traceOfInverse());
    effectiveParameters = gamma;
    const [nextAlpha, nextBeta] = [gamma / (2 * sumOfSquares(weights)), (errorCount - gamma) / (2 * squaredError)];
    // An exact fit, or weights of zero, leave nothing to estimate from.
    if (nextAlpha > 0 && nextBeta > 0 && Number.isFinite(nextAlpha + nextBeta)) [alpha, beta] = [nextAlpha, nextBeta];
  }

  function step(): boolean {
    const loss = beta * squaredError + alpha * sumOfSquares(weights);
    for (; mu <= MOST_DAMPING; mu *= 10) {
      const factor = cholesky(curvature, count, mu + alpha, beta);
      if (!factor) continue;
      const change = gradient.map((slope, index) => beta * slope + alpha * weights[index]);
      factor.solve(change);
      const trial = weights.map((weight, index) => weight - change[index]);
      const allowed = (loss - alpha * sumOfSquares(trial)) / beta;
      const trialError = squaredErrorOf(shape, rows, trial, allowed);
      if (!(trialError < allowed)) continue;
      [weights, squaredError, mu] = [trial, trialError, Math.max(LEAST_DAMPING, mu / 10)];
      return true;
    }
    return false;
  }

  await linearise(weights, curvature, gradient);
  while (step()) {
    await linearise(weights, curvature, gradient);
    if (decay === 'evidence') reestimate();
    yield { weights, squaredError, effectiveParameters };
  }
}

/**
 * Back-propagation on all rows at once, with momentum. The rate adapts after Vogl and others (1988): it grows while the
 * error falls, and a step that raises the error by over 4% is taken back, with the momentum.
 */
export function* gradientDescent(
  shape: Shape,
  rows: Blocks,
  start: Float64Array,
  firstRate: number,
  momentum: number,
): Generator<Epoch, void> {
  const [gradient, velocity] = [new Float64Array(start.length), new Float64Array(start.length)];
  const errorCount = rows.rowCount * shape.outputs;
  let [weights, squaredError, rate] = [start, squaredErrorOf(shape, rows, start), firstRate];
  while (rate > 1e-12) {
    findGradient(shape, rows, weights, gradient);
    for (let index = 0; index < start.length; index++) {
      velocity[index] = momentum * velocity[index] - (2 * rate * gradient[index]) / errorCount;
    }
    const trial = weights.map((weight, index) => weight + velocity[index]);
    const trialError = squaredErrorOf(shape, rows, trial);
    if (trialError <= 1.04 * squaredError) {
      if (trialError < squaredError) rate *= 1.05;
      [weights, squaredError] = [trial, trialError];
    } else {
      rate *= 0.7;
      velocity.fill(0);
    }
    yield { weights, squaredError };
  }
}
