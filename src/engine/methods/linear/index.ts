import { z } from 'zod';
import { float64s } from '@shared/arrays';
import { field } from '@shared/forms';
import type { Panel } from '@shared/panels';
import type { Encoding } from '../../model/encoding';
import { cholesky } from '../../numeric/cholesky';
import { addGram } from '../../numeric/gram';
import { errorScale } from '../../networks/learning-curve';
import { defineMethod, type Inputs } from '../method';

const stateSchema = z.object({ intercept: z.number(), slopes: float64s });
type State = z.infer<typeof stateSchema>;

/** Picks one solution where inputs repeat each other, as a category's indicators do, without moving the fit. */
const SMALLEST_RIDGE = 1e-10;

/** The normal equations of centred columns of unit length, so that neither offsets nor units cost precision. */
function leastSquares({ rows, width, values }: Inputs, target: Float64Array, ridge: number): State {
  const size = width + 1;
  const design = new Float64Array(rows * size);
  const means = new Float64Array(size);
  const lengths = new Float64Array(size);
  for (let column = 0; column < size; column++) {
    const given = column < width ? target.map((_, row) => values[row * width + column]) : target;
    means[column] = given[0] + given.reduce((sum, value) => sum + (value - given[0]), 0) / rows;
    lengths[column] = Math.sqrt(given.reduce((sum, value) => sum + (value - means[column]) ** 2, 0)) || 1;
    for (let row = 0; row < rows; row++) design[row * size + column] = (given[row] - means[column]) / lengths[column];
  }
  const gram = new Float64Array(size * size);
  addGram(design, rows, size, gram);
  const normal = new Float64Array(width * width).map((_, cell) => gram[cell + Math.floor(cell / width)]);
  const solution = gram.slice(width * size, width * size + width);
  const factor = cholesky(normal, width, ridge + SMALLEST_RIDGE);
  if (!factor) throw new Error('The inputs are not finite');
  factor.solve(solution);
  const slopes = solution.map((slope, column) => (slope * lengths[width]) / lengths[column]);
  return { slopes, intercept: slopes.reduce((sum, slope, column) => sum - slope * means[column], means[width]) };
}

function describe({ intercept, slopes }: State, encoding: Encoding): Panel[] {
  const [target] = encoding.targets;
  const terms = encoding.features.map((feature, index) => ({
    feature,
    slope: (slopes[index] * target.scale) / feature.scale,
  }));
  const constant = terms.reduce(
    (sum, { feature, slope }) => sum - slope * feature.offset,
    intercept * target.scale + target.offset,
  );
  return [
    {
      type: 'table',
      title: 'Coefficients',
      note: "The change in the estimate for one unit of each input, and across that input's range in training.",
      columns: [
        { title: 'Term' },
        { title: 'Coefficient' },
        { title: 'Across its range', unit: errorScale(encoding).unit },
      ],
      rows: [
        ['Constant', constant, null],
        ...terms.map(({ feature, slope }) => [
          feature.name,
          slope,
          slope * feature.scale * (feature.max - feature.min),
        ]),
      ],
    },
  ];
}

export default defineMethod({
  id: 'linear',
  title: 'Linear regression',
  description:
    'A constant plus a multiple of each input, by least squares. The baseline that any other method should beat.',
  settings: z.object({
    ridge: field(z.number().nonnegative().default(0), {
      title: 'Ridge',
      help: 'Shrinks the coefficients, which steadies inputs that nearly repeat each other. At 1 a lone coefficient is halved.',
      advanced: true,
    }),
  }),
  capabilities: {},
  preparation: {},
  state: stateSchema,
  fit: (data, { ridge }) => leastSquares(data.inputs, data.targets[0], ridge),
  predictor: ({ intercept, slopes }) => ({
    points({ rows, width, values }) {
      const estimate = new Float64Array(rows).fill(intercept);
      for (let row = 0; row < rows; row++)
        for (let column = 0; column < width; column++) estimate[row] += slopes[column] * values[row * width + column];
      return [{ estimate }];
    },
  }),
  describe,
});
