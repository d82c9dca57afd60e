import type { Tensor4D } from '@tensorflow/tfjs';
import { z } from 'zod';
import { float64s } from '@shared/arrays';
import { outputLayer, reluLayer, type Architecture } from '../../networks/architecture';
import { differentiated } from '../../networks/differentiated';
import { convolution, dense } from '../../networks/layers';
import { CROP_PIXELS, CROP_SIDE, picturesOf, SYMMETRIES, sourcePixel } from '../../photos/pixels';

export const layoutSchema = z.object({
  /** In the first layer. The second has as many, and the third twice as many. */
  filters: z.int().positive(),
  outputs: z.int().positive(),
  /** The training pictures' mean, then standard deviation, in each opponent channel. */
  channels: float64s,
});
export type Layout = z.infer<typeof layoutSchema>;

/** Brightness, red against green, and yellow against blue. Unlike red, green and blue, these vary nearly apart. */
function readOpponents(pixels: Uint8Array, pixel: number, opponents: Float64Array): void {
  const [red, green, blue] = [pixels[3 * pixel], pixels[3 * pixel + 1], pixels[3 * pixel + 2]];
  opponents[0] = (red + green + blue) / 3;
  opponents[1] = red - green;
  opponents[2] = (red + green) / 2 - blue;
}

export function channelMoments(pixels: Uint8Array): Float64Array {
  const [moments, opponents, count] = [new Float64Array(6), new Float64Array(3), pixels.length / 3];
  for (let pixel = 0; pixel < count; pixel++) {
    readOpponents(pixels, pixel, opponents);
    for (let channel = 0; channel < 3; channel++) {
      moments[channel] += opponents[channel];
      moments[3 + channel] += opponents[channel] ** 2;
    }
  }
  // Grey pictures have no spread in the last two; one level of 255 stands in.
  return moments.map((sum, index) =>
    index < 3 ? sum / count : Math.sqrt(Math.max(1, sum / count - (moments[index - 3] / count) ** 2)),
  );
}

const PATCHES = CROP_SIDE / 2;

/** For each symmetry, the pixels in the order of the first layer's 2 × 2 patches. */
function patchOrders(): Uint16Array[] {
  return Array.from({ length: SYMMETRIES }, (_, symmetry) =>
    new Uint16Array(CROP_PIXELS).map((_zero, place) => {
      const [across, down] = [(place >> 2) % PATCHES, Math.floor((place >> 2) / PATCHES)];
      return sourcePixel(2 * across + (place & 1), 2 * down + ((place >> 1) & 1), symmetry);
    }),
  );
}

/**
 * A 2 × 2 convolution of stride 2, then twice a pooling and a 3 × 3 convolution. The output is linear in the mean
 * response of every filter, because a grade is a share of the rock and does not depend on where a grain lies.
 */
export function convolutional({ filters, outputs, channels }: Layout): Architecture {
  const orders = patchOrders();
  const opponents = new Float64Array(3);
  const graph = differentiated({
    parameters: [
      // Biases that start apart put some thresholds out among the rare colours, where ore minerals lie.
      ...reluLayer([12], filters, 1),
      ...reluLayer([3, 3, filters], filters),
      ...reluLayer([3, 3, filters], 2 * filters),
      ...outputLayer(4 * filters, outputs),
    ],
    input(tf, { inputs, rows, viewOf }) {
      const pixels = picturesOf(inputs);
      const values = new Float32Array(3 * CROP_PIXELS * rows.length);
      let next = 0;
      for (const row of rows) {
        const order = orders[viewOf()];
        for (let place = 0; place < CROP_PIXELS; place++) {
          readOpponents(pixels, row * CROP_PIXELS + order[place], opponents);
          for (let channel = 0; channel < 3; channel++) {
            values[next++] = (opponents[channel] - channels[channel]) / channels[3 + channel];
          }
        }
      }
      return tf.tensor(values, [rows.length * PATCHES ** 2, 12]);
    },
    forward(tf, batch, parameters) {
      let signal = tf.reshape(tf.relu(dense(tf, batch, parameters[0], parameters[1], true)), [
        -1,
        PATCHES,
        PATCHES,
        filters,
      ]);
      const responses = [];
      for (const first of [2, 4]) {
        const pooled = tf.avgPool(signal as Tensor4D, 2, 2, 'valid');
        responses.push(tf.mean(pooled, [1, 2]));
        signal = tf.relu(convolution(tf, pooled, parameters[first], parameters[first + 1]));
      }
      return dense(tf, tf.concat([...responses, tf.mean(signal, [1, 2])], 1), parameters[6], parameters[7]);
    },
  });
  return { ...graph, outputs, views: SYMMETRIES, chunkRows: 64 };
}
