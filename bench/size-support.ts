import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { syntheticDeposit } from '@engine/synthetic/deposit';
import { writeDepositFiles } from '@main/samples/deposit-files';
import { dataPath, scratch } from './accuracy-support';

export interface Cost {
  seconds: number;
  /** The most memory that the program's processes held together. Measured on Linux only. */
  bytes?: number;
}

export interface SizeRow extends Cost {
  work: string;
  through: 'command line' | 'window';
  limit?: Cost;
}

export type SizeStep = (scale: number) => Promise<SizeRow[]>;

const SAMPLING_MILLISECONDS = 50;

function residentBytes(pid: string): number {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    const own = 1024 * Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    return children.reduce((sum, child) => sum + residentBytes(child), own);
  } catch {
    // It ended while it was being read.
    return 0;
  }
}

/** What some work costs, while watching the memory of a process and its descendants. */
export async function costOf<Value>(pid: number, work: () => Promise<Value>): Promise<Cost & { value: Value }> {
  let bytes = 0;
  const sample = (): number => (bytes = Math.max(bytes, residentBytes(String(pid))));
  const sampling = setInterval(sample, SAMPLING_MILLISECONDS);
  const start = performance.now();
  try {
    const value = await work();
    return { seconds: (performance.now() - start) / 1000, bytes: sample() || undefined, value };
  } finally {
    clearInterval(sampling);
  }
}

/** Runs one command of the built product, from its launch to its exit. */
export function command<Result>(...words: (string | number)[]): Promise<Cost & { value: Result }> {
  const running = promisify(execFile)(process.execPath, ['out/main/cli.js', ...words.map(String), '--json'], {
    maxBuffer: 2 ** 28,
  });
  return costOf(running.child.pid!, async () => JSON.parse((await running).stdout) as Result);
}

export const together = (costs: Cost[]): Cost => ({
  seconds: costs.reduce((sum, { seconds }) => sum + seconds, 0),
  bytes: Math.max(...costs.map(({ bytes = 0 }) => bytes)) || undefined,
});

export const newProject = (): string => join(mkdtempSync(join(scratch, 'project-')), 'deposit.lodecast');

/** Several rows need one project. Whichever is run first builds it. */
export function once<Value>(make: (scale: number) => Promise<Value>): (scale: number) => Promise<Value> {
  let made: Promise<Value> | undefined;
  return (scale) => (made ??= make(scale));
}

export interface Deposit {
  title: string;
  files(scale: number): Promise<string[]>;
  target: string;
  compositeLength: number;
  /** By default the product's own suggestion. */
  blockSize?: string;
}

function publicFiles(name: string): Promise<string[]> {
  const folder = dataPath(`drillholes/${name}`);
  return Promise.resolve(readdirSync(folder).flatMap((file) => (file.endsWith('.csv') ? join(folder, file) : [])));
}

export const WOLF_PASS: Deposit = {
  title: 'Wolf Pass',
  files: () => publicFiles('wolfpass'),
  target: 'CU_pct',
  compositeLength: 4,
};
export const COPPER_CREEK: Deposit = {
  title: 'Copper Creek',
  files: () => publicFiles('copper-creek'),
  target: 'Cu_pct',
  compositeLength: 12,
};

const ASSAYS_AT_SIZE_ONE = 14_000;

export const synthetic = (title: string, assays: number): Deposit => ({
  title,
  files: (scale) =>
    writeDepositFiles(
      syntheticDeposit({ seed: 9, size: (scale * assays) / ASSAYS_AT_SIZE_ONE }),
      mkdtempSync(join(scratch, 'files-')),
    ),
  target: 'Cu_pct',
  compositeLength: 9,
  blockSize: '20,20,10',
});

/** Imports, which checks and desurveys too, and composites into `data`. */
export async function prepare(deposit: Deposit, scale: number): Promise<{ project: string; costs: Cost[] }> {
  const project = newProject();
  const costs = [
    await command('import', project, ...(await deposit.files(scale)), '--unit', 'm'),
    await command('composite', project, '--length', deposit.compositeLength, '--unsampled', 'missing', '--as', 'data'),
  ];
  return { project, costs };
}

export async function captionOf(project: string, name: string): Promise<string> {
  const { value } = await command<{ items: { name: string; caption: string }[] }>('list', project);
  return value.items.find((item) => item.name === name)!.caption;
}

/** One fit on all of `data`, with no validation. */
export const fitOnce = (project: string, target: string, method: string, ...options: string[]): Promise<Cost> =>
  command(
    'train',
    project,
    '--data',
    'data',
    '--target',
    target,
    '--method',
    method,
    '--validate',
    'none',
    '--no-yardstick',
    '--as',
    method,
    ...options,
  );

export const bytesText = (bytes?: number): string => (bytes ? `${(bytes / 1e9).toFixed(2)} GB` : '');
