import { pathToFileURL } from 'node:url';
import { createContext, type Context } from '@engine/context';
import type { Inputs } from '@engine/methods/method';
import { momentsOf } from '@engine/statistics/summary';
import { loadTensorFlow } from '@main/jobs/tensorflow';
import { threadPool } from '@main/jobs/threads';
import { programPath } from '@main/paths';
import { numberColumn, tableOf, textColumn, type NumberColumn, type Table } from '@shared/table';
import { dataPath, readRows } from './accuracy-support';
import { CORES } from './speed-peers';

export interface Agreement {
  text: string;
  equal: boolean;
}

export interface Ratio {
  work: string;
  peer: string;
  ours: number;
  theirs: number;
  target: number;
  accuracy: Agreement;
}

/** `scale` shrinks the work, for trying the benchmark out. */
export type Race = (scale: number) => Promise<Ratio[]>;

const pool = threadPool(pathToFileURL(programPath('out/main/worker.js')).href, CORES);

/** The product's own thread pool and workers. */
export const contextOn = (backend: 'native' | 'wasm'): Context =>
  createContext({ ...pool, tensorflow: async () => (await loadTensorFlow(backend)).tf });
export const context = contextOn('native');

/** The fastest of some runs, by the wall clock. The peers' scripts make as many runs, so both sides warm up alike. */
export async function timed<Value>(runs: number, work: () => Value | Promise<Value>): Promise<[number, Value]> {
  let [fastest, value] = [Infinity, undefined as Value];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    value = await work();
    fastest = Math.min(fastest, (performance.now() - start) / 1000);
  }
  return [fastest, value];
}

/** What a training run gives in this epoch, counted from 1. */
export async function inEpoch<Epoch>(epoch: number, run: AsyncIterable<Epoch> | Iterable<Epoch>): Promise<Epoch> {
  for await (const reached of run) if (--epoch === 0) return reached;
  throw new Error('Training ended early');
}

export function rmse(estimates: ArrayLike<number>, measured: ArrayLike<number>): number {
  if (estimates.length !== measured.length) return NaN;
  let sum = 0;
  for (let row = 0; row < measured.length; row++) sum += (estimates[row] - measured[row]) ** 2;
  return Math.sqrt(sum / measured.length);
}

/** For work with one right answer: the two differ by at most this share of the answer's own size. */
export function sameValues(ours: ArrayLike<number>, theirs: Float64Array, tolerance: number): Agreement {
  const difference = rmse(ours, theirs) / rmse(theirs, new Float64Array(theirs.length));
  return { text: `differ by ${difference.toExponential(0)}`, equal: difference <= tolerance };
}

/** For work that is random or chaotic: our error is at most 2% above the peer's. */
export function noWorse(ours: number, theirs: number): Agreement {
  return { text: `RMSE ${ours.toPrecision(3)}, peer ${theirs.toPrecision(3)}`, equal: ours <= 1.02 * theirs };
}

export function inputsOfColumns(columns: NumberColumn[]): Inputs {
  const [width, rows] = [columns.length, columns[0].values.length];
  const values = new Float64Array(rows * width).map(
    (_, cell) => columns[cell % width].values[Math.floor(cell / width)],
  );
  return { rows, width, values };
}

export interface Composites {
  table: Table;
  inputs: NumberColumn[];
  target: Float64Array;
  holes: Int32Array;
  /** 1 in the first fold of whole holes. */
  heldOut: Uint8Array;
}

/** Copper Creek's composites. Standardised here, so that neither side scales them. */
export function copperCreek(scale: number, names: string[], { standardised = true } = {}): Composites {
  const all = readRows(dataPath('benchmark/copper-creek.csv'));
  const rows = all.slice(0, Math.round(scale * all.length));
  const columns = [...names, 'grade'].map((name) => {
    const values = Float64Array.from(rows, (row) => Number(row[name]));
    const { mean, variance } = standardised ? momentsOf(values) : { mean: 0, variance: 1 };
    return numberColumn(
      name,
      values.map((value) => (value - mean) / Math.sqrt(variance)),
    );
  });
  const holes = rows.map(({ hole }) => hole);
  return {
    table: tableOf(columns),
    inputs: columns.slice(0, -1),
    target: columns.at(-1)!.values,
    holes: textColumn('hole', holes).codes,
    heldOut: Uint8Array.from(rows, ({ fold }) => Number(fold === rows[0].fold)),
  };
}

/** About `count` centres of a regular grid over the columns' box, the first axis fastest. */
export function gridOver(axes: NumberColumn[], count: number): NumberColumn[] {
  const side = Math.round(Math.cbrt(count));
  return axes.map((column, axis) => {
    const sorted = column.values.toSorted();
    const step = (sorted.at(-1)! - sorted[0]) / side;
    const centre = (_: number, cell: number): number =>
      sorted[0] + step * (0.5 + (Math.floor(cell / side ** axis) % side));
    return { ...column, values: new Float64Array(side ** 3).map(centre) };
  });
}

export function markdownTable(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export const secondsText = (seconds: number): string =>
  seconds < 1 ? `${Number((1000 * seconds).toPrecision(3))} ms` : `${seconds.toPrecision(3)} s`;
