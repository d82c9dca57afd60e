import type * as tfjs from '@tensorflow/tfjs';
import { LodecastError } from '@shared/errors';
import type { CurvePoint } from '@shared/session';

export type TensorFlow = typeof tfjs;

/** All that numerical code may ask of the world. Cancelling ends the process, so there is nothing to poll. */
export interface Context {
  /** How many pieces `map` can run at once. Results must not depend on it. */
  readonly threads: number;
  /** The share of this context's work that is done. Cheap enough to call once an epoch, tree or chunk. */
  progress(fraction: number, stage?: string): void;
  /** A context whose progress fills this span of ours. */
  within(from: number, to: number, stage?: string): Context;
  /** A context that reports no progress, for a `map` within a step whose progress is reported already. */
  silent(): Context;
  curve(point: CurvePoint): void;
  /** Loads TensorFlow on the chosen backend. Not available inside `map`: its native binding is not thread-safe. */
  tensorflow(): Promise<TensorFlow>;
  /**
   * Runs the pieces on all cores, reporting progress, and keeps their order. `shared` must be plain data and is not to
   * be changed. Inside a piece, a further `map` runs on the same thread.
   */
  map<Shared, Piece, Result>(task: Task<Shared, Piece, Result>, shared: Shared, pieces: Piece[]): Promise<Result[]>;
}

export type PieceRunner<Piece, Result> = (piece: Piece, context: Context) => Result | Promise<Result>;

/** Work that can be split across threads. `prepare` runs once on each thread, and what it returns once for each piece. */
export interface Task<Shared, Piece, Result> {
  name: string;
  prepare(shared: Shared, context: Context): PieceRunner<Piece, Result> | Promise<PieceRunner<Piece, Result>>;
}

const tasks = new Map<string, Task<unknown, unknown, unknown>>();

/** Call it at the top level of a module, so that every thread finds the task by name. */
export function defineTask<Shared, Piece, Result>(
  name: string,
  prepare: Task<Shared, Piece, Result>['prepare'],
): Task<Shared, Piece, Result> {
  const task = { name, prepare };
  tasks.set(name, task as Task<unknown, unknown, unknown>);
  return task;
}

export function taskNamed(name: string): Task<unknown, unknown, unknown> {
  const task = tasks.get(name);
  if (!task) throw new Error(`No task is named ${name}`);
  return task;
}

/** Runs the pieces one after another on this thread. */
export async function mapInTurn<Shared, Piece, Result>(
  context: Context,
  task: Task<Shared, Piece, Result>,
  shared: Shared,
  pieces: Piece[],
): Promise<Result[]> {
  const run = await task.prepare(shared, context.within(0, 0));
  const results: Result[] = [];
  for (const [index, piece] of pieces.entries()) {
    results.push(await run(piece, context.within(index / pieces.length, (index + 1) / pieces.length)));
    context.progress((index + 1) / pieces.length);
  }
  return results;
}

export interface Services {
  threads?: number;
  progress?: Context['progress'];
  curve?: Context['curve'];
  tensorflow?: Context['tensorflow'];
  map?: typeof mapInTurn;
}

/** With no services: one thread, silent, and no TensorFlow. */
export function createContext(services: Services = {}): Context {
  const context: Context = {
    threads: services.threads ?? 1,
    progress: (fraction, stage) => services.progress?.(fraction, stage),
    within: (from, to, outerStage) =>
      createContext({
        ...services,
        progress: (fraction, stage) => context.progress(from + (to - from) * fraction, outerStage ?? stage),
      }),
    silent: () => createContext({ ...services, progress: undefined }),
    curve: (point) => services.curve?.(point),
    tensorflow: () =>
      services.tensorflow?.() ?? Promise.reject(new LodecastError('internal', 'TensorFlow is not available here.')),
    map: (task, shared, pieces) => (services.map ?? mapInTurn)(context, task, shared, pieces),
  };
  return context;
}
