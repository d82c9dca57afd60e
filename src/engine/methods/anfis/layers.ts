import { pairIndex } from '../../numeric/gram';
import { roundUp } from '../../numeric/kernel-memory';
import { layOut } from '../../numeric/wasm-arrays';
import type { Inputs } from '../method';
import { loops } from './loops';
import { SET_SIZE, shapes } from './shapes';
import type { System } from './system';

const MOST_BLOCK_ROWS = 128;

export const blockRowsFor = ({ rows }: Inputs): number => Math.min(MOST_BLOCK_ROWS, roundUp(rows || 1, 8));

type Columns = 'terms' | 'logs' | 'strengths' | 'outputs' | 'estimates' | 'given' | 'spare' | 'products';
type Arrays = Record<Columns | 'coefficients' | 'moments' | 'targetMoments', Float64Array> & { ruleSets: Int32Array };

/** The five layers of a system, over one block of rows at a time. It is void once another is made on this thread. */
export class Layers {
  readonly blockRows: number;
  /** The length of a row of sums, which has a place for each rule. */
  readonly paddedRules: number;
  readonly arrays: Arrays;
  /** The arrays' addresses, and the length of a column in bytes. */
  private readonly at: Record<keyof Arrays, number>;
  private readonly bytes: number;
  private readonly conditions: number;
  private readonly inputColumns: Float64Array[];
  private readonly setColumns: Float64Array[];
  private readonly outputColumns: Float64Array[];
  private readonly rulesOfSets: number[][];

  constructor(
    private readonly system: System,
    private readonly inputs: Inputs,
  ) {
    const { ruleCount, ruleSets, setFeatures, conclusions, anchors } = system;
    const { width } = inputs;
    const length = (this.blockRows = blockRowsFor(inputs));
    this.bytes = 8 * length;
    this.conditions = ruleSets.length / ruleCount;
    const paddedRules = (this.paddedRules = roundUp(ruleCount, 3));
    const productCount = pairIndex(width + 1, 0);
    const columns = (count: number): [typeof Float64Array, number] => [Float64Array, count * length];
    const arrays = (this.arrays = layOut(loops().memory, {
      terms: columns(width + 1),
      logs: columns(setFeatures.length),
      strengths: columns(ruleCount),
      outputs: columns(ruleCount),
      estimates: columns(1),
      given: columns(2),
      spare: columns(3),
      products: columns(productCount),
      coefficients: [Float64Array, conclusions.length],
      moments: [Float64Array, roundUp(ruleCount * productCount, 3) * paddedRules],
      targetMoments: [Float64Array, roundUp(width + 1, 3) * paddedRules],
      ruleSets: [Int32Array, ruleSets.length],
    }));
    this.at = Object.fromEntries(
      Object.entries(arrays).map(([name, array]) => [name, array.fill(0).byteOffset]),
    ) as typeof this.at;
    arrays.terms.fill(1, 0, length);
    arrays.ruleSets.set(ruleSets);
    arrays.coefficients.set(conclusions);
    for (let rule = 0, level = 0; rule < ruleCount; rule++, level += width + 1) {
      arrays.coefficients[level] += system.base;
      for (let feature = 0; feature < width; feature++)
        arrays.coefficients[level] -= conclusions[level + 1 + feature] * anchors[rule * width + feature];
    }
    const columnOf = (array: Float64Array, column: number): Float64Array =>
      array.subarray(column * length, (column + 1) * length);
    this.inputColumns = Array.from({ length: width }, (_, feature) => columnOf(arrays.terms, feature + 1));
    this.setColumns = Array.from(setFeatures, (_, set) => columnOf(arrays.logs, set));
    this.outputColumns = Array.from({ length: ruleCount }, (_, rule) => columnOf(arrays.outputs, rule));
    this.rulesOfSets = Array.from(setFeatures, () => []);
    for (const [place, set] of ruleSets.entries()) this.rulesOfSets[set].push(Math.floor(place / this.conditions));
  }

  /** Moves to the block that starts at this row, and gives its length. Earlier rows pad a short block. */
  load(first: number): number {
    const { rows, width, values } = this.inputs;
    const count = Math.min(this.blockRows, rows - first);
    for (const [feature, column] of this.inputColumns.entries())
      for (let index = 0, cell = first * width + feature; index < count; index++, cell += width)
        column[index] = values[cell];
    return count;
  }

  fire(): void {
    const { at, system } = this;
    const shape = shapes[system.shape];
    for (let set = 0; set < this.setColumns.length; set++)
      shape.logMemberships(
        this.inputColumns[system.setFeatures[set]],
        system.sets,
        set * SET_SIZE,
        this.setColumns[set],
      );
    loops().fire(at.logs, at.ruleSets, this.conditions, system.ruleCount, at.strengths, at.spare, this.bytes);
  }

  conclude(): Float64Array {
    const { at, system, inputs, bytes } = this;
    loops().conclude(
      at.terms,
      inputs.width + 1,
      at.coefficients,
      system.ruleCount,
      at.strengths,
      at.outputs,
      at.estimates,
      bytes,
    );
    return this.arrays.estimates;
  }

  /**
   * Adds the block to the sums that least squares needs, with the rows' weights and then their weighted targets in `given`.
   * Σ wᵣwₛxᵢxⱼ is symmetric in the rules and in the terms alike, so each is summed once.
   */
  addMoments(): void {
    const { at, bytes } = this;
    const { multiply, multiplyPairs, addMoments } = loops();
    const [rules, terms] = [this.system.ruleCount, this.inputs.width + 1];
    const productCount = pairIndex(terms, 0);
    multiplyPairs(at.products, at.terms, terms, bytes);
    for (let product = at.products; product < at.products + productCount * bytes; product += bytes)
      multiply(product, product, at.given, bytes);
    addMoments(at.strengths, rules, at.products, productCount, at.strengths, rules, bytes, at.spare, at.moments);
    addMoments(at.given + bytes, 1, at.terms, terms, at.strengths, rules, bytes, at.spare, at.targetMoments);
  }

  /** After `conclude`, with the error's derivative in each estimate in `given`: adds its derivatives in the sets' parameters. */
  addGradient(gradient: Float64Array): void {
    const { at, system, bytes } = this;
    const shape = shapes[system.shape];
    loops().pull(at.given, at.estimates, at.outputs, at.strengths, system.ruleCount, bytes);
    for (const [set, rules] of this.rulesOfSets.entries()) {
      if (rules.length === 0) continue;
      // A set is pulled by every rule that names it.
      let pulls = this.outputColumns[rules[0]];
      for (let next = 1; next < rules.length; next++, pulls = this.setColumns[set])
        loops().add(this.setColumns[set].byteOffset, pulls.byteOffset, at.outputs + rules[next] * bytes, bytes);
      shape.addGradient(this.inputColumns[system.setFeatures[set]], system.sets, set * SET_SIZE, pulls, gradient);
    }
  }
}

export function runSystem(system: System, inputs: Inputs): Float64Array {
  const layers = new Layers(system, inputs);
  const estimates = new Float64Array(inputs.rows);
  for (let first = 0; first < inputs.rows; first += layers.blockRows) {
    const count = layers.load(first);
    layers.fire();
    estimates.set(layers.conclude().subarray(0, count), first);
  }
  return estimates;
}
