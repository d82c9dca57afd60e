import { z } from 'zod';
import { anyNumber, float64s, rowsWhere } from '@shared/arrays';
import { binEdges, histogramOf } from '../statistics/histogram';
import { momentsOf, quantilesOf } from '../statistics/summary';
import { cellIndices, cellVolume, type Grid } from './grid';
import type { Samples } from './samples';
import { blockDistribution } from './support';
import { tallyAbove, type Tally } from './tonnage';

const tallySchema = z.object({ amount: float64s, content: float64s });

/** Volumes are in the project's length unit, and means are weighted by volume. */
const meansSchema = z.object({
  blockCount: z.int(),
  volume: z.number(),
  /** Rock of the domain that is too far from its samples to be estimated. */
  emptyVolume: z.number(),
  sampleCount: z.int(),
  blocks: anyNumber,
  nearest: anyNumber,
  declustered: anyNumber,
});
export type Means = z.infer<typeof meansSchema>;

const swathSchema = z.object({
  /** The middle of each slice, from the grid's origin along one of its axes. */
  position: float64s,
  blocks: float64s,
  nearest: float64s,
  samples: float64s,
  sampleCount: float64s,
});
type Swath = z.infer<typeof swathSchema>;

/** All that a reviewer checks of one estimate, worked out once so that no view need read the blocks. */
export const gradeChecksSchema = z.object({
  overall: meansSchema,
  domains: z.array(meansSchema),
  /** The declustered samples stand for the ground of the blocks. Absent where they stand for the drilled ground alone. */
  isSameGround: z.literal(true).optional(),
  swaths: z.array(swathSchema),
  histogram: z.object({ edges: float64s, blocks: float64s, samples: float64s }),
  variances: z.object({ blocks: anyNumber, samples: anyNumber }),
  cutoffs: float64s,
  byVolume: tallySchema,
  /** By volume times density, where every estimated block has a density of its own. */
  byMass: tallySchema.optional(),
  /** What the variogram implies for true blocks of this size: their variance, and their shares above each cut-off. */
  implied: z.object({ variance: anyNumber, tally: tallySchema }).optional(),
});
export type GradeChecks = z.infer<typeof gradeChecksSchema>;

export interface CheckInputs {
  grid: Grid;
  cells: Uint32Array;
  fraction: Float32Array;
  domains: Uint8Array;
  domainCount: number;
  density?: Float32Array;
  estimate: Float32Array;
  nearest: Float32Array;
  samples: Samples;
  /** The row of the block that each sample lies in; −1 outside the estimated volume. */
  sampleRows: Int32Array;
  sampleDomains: Int32Array;
  /** The estimated ground that each sample stands for, which one outside the blocks can too. */
  sampleWeights: Float64Array;
  /** The variance of true blocks over that of the samples. */
  varianceRatio?: number;
}

/** A global mean farther than this from its reference is flagged. */
export const MEAN_TOLERANCE = 0.05;
const MOST_SLICES = 40;
const CURVE_STEPS = 60;
const QUANTILE_PROBES = 50_000;

/** From evenly spaced rows, which is close enough for the end of a scale. */
export function roughQuantile(values: ArrayLike<number>, share: number): number {
  const stride = Math.ceil(values.length / QUANTILE_PROBES);
  const probes = Float64Array.from({ length: Math.ceil(values.length / stride) }, (_, at) => values[at * stride]);
  return quantilesOf(probes, [share])[0];
}

/** Sums over the blocks and the samples of each group. Without `sampleGroups`, a sample is in its block's, if it has one. */
function sumByGroup(
  inputs: CheckInputs,
  groupCount: number,
  groupAt: (row: number) => number,
  sampleGroups?: Int32Array,
): Means[] {
  const { estimate, nearest, fraction, samples, sampleRows, sampleWeights } = inputs;
  const [count, volume, empty, metal, nearestMetal, sampleCount, weight, sampleMetal] = Array.from(
    { length: 8 },
    () => new Float64Array(groupCount),
  );
  for (let row = 0; row < estimate.length; row++) {
    const group = groupAt(row);
    if (Number.isNaN(estimate[row])) {
      empty[group] += fraction[row];
      continue;
    }
    count[group]++;
    volume[group] += fraction[row];
    metal[group] += fraction[row] * estimate[row];
    nearestMetal[group] += fraction[row] * nearest[row];
  }
  for (const [sample, row] of sampleRows.entries()) {
    if (row < 0 && !sampleGroups) continue;
    const group = sampleGroups?.[sample] ?? groupAt(row);
    if (row >= 0) sampleCount[group]++;
    weight[group] += sampleWeights[sample];
    sampleMetal[group] += sampleWeights[sample] * samples.values[sample];
  }
  return Array.from(count, (blockCount, group) => ({
    blockCount,
    volume: volume[group] * cellVolume(inputs.grid),
    emptyVolume: empty[group] * cellVolume(inputs.grid),
    sampleCount: sampleCount[group],
    blocks: metal[group] / volume[group],
    nearest: nearestMetal[group] / volume[group],
    declustered: sampleMetal[group] / weight[group],
  }));
}

function swathAlong(axis: number, inputs: CheckInputs): Swath {
  const { grid, cells } = inputs;
  const thickness = Math.ceil(grid.count[axis] / MOST_SLICES);
  const sliceAt = (row: number): number => Math.floor(cellIndices(grid, cells[row])[axis] / thickness);
  const slices = sumByGroup(inputs, Math.ceil(grid.count[axis] / thickness), sliceAt);
  const [first, last] = [
    slices.findIndex(({ blockCount }) => blockCount > 0),
    slices.findLastIndex(({ blockCount }) => blockCount > 0),
  ];
  const kept = slices.slice(first, last + 1);
  const series = (key: keyof Means): Float64Array => Float64Array.from(kept, (slice) => slice[key]);
  return {
    position: Float64Array.from(kept, (_, slice) => (first + slice + 0.5) * thickness * grid.size[axis]),
    blocks: series('blocks'),
    nearest: series('nearest'),
    samples: series('declustered'),
    sampleCount: series('sampleCount'),
  };
}

export function checkGrade(inputs: CheckInputs): GradeChecks {
  const { estimate, fraction, density, samples, sampleWeights: weights, varianceRatio } = inputs;
  const [ofBlocks, ofSamples] = [momentsOf(estimate, fraction), momentsOf(samples.values, weights)];
  const floor = Math.min(0, ofBlocks.min || 0);
  const top = roughQuantile(estimate, 0.995) || 0;
  const cutoffs = binEdges(floor, top, CURVE_STEPS);
  const edges = binEdges(floor, Math.max(top, quantilesOf(samples.values, [0.98], weights)[0] || 0));
  const volume = cellVolume(inputs.grid);
  const tally = (amountAt: (row: number) => number): Tally => tallyAbove(estimate, cutoffs, amountAt)[0];
  const lacksDensity =
    !density || rowsWhere(estimate.length, (row) => !Number.isNaN(estimate[row]) && !(density[row] > 0)).length > 0;
  const implied =
    varianceRatio !== undefined && ofSamples.variance > 0
      ? blockDistribution(samples.values, weights, varianceRatio)
      : undefined;
  return {
    overall: sumByGroup(inputs, 1, () => 0, new Int32Array(weights.length))[0],
    domains: sumByGroup(inputs, inputs.domainCount, (row) => inputs.domains[row], inputs.sampleDomains),
    isSameGround: true,
    swaths: [0, 1, 2].map((axis) => swathAlong(axis, inputs)),
    histogram: {
      edges,
      blocks: histogramOf(estimate, edges, fraction),
      samples: histogramOf(samples.values, edges, weights),
    },
    variances: { blocks: ofBlocks.variance, samples: ofSamples.variance },
    cutoffs,
    byVolume: tally((row) => volume * fraction[row]),
    byMass: lacksDensity ? undefined : tally((row) => volume * fraction[row] * density[row]),
    implied: implied && {
      variance: (varianceRatio ?? NaN) * ofSamples.variance,
      tally: tallyAbove(implied.values, cutoffs, (step) => implied.weights[step])[0],
    },
  };
}
