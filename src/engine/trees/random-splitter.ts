import { layOut } from '../numeric/wasm-arrays';
import type { Random } from '../random';
import type { Columns } from './columns';
import { type Candidate, sameTarget, type Splitter } from './growing';
import instantiate from './random-splitter.as.ts?wasm';

interface Loops {
  gather(values: number, order: number, count: number, gathered: number, result: number): void;
  countLeft(gathered: number, targets: number, count: number, threshold: number, result: number): number;
  partition(values: number, order: number, targets: number, count: number, threshold: number, spare: number): void;
}

let instance: ReturnType<typeof instantiate<Loops>> | undefined;
/** The columns that now lie in the loops' memory. */
let resident: Columns | undefined;

/** Extra trees (Geurts, Ernst and Wehenkel 2006): all rows, and one threshold drawn at random for each feature tried. */
export class RandomSplitter implements Splitter {
  private readonly loops = (instance ??= instantiate<Loops>());
  private order: Int32Array = new Int32Array();
  private range: Float32Array = new Float32Array();
  private leftSum: Float64Array = new Float64Array();
  private at = { values: 0, order: 0, targets: 0, spare: 0, range: 0, leftSum: 0 };
  private random!: Random;

  constructor(
    private readonly columns: Columns,
    private readonly leafRows: number,
  ) {}

  begin(random: Random): { rows: number; weight: number; sum: number } {
    const { rows, values, target } = this.columns;
    const arrays = layOut(this.loops.memory, {
      values: [Float32Array, values.length],
      order: [Int32Array, rows],
      targets: [Float64Array, rows],
      spare: [Float64Array, 2 * rows + 2],
      range: [Float32Array, 2],
      leftSum: [Float64Array, 1],
    });
    if (resident !== this.columns) arrays.values.set((resident = this.columns).values);
    ({ order: this.order, range: this.range, leftSum: this.leftSum } = arrays);
    for (const name of Object.keys(arrays) as (keyof typeof arrays)[]) this.at[name] = arrays[name].byteOffset;
    this.random = random;
    arrays.targets.set(target);
    let sum = 0;
    for (let row = 0; row < rows; row++) {
      this.order[row] = row;
      sum += target[row];
    }
    return { rows, weight: rows, sum };
  }

  isPure(start: number, end: number): boolean {
    return sameTarget(this.columns.target, this.order, start, end);
  }

  consider(feature: number, start: number, end: number, weight: number, sum: number, best: Candidate): boolean {
    const { loops, at, leafRows } = this;
    loops.gather(at.values + 4 * feature * this.columns.rows, at.order + 4 * start, end - start, at.spare, at.range);
    const low = this.range[0];
    const high = this.range[1];
    if (low === high) return false;
    let threshold = Math.fround(low + (high - low) * this.random.uniform());
    if (threshold >= high) threshold = low;
    const leftRows = loops.countLeft(at.spare, at.targets + 8 * start, end - start, threshold, at.leftSum);
    const leftSum = this.leftSum[0];
    const rightRows = weight - leftRows;
    if (leftRows < leafRows || rightRows < leafRows) return true;
    const score = (leftSum * leftSum) / leftRows + ((sum - leftSum) * (sum - leftSum)) / rightRows;
    if (score > best.score) {
      best.feature = feature;
      best.threshold = threshold;
      best.score = score;
      best.leftRows = best.leftWeight = leftRows;
      best.leftSum = leftSum;
    }
    return true;
  }

  partition(start: number, end: number, { feature, threshold }: Candidate): void {
    const { at } = this;
    const values = at.values + 4 * feature * this.columns.rows;
    this.loops.partition(values, at.order + 4 * start, at.targets + 8 * start, end - start, threshold, at.spare);
  }
}
