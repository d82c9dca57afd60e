import instantiate from './algebra.as.ts?wasm';

/** The functions of algebra.as.ts. Their arguments are addresses and counts. */
type Algebra = ReturnType<
  typeof instantiate<Record<'addGram' | 'factor' | 'solve' | 'traceOfInverse', (...values: number[]) => number>>
>;

let instance: Algebra | undefined;

export const algebra = (): Algebra => (instance ??= instantiate());
