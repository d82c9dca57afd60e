import { Workspace, type Room } from '../numeric/workspace';
import { ellipsoidMatrix } from './ellipsoid';
import instantiate from './kriging-system.as.ts?wasm';
import { meanGammaInBlock, STRUCTURE_TYPES, totalSill, type VariogramModel } from './variogram-model';

export interface SystemOptions {
  /** Simple kriging: the weights need not add up to 1, and the rest goes to the mean. */
  simple?: boolean;
  /** A block's discretisation, as x, y, z offsets from its centre. Without it, or with one offset, the target is a point. */
  offsets?: Float64Array;
}

interface Kernel {
  weigh(system: number, count: number, x: number, y: number, z: number): number;
  forget(system: number, sill: number): void;
}

/** What `weigh` gives, besides 0 for a plain solution. */
const [REGULARISED, ON_SAMPLES] = [1, 2];
const STRUCTURE_LENGTH = 12;
const USUAL_BYTES = 2 ** 24;

type SystemRoom = Room<'wanted' | 'rows' | 'weights' | 'results' | 'structures'>;

let threadWorkspace: Workspace<Kernel> | undefined;

/** Kriging weights for one target after another. Targets in a row that share their samples share one factorisation. */
export class KrigingSystem {
  /** The first `count` of these are the latest target's samples, in ascending order, and their weights. */
  readonly rows: Int32Array;
  readonly weights: Float64Array;
  count = 0;
  variance = NaN;
  /** The slope of the regression of the true value on the estimate. */
  slope = NaN;
  /** The variance of the target itself, before any sample is known. */
  targetVariance = NaN;
  regularised = false;

  private readonly workspace = (threadWorkspace ??= new Workspace(instantiate<Kernel>(), USUAL_BYTES));
  private readonly offsets: Float64Array;
  private structures: number[] = [];
  private sill = 0;
  private room?: SystemRoom;

  /** `points` holds x, y, z for each sample; `capacity` is the most that one target will use. */
  constructor(
    private readonly points: Float64Array,
    model: VariogramModel,
    capacity: number,
    private readonly options: SystemOptions = {},
  ) {
    this.rows = new Int32Array(Math.min(capacity, points.length / 3));
    this.weights = new Float64Array(this.rows.length);
    this.offsets = options.offsets ?? new Float64Array(3);
    this.setModel(model);
  }

  setModel(model: VariogramModel): void {
    const packed = model.structures.map((each) => [
      STRUCTURE_TYPES.indexOf(each.type),
      each.sill,
      ...ellipsoidMatrix(each),
      0,
    ]);
    if (packed.length * STRUCTURE_LENGTH !== this.structures.length) this.room = undefined;
    this.structures = packed.flat();
    this.sill = totalSill(model);
    this.targetVariance = this.offsets.length > 3 ? this.sill - meanGammaInBlock(model, this.offsets) : this.sill;
    if (this.workspace.holds(this.room)) this.writeModel(this.room);
  }

  private writeModel({ start, at }: SystemRoom): void {
    this.workspace.floats.set(this.structures, at.structures / 8);
    this.workspace.kernel.forget(start, this.sill);
  }

  private moveIn(): SystemRoom {
    const { workspace, offsets, points } = this;
    const structureCount = this.structures.length / STRUCTURE_LENGTH;
    const length = 2 * Math.ceil(this.rows.length / 2) + 6;
    // In the order of the kernel's `System`.
    const parts = {
      wanted: 4 * length,
      rows: 4 * length,
      weights: 8 * length,
      results: 24,
      structures: 8 * this.structures.length,
      offsets: offsets.byteLength,
      points: points.byteLength,
      marks: points.length / 3,
      covered: 4 * length,
      origins: 4 * length,
      samples: 24 * (structureCount + 1) * length,
      matrix: 8 * length ** 2,
      covariances: 8 * length ** 2,
      spare: 8 * length ** 2,
    };
    const room = workspace.take(parts, this.room);
    const { floats, integers } = workspace;
    const header = [8 * length, structureCount, offsets.length / 3, Number(!this.options.simple)];
    integers.set([...header, ...Object.values(room.at)], room.start / 4 + 4);
    floats.set(offsets, room.at.offsets / 8);
    // Coordinates are measured from the first sample, which keeps the digits of a large northing.
    for (let cell = 0; cell < points.length; cell++)
      floats[room.at.points / 8 + cell] = points[cell] - points[cell % 3];
    this.writeModel(room);
    return (this.room = room);
  }

  /** Weighs the first `count` of `wanted` (at least one) for the target that starts at `targets[start]`. */
  solve(wanted: Int32Array, count: number, targets: ArrayLike<number>, start: number): void {
    const { workspace, points, rows, weights } = this;
    const { start: system, at } = workspace.holds(this.room) ? this.room : this.moveIn();
    const { floats, integers } = workspace;
    for (let slot = 0, to = at.wanted >>> 2; slot < count; slot++) integers[to + slot] = wanted[slot];
    const east = targets[start] - points[0];
    const north = targets[start + 1] - points[1];
    const outcome = workspace.kernel.weigh(system, count, east, north, targets[start + 2] - points[2]);
    for (let slot = 0, rowsAt = at.rows >>> 2, weightsAt = at.weights >>> 3; slot < count; slot++) {
      rows[slot] = integers[rowsAt + slot];
      weights[slot] = floats[weightsAt + slot];
    }
    this.count = count;
    this.regularised = outcome === REGULARISED;
    const results = at.results >>> 3;
    const withTarget = floats[results + 1];
    const ofEstimate = floats[results + 2];
    this.variance = outcome === ON_SAMPLES ? 0 : Math.max(0, this.targetVariance - withTarget - floats[results]);
    this.slope = outcome !== ON_SAMPLES && ofEstimate > 0 ? withTarget / ofEstimate : 1;
  }

  /** The latest weights applied to a value for each sample. A regularised estimate stays within its samples' range. */
  estimate(values: ArrayLike<number>, mean = 0): number {
    const { rows, weights, count } = this;
    let sum = mean;
    for (let slot = 0; slot < count; slot++) sum += weights[slot] * (values[rows[slot]] - mean);
    if (!this.regularised) return sum;
    let lowest = this.options.simple ? mean : Infinity;
    let highest = this.options.simple ? mean : -Infinity;
    for (let slot = 0; slot < count; slot++) {
      lowest = Math.min(lowest, values[rows[slot]]);
      highest = Math.max(highest, values[rows[slot]]);
    }
    return Math.max(lowest, Math.min(highest, sum));
  }
}
