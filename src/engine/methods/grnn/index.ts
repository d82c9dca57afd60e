import { z } from 'zod';
import { float64s, rowsWhere } from '@shared/arrays';
import { field } from '@shared/forms';
import type { Panel } from '@shared/panels';
import type { Encoding } from '../../model/encoding';
import { curvePanels, curveSchema } from '../../tuning/curve';
import { defineMethod, type TrainingSet } from '../method';
import { clusterRows, type Clusters, clustersWithinSigma, patternsOf, publishedRadius } from './clustering';
import { distanceSchema, patternsSchema, smoother } from './smoothing';
import { sigmaScorer, tuneSigmas } from './tuning';

/** An estimate reads every pattern, so past this many rows the default is the cluster form. */
const MOST_PATTERNS = 60_000;

const settingsSchema = z.object({
  sigma: field(z.number().min(1e-6).optional(), {
    title: 'Smoothing σ',
    help: 'The reach of a row, in scaled inputs. A small σ gives the nearest row, a large one the mean of all.',
    empty: 'tuned on held-out groups',
  }),
  distance: field(distanceSchema.default('euclidean'), {
    title: 'Distance',
    help: 'Euclidean weighs rows by exp(−D²/2σ²), city block by exp(−C/σ).',
  }),
  sigmaPerInput: field(z.boolean().default(true), {
    title: 'A σ for each input',
    help: 'Lets tuning smooth more along some inputs than along others. It applies to at most 16 inputs.',
    advanced: true,
  }),
  clusters: field(z.enum(['when-large', 'always', 'never']).default('when-large'), {
    title: 'Cluster form',
    help: 'Merges nearby rows in one pass, which makes estimating quicker. "when-large" does so past 60,000 rows, where that costs little accuracy.',
    advanced: true,
  }),
  radius: field(z.number().nonnegative().optional(), {
    title: 'Cluster radius',
    help: 'Rows within this scaled distance of a centre join it. Giving one turns the cluster form on.',
    empty: 'the published rule, if clusters are "always"',
    advanced: true,
  }),
});

const stateSchema = z.object({
  patterns: patternsSchema,
  distance: distanceSchema,
  sigmas: float64s,
  radius: z.number().optional(),
  curves: z.array(curveSchema),
});

/** The clusters that the user asks for. They are made before tuning, as published. */
function chosenClusters(
  { inputs, seed }: TrainingSet,
  { clusters, radius, distance }: z.infer<typeof settingsSchema>,
): Clusters | undefined {
  if (clusters === 'never' || (clusters !== 'always' && radius === undefined)) return undefined;
  return clusterRows(inputs, distance, radius ?? publishedRadius(inputs, distance, seed));
}

function describe(
  { patterns, distance, sigmas, radius, curves }: z.infer<typeof stateSchema>,
  encoding: Encoding,
): Panel[] {
  const numbers = [...encoding.features.entries()].filter(([, { kind }]) => kind !== 'descriptor');
  return [
    {
      type: 'facts',
      title: 'General regression network',
      facts: [
        { label: 'Distance', value: distance },
        { label: 'Training rows', value: patterns.counts.reduce((sum, count) => sum + count, 0) },
        { label: 'Pattern units', value: patterns.counts.length },
        { label: 'Cluster radius', value: radius ?? 'no clusters' },
      ],
    },
    ...curvePanels(curves, encoding),
    {
      type: 'table',
      title: 'Smoothing by input',
      note: 'An input with a large scaled σ has little say in the estimate.',
      columns: [{ title: 'Input' }, { title: 'Scaled σ' }, { title: "σ in the input's unit" }, { title: 'Unit' }],
      rows: numbers.map(([index, { name, kind, scale, input }]) => [
        name,
        sigmas[index],
        kind === 'number' ? sigmas[index] * scale : null,
        encoding.inputs[input].unit ?? null,
      ]),
    },
  ];
}

export default defineMethod({
  id: 'grnn',
  title: 'General regression network',
  description:
    'A mean of all training rows, weighted by how near their inputs are. It never leaves the range of the data.',
  settings: settingsSchema,
  presets: {
    specht: {
      description:
        'Specht (1991): one σ, found automatically, and the one-pass cluster form with the published radius. Euclidean distance, z-scores and choosing σ on held-out groups are our choices.',
      settings: { sigmaPerInput: false, clusters: 'always' as const, distance: 'euclidean' as const },
    },
  },
  capabilities: {},
  preparation: {},
  state: stateSchema,
  async fit(data, settings, context) {
    const { distance, sigma } = settings;
    const { inputs } = data;
    const everyRow = rowsWhere(inputs.rows);
    let clusters = chosenClusters(data, settings);
    const tuned = sigma
      ? { sigmas: new Float64Array(inputs.width).fill(sigma), curve: undefined }
      : await tuneSigmas(
          data,
          sigmaScorer(data, distance, clusters?.centreOf ?? everyRow, context),
          settings.sigmaPerInput,
          context.within(0, 1, 'Tuning'),
        );
    const { sigmas, curve } = tuned;
    if (!clusters && settings.clusters === 'when-large' && inputs.rows > MOST_PATTERNS) {
      clusters = clustersWithinSigma(inputs, distance, sigmas, MOST_PATTERNS);
    }
    const patterns = patternsOf(inputs, data.targets[0], clusters?.centreOf ?? everyRow);
    return { patterns, distance, radius: clusters?.radius, sigmas, curves: curve ? [curve] : [] };
  },
  predictor: ({ patterns, sigmas, distance }) => ({
    points(inputs) {
      const smooth = smoother(patterns, sigmas, distance, inputs);
      const estimate = new Float64Array(inputs.rows);
      for (let row = 0; row < inputs.rows; row++) {
        smooth.aim(row);
        estimate[row] = smooth.estimate(1);
      }
      return [{ estimate }];
    },
  }),
  describe,
});
