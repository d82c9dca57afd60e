import { availableParallelism } from 'node:os';
import type { Channel } from './protocol';
import { serve } from './service';
import { threadPool } from './threads';

interface ParentPort {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (event: { data: unknown }) => void): void;
}

// A utility process has a port to its parent; a fork has Node's own channel.
const { parentPort } = process as { parentPort?: ParentPort };
const channel: Channel = parentPort
  ? {
      post: (message) => parentPort.postMessage(message),
      listen: (receive) => parentPort.on('message', ({ data }) => receive(data)),
    }
  : {
      // A failed send means that the parent is gone, and with it any use for the job.
      post: (message) => process.send!(message, (error: Error | null) => error && process.exit(1)),
      listen: (receive) => process.on('message', receive).on('disconnect', () => process.exit(1)),
    };

// Electron allows about 120 WebAssembly memories in a process, and each worker holds up to nine.
const MOST_THREADS = 12;
const wanted = Math.floor(Number(process.env.LODECAST_THREADS)) || availableParallelism();
const threads = Math.max(1, Math.min(MOST_THREADS, wanted));
// TensorFlow computes only while our own threads rest, so it may have as many.
process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
serve(channel, threadPool(new URL('worker.js', import.meta.url).href, threads));
