import { z } from 'zod';
import { field } from '@shared/forms';
import { countOf } from '@shared/number-format';
import type { Panel } from '@shared/panels';
import type { Context } from '../../context';
import type { Encoding } from '../../model/encoding';
import { averagingPredictor } from '../../networks/architecture';
import { committeeFacts, learningCurvePanel } from '../../networks/learning-curve';
import { adamSettings } from '../../networks/settings';
import { sizePanels, sizesSchema, trainAtBestSize } from '../../networks/sizing';
import { trainedSchema, trainNetworks, type Plan } from '../../networks/training';
import { picturesOf, toneOf } from '../../photos/pixels';
import { defineMethod, type TrainingSet } from '../method';
import { layoutSchema, perceptron, type Layout } from './perceptron';

const settingsSchema = z.object({
  layers: field(z.int().min(1).max(12).default(2), { title: 'Hidden layers', help: 'Layers of ReLU units.' }),
  hidden: field(z.int().min(1).max(4096).optional(), {
    title: 'Units in a layer',
    help: 'The size of each hidden layer.',
    empty: 'tuned on held-out holes',
  }),
  pixels: field(z.boolean().default(false), {
    title: 'Read pixels',
    help: 'Read a photograph as 4,096 grey pixels, in place of its colour and texture descriptors.',
    advanced: true,
  }),
  ...adamSettings,
});
type Settings = z.infer<typeof settingsSchema>;

const stateSchema = z.object({ layout: layoutSchema, members: z.array(trainedSchema), sizes: sizesSchema });
type State = z.infer<typeof stateSchema>;

const titleOf = ({ layers, hidden }: Layout): string => `${countOf(layers, 'layer')} of ${countOf(hidden, 'unit')}`;

function planFor(data: TrainingSet, settings: Settings, layout: Layout): Plan {
  const architecture = perceptron(layout, data.encoding);
  const widestFan = Math.max(layout.hidden, architecture.parameters[0].shape[0]);
  return {
    architecture,
    title: titleOf(layout),
    epochs: settings.epochs ?? (data.inputs.rows < 1000 ? 200 : 100),
    batchSize: settings.batchSize ?? Math.min(1024, Math.max(32, Math.ceil(data.inputs.rows / 32))),
    // Adam moves every weight about equally far, so a unit with many inputs needs shorter steps.
    learningRate: settings.learningRate ?? Math.min(0.01, 0.4 / widestFan),
    patientSteps: Math.min(200, Math.max(40, data.inputs.rows / 4)),
  };
}

async function fit(data: TrainingSet, settings: Settings, context: Context): Promise<State> {
  const shared = { layers: settings.layers, ...(settings.pixels && { tone: toneOf(picturesOf(data.inputs)) }) };
  const { hidden, members, sizes } = await trainAtBestSize(
    data,
    {
      ...settings,
      candidates: settings.hidden ? [settings.hidden] : [16, 64, 256],
      trialCount: 2,
      train: (size, splits, firstIndex, span) =>
        trainNetworks(planFor(data, settings, { ...shared, hidden: size }), data, splits, span, firstIndex),
    },
    context,
  );
  return { layout: { ...shared, hidden }, members, sizes };
}

function describe({ layout, members, sizes }: State, encoding: Encoding): Panel[] {
  const [inputCount] = perceptron(layout, encoding).parameters[0].shape;
  const layers = `${countOf(inputCount, 'input')}, ${titleOf(layout)}`;
  return [
    { type: 'facts', title: 'Network', facts: [{ label: 'Layers', value: layers }, ...committeeFacts(members)] },
    learningCurvePanel(members, encoding),
    ...sizePanels(sizes, layout.hidden, encoding),
  ];
}

export default defineMethod({
  id: 'deep-mlp',
  title: 'Deep perceptron',
  description: 'Several layers of ReLU units, for tables or for the pixels of photographs.',
  settings: settingsSchema,
  presets: {
    'ore-photo': {
      description:
        'The ore-photograph study: the centre of the picture at 64 × 64, 4,096 inputs, ReLU layers, a linear output. ' +
        'Our choices: grey pixels, two layers of 100 units, Adam, early stopping.',
      settings: { pixels: true, layers: 2, hidden: 100, restarts: 1 },
    },
  },
  capabilities: { overshoots: true, severalTargets: true, checkSet: true, tensorflow: 'fit-and-predict' },
  preparation: { inputScaling: 'z-score', targetScaling: 'z-score' },
  state: stateSchema,
  fit,
  predictor: async ({ layout, members }, encoding, context) =>
    averagingPredictor(await context.tensorflow(), perceptron(layout, encoding), members),
  describe,
});
