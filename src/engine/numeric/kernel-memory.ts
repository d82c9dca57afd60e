// Electron lets a process hold only about 120 WebAssembly memories, uncollected ones and all threads' included. So each
// thread makes one instance of a kernel, and all that use it take turns.
const PAGE_BYTES = 65_536;

/** Clear of the tables that a kernel keeps at the start of its memory. */
export const FIRST_ADDRESS = 1024;

interface KernelMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** Grows a kernel's memory to at least this size. Views of its earlier buffer are then no longer valid. */
export function reserve(memory: KernelMemory, byteCount: number): ArrayBuffer {
  const lacking = byteCount - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
  return memory.buffer;
}

export function roundUp(count: number, multiple: number): number {
  return Math.ceil(count / multiple) * multiple;
}
