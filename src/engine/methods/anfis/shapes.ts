import { z } from 'zod';
import { layOut } from '../../numeric/wasm-arrays';
import { loops } from './loops';

export const shapeNameSchema = z.enum(['gaussian', 'two-sided-gaussian', 'bell', 'triangular', 'trapezoidal']);
export type ShapeName = z.infer<typeof shapeNameSchema>;

/** Every set has room for four parameters, from `at` in one shared array. */
export const SET_SIZE = 4;

/** A kind of fuzzy set, over an input that runs from 0 to 1. Working with logarithms keeps far rows from underflowing. */
export interface Shape {
  parameterCount: number;
  /** A set that is half true at `centre` ± `half`. */
  start(centre: number, half: number): number[];
  /** The two places where a set is half true. */
  halfPoints(set: Float64Array): [number, number];
  /** The columns, here and below, lie in the memory of the loops. */
  logMemberships(inputs: Float64Array, sets: Float64Array, at: number, logs: Float64Array): void;
  /** Adds the derivatives of each input's log membership, times its pull. */
  addGradient(inputs: Float64Array, sets: Float64Array, at: number, pulls: Float64Array, gradient: Float64Array): void;
  /** Makes a set valid again after a step. */
  repair(set: Float64Array): void;
}

const NARROWEST = 0.005;
/** A Gaussian is half true this many standard deviations from its centre. */
export const HALF_WIDTH = Math.sqrt(2 * Math.LN2);

/** The same two functions, written for one input at a time. */
function oneByOne(
  logMembership: (x: number, sets: Float64Array, at: number) => number,
  addGradient: (x: number, sets: Float64Array, at: number, pull: number, gradient: Float64Array) => void,
): Pick<Shape, 'logMemberships' | 'addGradient'> {
  return {
    logMemberships(inputs, sets, at, logs) {
      for (let row = 0; row < inputs.length; row++) logs[row] = logMembership(inputs[row], sets, at);
    },
    addGradient(inputs, sets, at, pulls, gradient) {
      for (let row = 0; row < inputs.length; row++) addGradient(inputs[row], sets, at, pulls[row], gradient);
    },
  };
}

/** Centre, standard deviation. */
const gaussian: Shape = {
  parameterCount: 2,
  start: (centre, half) => [centre, half / HALF_WIDTH],
  halfPoints: ([centre, sd]) => [centre - HALF_WIDTH * sd, centre + HALF_WIDTH * sd],
  logMemberships(inputs, sets, at, logs) {
    loops().squaredGaps(
      logs.byteOffset,
      inputs.byteOffset,
      sets[at],
      -0.5 / (sets[at + 1] * sets[at + 1]),
      inputs.byteLength,
    );
  },
  addGradient(inputs, sets, at, pulls, gradient) {
    const sd = sets[at + 1];
    gradient[at] += loops().gapSum(pulls.byteOffset, inputs.byteOffset, sets[at], inputs.byteLength) / (sd * sd);
    gradient[at + 1] += loops().lastSquaredGapSum() / (sd * sd * sd);
  },
  repair(set) {
    set[1] = Math.max(set[1], NARROWEST);
  },
};

const flankFor = (x: number, sets: Float64Array, at: number): number =>
  x < sets[at] ? at : x > sets[at + 2] ? at + 2 : -1;

/** The Gaussians of the left and of the right flank, with full membership between their centres. */
const twoSidedGaussian: Shape = {
  parameterCount: 4,
  start: (centre, half) => [
    centre - 0.3 * half,
    (0.7 * half) / HALF_WIDTH,
    centre + 0.3 * half,
    (0.7 * half) / HALF_WIDTH,
  ],
  halfPoints: ([left, leftSd, right, rightSd]) => [left - HALF_WIDTH * leftSd, right + HALF_WIDTH * rightSd],
  ...oneByOne(
    (x, sets, at) => {
      const flank = flankFor(x, sets, at);
      return flank < 0 ? 0 : -0.5 * ((x - sets[flank]) / sets[flank + 1]) ** 2;
    },
    (x, sets, at, pull, gradient) => {
      const flank = flankFor(x, sets, at);
      if (flank < 0) return;
      const score = (x - sets[flank]) / sets[flank + 1];
      gradient[flank] += (pull * score) / sets[flank + 1];
      gradient[flank + 1] += (pull * score * score) / sets[flank + 1];
    },
  ),
  repair(set) {
    gaussian.repair(set);
    gaussian.repair(set.subarray(2));
    if (set[0] > set[2]) set[0] = set[2] = (set[0] + set[2]) / 2;
  },
};

/** Jang's 1 / (1 + ((x − c)/a)^2b), stored as c, a, b. */
const bell: Shape = {
  parameterCount: 3,
  start: (centre, half) => [centre, half, 2],
  halfPoints: ([centre, half]) => [centre - half, centre + half],
  ...oneByOne(
    (x, sets, at) => -Math.log1p(Math.exp(2 * sets[at + 2] * Math.log(Math.abs(x - sets[at]) / sets[at + 1]))),
    (x, sets, at, pull, gradient) => {
      const gap = x - sets[at];
      if (gap === 0) return;
      const logSquare = 2 * Math.log(Math.abs(gap) / sets[at + 1]);
      const outside = pull / (1 + Math.exp(-sets[at + 2] * logSquare));
      gradient[at] += (2 * sets[at + 2] * outside) / gap;
      gradient[at + 1] += (2 * sets[at + 2] * outside) / sets[at + 1];
      gradient[at + 2] -= outside * logSquare;
    },
  ),
  repair(set) {
    gaussian.repair(set);
    set[2] = Math.min(20, Math.max(set[2], 0.5));
  },
};

/** Beyond its feet a straight-sided set keeps a trace that fades with distance, so that the nearest rule still answers. */
const TRACE = 1e-6;
const TRACE_FADING = 20;

/** Corners from left to right. With `last` = 2 the two shoulders are one peak. */
function straightSided(last: 2 | 3, corners: number[]): Shape {
  const footFor = (x: number, sets: Float64Array, at: number): number =>
    x < sets[at + 1] ? at : x > sets[at + last - 1] ? at + last : -1;
  return {
    parameterCount: last + 1,
    start: (centre, half) => corners.map((corner) => centre + corner * half),
    halfPoints: (set) => [(set[0] + set[1]) / 2, (set[last - 1] + set[last]) / 2],
    ...oneByOne(
      (x, sets, at) => {
        const foot = footFor(x, sets, at);
        if (foot < 0) return 0;
        const height = (x - sets[foot]) / (sets[foot === at ? foot + 1 : foot - 1] - sets[foot]);
        return height > TRACE ? Math.log(height) : Math.log(TRACE) - TRACE_FADING * Math.abs(x - sets[foot]);
      },
      (x, sets, at, pull, gradient) => {
        const foot = footFor(x, sets, at);
        if (foot < 0) return;
        const shoulder = foot === at ? foot + 1 : foot - 1;
        const run = sets[shoulder] - sets[foot];
        const inside = (x - sets[foot]) / run > TRACE;
        gradient[foot] += pull * (inside ? 1 / run - 1 / (x - sets[foot]) : TRACE_FADING * Math.sign(x - sets[foot]));
        if (inside) gradient[shoulder] -= pull / run;
      },
    ),
    repair(set) {
      set.subarray(0, last + 1).sort();
      set[0] = Math.min(set[0], set[1] - NARROWEST);
      set[last] = Math.max(set[last], set[last - 1] + NARROWEST);
    },
  };
}

export const shapes: Record<ShapeName, Shape> = {
  gaussian,
  'two-sided-gaussian': twoSidedGaussian,
  bell,
  triangular: straightSided(2, [-2, 0, 2]),
  trapezoidal: straightSided(3, [-1.7, -0.3, 0.3, 1.7]),
};

export function membershipsOf(shape: ShapeName, set: Float64Array, places: Float64Array): Float64Array {
  const { inputs, logs } = layOut(loops().memory, {
    inputs: [Float64Array, places.length],
    logs: [Float64Array, places.length],
  });
  inputs.set(places);
  shapes[shape].logMemberships(inputs, set, 0, logs);
  return logs.map(Math.exp);
}
