import type { Context } from '../context';
import type { Encoding } from '../model/encoding';

const MOST_INPUTS = 16;
const MOST_STRETCH = 32;
const PASSES = 2;
/** An input is stretched only for at least this fall in error; smaller gains are mostly noise. */
const LEAST_GAIN = 0.002;

/** Rows divided, feature by feature, by their stretches. */
export function shrinkBy(values: Float64Array, stretches: Float64Array): Float64Array {
  const shrunk = new Float64Array(values.length);
  for (let feature = 0; feature < stretches.length; feature++) {
    for (let cell = feature; cell < values.length; cell += stretches.length)
      shrunk[cell] = values[cell] / stretches[feature];
  }
  return shrunk;
}

/**
 * How far a neighbourhood should reach along each feature, beside the others: the anisotropy of a deposit, or the
 * irrelevance of an input. It doubles or halves one input's reach at a time, for as long as the error falls.
 */
export async function tuneStretches(
  { inputs, features }: Encoding,
  errorOf: (stretches: Float64Array) => number | Promise<number>,
  context: Context,
): Promise<Float64Array> {
  let best = new Float64Array(features.length).fill(1);
  if (inputs.length < 2 || inputs.length > MOST_INPUTS) return best;
  let leastError = await errorOf(best);

  async function improve(input: number, factor: number): Promise<boolean> {
    const stretches = best.map((stretch, index) => (features[index].input === input ? factor * stretch : stretch));
    if (stretches.some((stretch) => stretch > MOST_STRETCH || stretch < 1 / MOST_STRETCH)) return false;
    const error = await errorOf(stretches);
    if (!(error < (1 - LEAST_GAIN) * leastError)) return false;
    [best, leastError] = [stretches, error];
    return true;
  }

  for (let turn = 0, lastGain = -1; turn < PASSES * inputs.length && turn - lastGain <= inputs.length; turn++) {
    const before = best;
    while (await improve(turn % inputs.length, 2));
    if (best === before) while (await improve(turn % inputs.length, 0.5));
    if (best !== before) lastGain = turn;
    context.progress((turn + 1) / (PASSES * inputs.length));
  }
  return best;
}
