// Jang's (1993) hybrid learning. In each epoch least squares gives the conclusions for the sets as they stand, and the
// sets then take one step down the gradient of the error.
import { cholesky } from '../../numeric/cholesky';
import { pairIndex } from '../../numeric/gram';
import { type Examples, totalWeight } from './examples';
import { blockRowsFor, Layers } from './layers';
import { SET_SIZE, shapes } from './shapes';
import type { System } from './system';

/** A rule's level is shrunk more gently than its slopes. */
const LEVEL_RIDGE = 0.1;
const SMALLEST_RIDGE = 1e-13;

/** Room for the strengths that the forward pass works out and the backward pass needs, block by block. */
export function firingStore({ ruleCount }: System, { inputs }: Examples): Float64Array[] {
  const length = blockRowsFor(inputs);
  return Array.from({ length: Math.ceil(inputs.rows / length) }, () => new Float64Array(ruleCount * length));
}

/** The normal equations of the conclusions, divided by the total weight: their lower triangle, then the right-hand side. */
export function normalEquations(system: System, examples: Examples, store?: Float64Array[]): Float64Array {
  const { inputs, target, weights } = examples;
  const layers = new Layers(system, inputs);
  const { blockRows } = layers;
  const { given, strengths } = layers.arrays;
  const share = 1 / totalWeight(examples);
  for (let first = 0; first < inputs.rows; first += blockRows) {
    const count = layers.load(first);
    layers.fire();
    store?.[first / blockRows].set(strengths);
    given.fill(0);
    for (let index = 0; index < count; index++)
      given[blockRows + index] =
        (given[index] = share * weights[first + index]) * (target[first + index] - system.base);
    layers.addMoments();
  }
  return aboutAnchors(system, layers);
}

/** The layers sum products of the terms 1, x₁, x₂ and so on; a rule's conclusion is written in 1, x₁ − a₁, x₂ − a₂. */
function aboutAnchors({ conclusions, ruleCount, anchors }: System, { arrays, paddedRules }: Layers): Float64Array {
  const size = conclusions.length;
  const termCount = size / ruleCount;
  const shifts = conclusions.map((_, index) =>
    index % termCount === 0 ? 0 : anchors[index - 1 - Math.floor(index / termCount)],
  );
  const equations = new Float64Array((size + 1) * size);
  const { moments, targetMoments } = arrays;
  const productCount = pairIndex(termCount, 0);
  const moment = (start: number, term: number, other: number): number =>
    moments[start + pairIndex(term, other) * paddedRules];
  for (let row = 0; row < size; row++) {
    const rule = Math.floor(row / termCount);
    const term = row % termCount;
    for (let column = 0; column <= row; column++) {
      const other = column % termCount;
      const start = rule * productCount * paddedRules + Math.floor(column / termCount);
      const withTerm = moment(start, term, other) - shifts[column] * moment(start, term, 0);
      const withOne = moment(start, other, 0) - shifts[column] * moment(start, 0, 0);
      equations[row * size + column] = withTerm - shifts[row] * withOne;
    }
    equations[size * size + row] = targetMoments[term * paddedRules + rule] - shifts[row] * targetMoments[rule];
  }
  return equations;
}

/** The system with its least-squares conclusions, each shrunk towards the mean by `ridge`. */
export function withConclusions(system: System, equations: Float64Array, ridge: number): System {
  const size = system.conclusions.length;
  const termCount = size / system.ruleCount;
  for (let penalty = Math.max(ridge, SMALLEST_RIDGE); penalty < 1e6; penalty *= 10) {
    const factor = cholesky(equations, size, (row) => (row % termCount === 0 ? LEVEL_RIDGE * penalty : penalty));
    if (!factor) continue;
    const conclusions = equations.slice(size * size);
    factor.solve(conclusions);
    return { ...system, conclusions };
  }
  throw new Error('The firing strengths are not finite');
}

/** The mean squared error, and its gradient in the sets' parameters. */
export function backward(
  system: System,
  examples: Examples,
  store: Float64Array[],
): { error: number; gradient: Float64Array } {
  const { inputs, target, weights } = examples;
  const layers = new Layers(system, inputs);
  const { given, strengths } = layers.arrays;
  const gradient = new Float64Array(system.sets.length);
  const share = 1 / totalWeight(examples);
  let error = 0;
  for (let first = 0; first < inputs.rows; first += layers.blockRows) {
    const count = layers.load(first);
    strengths.set(store[first / layers.blockRows]);
    const estimates = layers.conclude();
    given.fill(0);
    for (let index = 0; index < count; index++) {
      const miss = estimates[index] - target[first + index];
      given[index] = 2 * miss * share * weights[first + index];
      error += (given[index] * miss) / 2;
    }
    layers.addGradient(gradient);
  }
  return { error, gradient };
}

/** Jang's rule: ×1.1 after four falls in error, ×0.9 after two swings up and down. */
export function stepFactor(errors: number[]): number {
  const moves = errors.slice(-5).map((error, index, last) => (error < last[index - 1] ? 'down' : 'up'));
  const pattern = moves.slice(1).join(' ');
  return pattern === 'down down down down' ? 1.1 : pattern === 'up down up down' ? 0.9 : 1;
}

/** Yields the system and its mean squared error after each epoch, without end. `step` is the first step's length. */
export function* learn(
  start: System,
  examples: Examples,
  ridge: number,
  step: number,
): Generator<{ system: System; error: number }, never> {
  const store = firingStore(start, examples);
  let errors: number[] = [];
  for (let system = start; ;) {
    system = withConclusions(system, normalEquations(system, examples, store), ridge);
    const { error, gradient } = backward(system, examples, store);
    yield { system, error };
    errors.push(error);
    const factor = stepFactor(errors);
    if (factor !== 1) errors = [error];
    step *= factor;
    const length = Math.hypot(...gradient) || Infinity;
    const sets = system.sets.map((parameter, index) => parameter - step * (gradient[index] / length));
    for (let at = 0; at < sets.length; at += SET_SIZE) shapes[system.shape].repair(sets.subarray(at, at + SET_SIZE));
    system = { ...system, sets };
  }
}
