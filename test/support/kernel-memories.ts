import { vi } from 'vitest';
import { FIRST_ADDRESS } from '@engine/numeric/kernel-memory';

/** Watches the kernels made from now on, and gives a function that fills all their memories with one byte. */
export function watchKernelMemories(): (byte?: number) => void {
  const memories: WebAssembly.Memory[] = [];
  const { Instance } = WebAssembly;
  vi.spyOn(WebAssembly, 'Instance').mockImplementation(function (module, imports) {
    const instance = new Instance(module, imports);
    if (instance.exports.memory instanceof WebAssembly.Memory) memories.push(instance.exports.memory);
    return instance;
  });
  // All bits set is NaN as a float, and −1 as an integer.
  return (byte = 0xff) => memories.forEach(({ buffer }) => new Uint8Array(buffer).fill(byte, FIRST_ADDRESS));
}
