import type { TensorFlow } from '../../context';
import { multiply, type Matrix } from '../../networks/product';

/**
 * ReLU layers and a linear one, forwards and backwards. Among the weights, each layer has a row for each of its inputs
 * and then one of biases. Only the products go to TensorFlow, whose every operation costs a hand-over.
 */
export class DenseLayers {
  /** What enters each layer, and last what leaves them all. They are kept from one batch to the next. */
  private signals: Float32Array[] = [];
  private slopes: Float32Array[] = [];
  private rows = 0;
  private readonly starts = [0];

  /** `widths` are those of the inputs and of each layer. */
  constructor(private readonly widths: number[]) {
    for (let layer = 1; layer < widths.length; layer++) {
      this.starts.push(this.starts[layer - 1] + (widths[layer - 1] + 1) * widths[layer]);
    }
  }

  /** Starts a batch, and gives the array to be filled with its rows. */
  inputsFor(rows: number): Float32Array {
    if (!(this.signals[0]?.length >= rows * this.widths[0])) {
      this.signals = this.widths.map((width) => new Float32Array(rows * width));
      this.slopes = this.widths.map((width, layer) => new Float32Array(layer > 0 ? rows * width : 0));
    }
    this.rows = rows;
    return this.signals[0];
  }

  forward(tf: TensorFlow, weights: Float32Array): Float32Array {
    const last = this.widths.length - 1;
    for (let layer = 0; layer < last; layer++) {
      const { values, columns } = this.batchOf(this.signals, layer + 1);
      multiply(tf, this.batchOf(this.signals, layer), this.weightsOf(weights, layer), values);
      const [biases, floor] = [this.biasesOf(weights, layer), layer + 1 < last ? 0 : -Infinity];
      for (let start = 0; start < values.length; start += columns) {
        for (let unit = 0; unit < columns; unit++)
          values[start + unit] = Math.max(floor, values[start + unit] + biases[unit]);
      }
    }
    return this.batchOf(this.signals, last).values;
  }

  /** After `forward`: from the slopes of the loss in the estimates to those in the weights. */
  backward(tf: TensorFlow, weights: Float32Array, slopes: Float32Array, gradient: Float32Array): void {
    this.slopes.at(-1)!.set(slopes);
    for (let layer = this.widths.length - 2; layer >= 0; layer--) {
      const [entering, leaving] = [this.batchOf(this.signals, layer), this.batchOf(this.slopes, layer + 1)];
      multiply(tf, entering, leaving, this.weightsOf(gradient, layer).values, 'left');
      const biases = this.biasesOf(gradient, layer).fill(0);
      for (let start = 0; start < leaving.values.length; start += biases.length) {
        for (let unit = 0; unit < biases.length; unit++) biases[unit] += leaving.values[start + unit];
      }
      if (layer === 0) return;
      const { values } = this.batchOf(this.slopes, layer);
      multiply(tf, leaving, this.weightsOf(weights, layer), values, 'right');
      for (let cell = 0; cell < values.length; cell++) values[cell] *= Number(entering.values[cell] > 0);
    }
  }

  private batchOf(arrays: Float32Array[], layer: number): Matrix {
    const [rows, columns] = [this.rows, this.widths[layer]];
    return { rows, columns, values: arrays[layer].subarray(0, rows * columns) };
  }

  private weightsOf(all: Float32Array, layer: number): Matrix {
    const [rows, columns] = this.widths.slice(layer);
    return { rows, columns, values: all.subarray(this.starts[layer], this.starts[layer + 1] - columns) };
  }

  private biasesOf(all: Float32Array, layer: number): Float32Array {
    return all.subarray(this.starts[layer + 1] - this.widths[layer + 1], this.starts[layer + 1]);
  }
}
