import { expect, it } from 'vitest';
import { createContext } from '@engine/context';
import type { Method } from '@engine/methods/method';
import { methods } from '@engine/methods/registry';
import { encodeInputs } from '@engine/model/encode';
import { fitModel } from '@engine/model/fit';
import { loadTensorFlow } from '@main/jobs/tensorflow';
import { holeColumn, requireColumn } from '@shared/table';
import { watchKernelMemories } from '@test/support/kernel-memories';
import { syntheticHoles } from '@test/support/synthetic-holes';

const soil = watchKernelMemories();
const context = createContext({ tensorflow: async () => (await loadTensorFlow('auto')).tf });
const tabular = methods.filter(({ capabilities }) => !capabilities.imagesOnly);

it.each(tabular.map((method): [string, Method] => [method.id, method]))(
  '%s gives the same bits whatever the kernels held, and leaves its inputs as they were',
  async (_, method) => {
    const table = syntheticHoles({ holes: 13, samples: 5 });
    const inputs = ['x', 'y', 'z'];
    const columns = inputs.map((name) => requireColumn(table, name));
    const request = { method, settings: {}, table, targets: ['Cu'], inputs, groups: holeColumn(table)!.codes, seed: 7 };
    const estimates: Float64Array[] = [];
    for (const byte of [0, 0xff]) {
      soil(byte);
      const [{ state, encoding }] = (await fitModel(request, context)).members;
      soil(byte);
      const predictor = await method.predictor(state, encoding, context);
      const encoded = encodeInputs(encoding, columns, table.rowCount);
      estimates.push((await predictor.points(encoded))[0].estimate);
      expect(encoded).toEqual(encodeInputs(encoding, columns, table.rowCount));
    }
    expect(estimates[1]).toEqual(estimates[0]);
  },
);
