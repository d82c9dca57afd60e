import { setImmediate } from 'node:timers/promises';
import type { Piscina } from 'piscina';
import { mapInTurn, type Context, type Services, type Task } from '@engine/context';
import { inSharedBuffer, type NumberArray } from '@shared/arrays';
import { unwrap, type Attempt } from '@shared/errors';
import { takePieces, type Batch, type PieceResults } from './pieces';

/** Smaller arrays are cheaper to copy to each thread. */
const SHARE_BYTES = 2 ** 16;
const POLL_MILLISECONDS = 100;

/** The same value with its large arrays in shared memory, so that threads read one copy. */
function inSharedMemory(value: unknown, copies: Map<unknown, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((entry) => inSharedMemory(entry, copies));
  if (Object.getPrototypeOf(value) === Object.prototype) {
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, inSharedMemory(entry, copies)]));
  }
  if (!ArrayBuffer.isView(value) || value.buffer instanceof SharedArrayBuffer) return value;
  if (value.buffer.byteLength < SHARE_BYTES) return value;
  // A Buffer's own constructor is deprecated.
  const plain = value instanceof Uint8Array ? new Uint8Array(value.buffer, value.byteOffset, value.length) : value;
  if (!copies.has(value)) copies.set(value, inSharedBuffer(plain as NumberArray));
  return copies.get(value);
}

/** `map` on all cores. The job's own thread starts at once, so small work never waits for a worker to load. */
export function threadPool(workerFile: string, threads: number): Pick<Services, 'threads' | 'map'> {
  let starting: Promise<Piscina> | undefined;
  const startPool = async (): Promise<Piscina> => {
    const { Piscina: Pool } = await import('piscina');
    return new Pool({ filename: workerFile, minThreads: threads - 1, maxThreads: threads - 1 });
  };

  async function map<Shared, Piece, Result>(
    context: Context,
    task: Task<Shared, Piece, Result>,
    shared: Shared,
    pieces: Piece[],
  ): Promise<Result[]> {
    if (threads < 2 || pieces.length < 2) return mapInTurn(context, task, shared, pieces);
    const pool = await (starting ??= startPool());
    // The pool hears that a worker is ready, or free again, only through the event loop.
    await setImmediate();
    const batch: Batch<Shared, Piece> = {
      task: task.name,
      shared,
      pieces,
      next: new Int32Array(new SharedArrayBuffer(4)),
      fractions: new Float64Array(new SharedArrayBuffer(8 * pieces.length)),
    };
    const report = (stage?: string): void =>
      context.progress(batch.fractions.reduce((sum, fraction) => sum + fraction) / pieces.length, stage);
    const polling = setInterval(report, POLL_MILLISECONDS);
    try {
      return await new Promise<Result[]>((resolve, reject) => {
        const results = Array.from<Result>({ length: pieces.length });
        let waiting = pieces.length;
        const collect = (taken: PieceResults<Result>): void => {
          for (const [index, result] of taken) results[index] = result;
          if ((waiting -= taken.length) === 0) resolve(results);
        };
        const message = inSharedMemory(batch, new Map());
        for (let worker = 1; worker < Math.min(threads, pieces.length); worker++) {
          pool
            .run(message)
            .then((taken: Attempt<PieceResults<Result>>) => collect(unwrap(taken)))
            .catch(reject);
        }
        takePieces(task, batch, { progress: report, curve: context.curve }).then(collect, reject);
      });
    } finally {
      clearInterval(polling);
      // After a failure, stops the other threads from taking more.
      Atomics.store(batch.next, 0, pieces.length);
    }
  }

  return { threads, map };
}
