import { defineMethod } from '../method';
import { describeNetworks } from './describe';
import { fitNetworks, stateSchema } from './fit';
import { addEstimates, blocksOf, type Blocks } from './network';
import { presets, settingsSchema } from './settings';

export default defineMethod({
  id: 'ann',
  title: 'Neural network',
  description:
    'An average of small networks with one hidden layer, Bayesian-regularised and stopped on held-out holes.',
  settings: settingsSchema,
  presets,
  capabilities: { overshoots: true, severalTargets: true, checkSet: true, tensorflow: 'fit' },
  preparation: { inputScaling: 'z-score', targetScaling: 'z-score' },
  state: stateSchema,
  fit: fitNetworks,
  predictor({ shape, members }) {
    let rows: Blocks | undefined;
    return {
      points(inputs) {
        const estimates = Array.from({ length: shape.outputs }, () => new Float64Array(inputs.rows));
        rows = blocksOf(inputs, [], { earlier: rows });
        for (const { weights } of members) addEstimates(shape, rows, weights, 1 / members.length, estimates);
        return estimates.map((estimate) => ({ estimate }));
      },
    };
  },
  describe: describeNetworks,
});
