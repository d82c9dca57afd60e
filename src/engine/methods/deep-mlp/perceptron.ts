import { z } from 'zod';
import { LodecastError } from '@shared/errors';
import type { Encoding } from '../../model/encoding';
import { outputLayer, reluLayer, type Architecture, type Batch } from '../../networks/architecture';
import { CROP_PIXELS, cropAt, greyAt, picturesOf, toneSchema, type Tone } from '../../photos/pixels';
import { DenseLayers } from './dense-layers';

export const layoutSchema = z.object({
  layers: z.int().positive(),
  hidden: z.int().positive(),
  /** Present where it reads grey pixels in place of the descriptors. */
  tone: toneSchema.optional(),
});
export type Layout = z.infer<typeof layoutSchema>;

const MOST_WEIGHTS = 20_000_000;

function readGrey(crop: Uint8Array, { mean, spread }: Tone, values: Float32Array): void {
  const scale = 1 / spread;
  for (let pixel = 0; pixel < values.length; pixel++) values[pixel] = (greyAt(crop, pixel) - mean) * scale;
}

/** ReLU layers of one size, and a linear output for each target. */
export function perceptron({ layers, hidden, tone }: Layout, encoding: Encoding): Architecture {
  const features = encoding.features.flatMap(({ kind }, index) => (tone && kind === 'descriptor' ? [] : index));
  const width = features.length + (tone ? CROP_PIXELS : 0);
  if (hidden * (width + (layers - 1) * hidden) > MOST_WEIGHTS) {
    throw new LodecastError('too-large', 'This network has over 20 million weights. Use fewer layers or units.');
  }
  const outputs = encoding.targets.length;
  const network = new DenseLayers([width, ...Array.from({ length: layers }, () => hidden), outputs]);

  function load({ inputs, rows }: Batch): void {
    const values = network.inputsFor(rows.length);
    for (const [place, row] of rows.entries()) {
      for (let index = 0; index < features.length; index++) {
        values[place * width + index] = inputs.values[row * inputs.width + features[index]];
      }
      if (!tone) continue;
      const greys = values.subarray(place * width + features.length, (place + 1) * width);
      readGrey(cropAt({ pixels: picturesOf(inputs) }, row), tone, greys);
    }
  }

  return {
    parameters: [
      ...Array.from({ length: layers }, (_, layer) => reluLayer([layer === 0 ? width : hidden], hidden)).flat(),
      ...outputLayer(hidden, outputs),
    ],
    outputs,
    views: 1,
    chunkRows: Math.ceil(2 ** 20 / (width + layers * hidden)),
    estimate(tf, members, batch, take) {
      load(batch);
      for (const weights of members) take(network.forward(tf, weights));
    },
    findGradient(tf, { weights, gradient }, batch, slopesOf) {
      load(batch);
      network.backward(tf, weights, slopesOf(network.forward(tf, weights)), gradient);
    },
  };
}
