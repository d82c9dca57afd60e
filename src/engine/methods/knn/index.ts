import { z } from 'zod';
import { float64s, rowsWhere } from '@shared/arrays';
import { field } from '@shared/forms';
import { buildTree } from '../../neighbours/kd-tree';
import { createSearch, type Search } from '../../neighbours/search';
import { type Curve, curveOf, curvePanels, curveSchema } from '../../tuning/curve';
import { someRows, tuningGroups } from '../../tuning/held-out';
import { shrinkBy, tuneStretches } from '../../tuning/stretches';
import { defineMethod, type TrainingSet } from '../method';

const COUNTS = [1, 2, 3, 4, 6, 8, 12, 16, 20, 28, 40, 56, 80, 112, 160];
const MOST_TESTED = 4000;
const FEW_INPUTS = 6;

const weightsSchema = z.enum(['distance', 'equal']);
type Weights = z.infer<typeof weightsSchema>;

/** The mean of the nearest `count` rows found. By distance, rows at the very spot share all the weight. */
function meanOfNearest(
  { rows, squaredDistances }: Search,
  count: number,
  target: Float64Array,
  weights: Weights,
): number {
  const coincides = squaredDistances[0] === 0;
  let sum = 0;
  let total = 0;
  for (let rank = 0; rank < count; rank++) {
    const squared = squaredDistances[rank];
    const weight = weights === 'equal' ? 1 : coincides ? +(squared === 0) : 1 / Math.sqrt(squared);
    sum += weight * target[rows[rank]];
    total += weight;
  }
  return sum / total;
}

/** Estimates rows with their own group left out. One search serves every count. */
function neighbourCurve(data: TrainingSet, weights: Weights, stretches: Float64Array): Curve {
  const { rows, width } = data.inputs;
  const values = shrinkBy(data.inputs.values, stretches);
  const [target] = data.targets;
  const counts = COUNTS.filter((count) => count === 1 || count < rows);
  const groups = tuningGroups(data);
  const search = createSearch(buildTree(values, width), { count: counts.at(-1)!, groups });
  // With many inputs the search reads nearly every row.
  const tested = someRows(rowsWhere(rows), width > FEW_INPUTS ? MOST_TESTED / 5 : MOST_TESTED, data.seed);
  const sums = counts.map(() => 0);
  for (const row of tested) {
    const found = search.find(values, row * width, groups[row]);
    for (const [index, count] of counts.entries())
      sums[index] += (meanOfNearest(search, Math.min(count, found), target, weights) - target[row]) ** 2;
  }
  return curveOf(
    'Neighbours',
    counts,
    sums.map((sum) => Math.sqrt(sum / tested.length)),
  );
}

export default defineMethod({
  id: 'knn',
  title: 'Nearest neighbours',
  description: 'The mean of the rows whose scaled inputs are most alike.',
  settings: z.object({
    neighbours: field(z.int().min(1).max(1000).optional(), {
      title: 'Neighbours',
      help: 'How many rows are averaged. More give a smoother estimate.',
      empty: 'tuned on held-out groups, with the reach along each input',
    }),
    weights: field(weightsSchema.default('distance'), {
      title: 'Weights',
      help: 'Weigh each neighbour by one over its distance, or all alike.',
    }),
  }),
  presets: {
    jaguar: {
      description:
        'The rival in the Jaguar copper study: 28 neighbours weighted by distance. Numbered categories are our choice.',
      settings: { neighbours: 28, weights: 'distance' as const, categories: 'codes' as const },
    },
  },
  capabilities: {},
  preparation: {},
  state: z.object({
    /** The training rows, already divided by the stretches. */
    points: float64s,
    target: float64s,
    stretches: float64s,
    neighbours: z.int(),
    weights: weightsSchema,
    curves: z.array(curveSchema),
  }),
  async fit(data, { neighbours, weights }, context) {
    const errorOf = (stretches: Float64Array): number => Math.min(...neighbourCurve(data, weights, stretches).errors);
    const stretches = neighbours
      ? new Float64Array(data.inputs.width).fill(1)
      : await tuneStretches(data.encoding, errorOf, context.within(0, 1, 'Tuning'));
    const curves = neighbours ? [] : [neighbourCurve(data, weights, stretches)];
    const count = Math.min(neighbours ?? curves[0].chosen, data.inputs.rows);
    return {
      points: shrinkBy(data.inputs.values, stretches),
      target: data.targets[0],
      stretches,
      neighbours: count,
      weights,
      curves,
    };
  },
  predictor({ points, target, stretches, neighbours, weights }) {
    const search = createSearch(buildTree(points, stretches.length), { count: neighbours });
    return {
      points({ rows, width, values }) {
        const queries = shrinkBy(values, stretches);
        const estimate = new Float64Array(rows);
        for (let row = 0; row < rows; row++)
          estimate[row] = meanOfNearest(search, search.find(queries, row * width), target, weights);
        return [{ estimate }];
      },
    };
  },
  describe: ({ neighbours, weights, stretches, curves }, encoding) => [
    {
      type: 'facts',
      title: 'Nearest neighbours',
      note: 'The search reaches farther along an input that is stretched, so that input has less say.',
      facts: [
        { label: 'Neighbours', value: neighbours },
        { label: 'Weights', value: weights },
        ...encoding.inputs.map(({ name }, input) => ({
          label: `Stretch along ${name}`,
          value: stretches[encoding.features.findIndex((feature) => feature.input === input)],
        })),
      ],
    },
    ...curvePanels(curves, encoding),
  ],
});
