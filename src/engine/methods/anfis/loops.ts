import instantiate from './layers.as.ts?wasm';

/** The functions of layers.as.ts. Their arguments are addresses, counts and plain numbers. */
type Loops = Record<
  | 'add'
  | 'multiply'
  | 'multiplyPairs'
  | 'addMoments'
  | 'fire'
  | 'conclude'
  | 'pull'
  | 'squaredGaps'
  | 'gapSum'
  | 'lastSquaredGapSum',
  (...values: number[]) => number
>;

let instance: ReturnType<typeof instantiate<Loops>> | undefined;

/** One instance serves a thread, so its memory keeps nothing from one pass over the rows to the next. */
export const loops = (): ReturnType<typeof instantiate<Loops>> => (instance ??= instantiate<Loops>());
