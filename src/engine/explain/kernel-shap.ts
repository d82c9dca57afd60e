import { cholesky } from '../numeric/cholesky';
import { createRandom } from '../random';

/** Sets of inputs that keep the explained row's values while the rest take the background's. Neither none nor all. */
export interface Coalitions {
  inputs: number;
  /** Row by row, 1 for each input in the set. */
  members: Uint8Array[];
  weights: number[];
  /** Every set is here, so the result is the Shapley values themselves. */
  exact: boolean;
}

const MOST_COALITIONS = 2046;

function binomial(count: number, chosen: number): number {
  let result = 1;
  for (let step = 1; step <= chosen; step++) result = (result * (count - chosen + step)) / step;
  return result;
}

/** All sets with their Shapley kernel weights (Lundberg and Lee 2017), or where they are too many, draws by those weights. */
export function chooseCoalitions(inputs: number, seed: number, budget = MOST_COALITIONS): Coalitions {
  const sizeWeight = (size: number): number => (inputs - 1) / (size * (inputs - size));
  if (2 ** inputs - 2 <= budget) {
    const members = Array.from({ length: 2 ** inputs - 2 }, (_, index) =>
      Uint8Array.from({ length: inputs }, (_, input) => ((index + 1) >> input) & 1),
    );
    const sizes = members.map((set) => set.reduce((sum, member) => sum + member));
    return { inputs, members, weights: sizes.map((size) => sizeWeight(size) / binomial(inputs, size)), exact: true };
  }
  const random = createRandom(seed);
  const coalitions: Coalitions = { inputs, members: [], weights: [], exact: false };
  // A set and its complement together cancel much of the sampling error (Covert and Lee 2021).
  const addPair = (set: Uint8Array, weight: number): void => {
    coalitions.members.push(
      set,
      set.map((member) => 1 - member),
    );
    coalitions.weights.push(weight, weight);
  };
  for (let input = 0; input < inputs; input++)
    addPair(new Uint8Array(inputs).fill(1, input, input + 1), sizeWeight(1) / inputs);
  const shares = Array.from({ length: inputs - 3 }, (_, index) => sizeWeight(index + 2));
  const total = shares.reduce((sum, share) => sum + share, 0);
  const pairs = Math.max(inputs, Math.floor(budget / 2) - inputs);
  for (let pair = 0; pair < pairs; pair++) {
    let remaining = ((pair + 0.5) / pairs) * total;
    const size = 2 + shares.findIndex((share) => (remaining -= share) < 0);
    addPair(random.shuffle(new Uint8Array(inputs).fill(1, 0, size)), total / (2 * pairs));
  }
  return coalitions;
}

/**
 * Weighted least squares for the contributions. The last is what the others leave, so that they always add up to
 * prediction − base. The matrix is the same for every row, so each set's say in each contribution is found once.
 */
export function contributionSolver({
  inputs,
  members,
  weights,
}: Coalitions): (values: Float64Array, base: number, prediction: number) => Float64Array {
  const free = inputs - 1;
  const normal = new Float64Array(free * free);
  for (const [index, set] of members.entries()) {
    for (let row = 0; row < free; row++) {
      const term = weights[index] * (set[row] - set[free]);
      for (let column = 0; column <= row; column++) normal[row * free + column] += term * (set[column] - set[free]);
    }
  }
  const factor = cholesky(normal, free)!;
  const says = members.map((set, index) => {
    const say = Float64Array.from({ length: free }, (_, input) => weights[index] * (set[input] - set[free]));
    factor.solve(say);
    return say;
  });
  return (values, base, prediction) => {
    const contributions = new Float64Array(inputs);
    for (let index = 0; index < members.length; index++) {
      const excess = values[index] - base - members[index][free] * (prediction - base);
      for (let input = 0; input < free; input++) contributions[input] += says[index][input] * excess;
    }
    contributions[free] = prediction - base - contributions.reduce((sum, contribution) => sum + contribution);
    return contributions;
  };
}
