import { reserve, roundUp } from '../numeric/kernel-memory';
import instantiate from './adam.as.ts?wasm';

const [MEAN_KEEP, SQUARE_KEEP] = [0.9, 0.999];

let instance:
  ReturnType<typeof instantiate<{ step(size: number, rate: number, ...keeps: number[]): void }>> | undefined;

/**
 * Adam on one flat array of weights. TensorFlow.js takes fourteen passes over them for a step, and this takes one. It is
 * void once another is made on this thread.
 */
export class Adam {
  readonly weights: Float32Array;
  /** To be filled before each step. */
  readonly gradient: Float32Array;
  /** The weights averaged over about the last tenth of the steps, which evens out the noise of small batches. */
  readonly average: Float32Array;
  private readonly kernel = (instance ??= instantiate());
  private readonly size: number;
  private steps = 0;

  constructor(
    start: Float32Array,
    private readonly rate: number,
  ) {
    this.size = roundUp(start.byteLength, 16);
    const buffer = reserve(this.kernel.memory, 5 * this.size);
    [this.weights, this.gradient, this.average] = [0, 1, 4].map(
      (place) => new Float32Array(buffer, place * this.size, start.length),
    );
    new Uint8Array(buffer, 0, 5 * this.size).fill(0);
    this.weights.set(start);
  }

  step(): void {
    const steps = ++this.steps;
    const correction = Math.sqrt(1 - SQUARE_KEEP ** steps) / (1 - MEAN_KEEP ** steps);
    this.kernel.step(this.size, this.rate * correction, MEAN_KEEP, SQUARE_KEEP, (steps - 1) / (steps + 9));
  }
}
