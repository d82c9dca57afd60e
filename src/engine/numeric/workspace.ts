import { FIRST_ADDRESS, reserve, roundUp } from './kernel-memory';

/** Each room begins with this much for its user's own header. */
const HEADER_BYTES = 128;

/** A part of a kernel's memory, from the byte `start`, with the address of each of its parts. */
export interface Room<Part extends string> {
  start: number;
  at: Record<Part, number>;
  round: number;
}

/** Shares a kernel's memory among users that take turns. Nothing is handed back: when it is full, all move in anew. */
export class Workspace<Kernel> {
  /** Views of the whole memory, which any `take` may replace. */
  floats = new Float64Array(0);
  integers = new Int32Array(0);
  private end = FIRST_ADDRESS;
  private round = 0;
  private returnedBytes = 0;

  constructor(
    readonly kernel: Kernel & { memory: Parameters<typeof reserve>[0] },
    private mostBytes: number,
  ) {}

  /** Room for parts of these sizes in bytes, all zero. `earlier` is the room that this user was turned out of, if any. */
  take<Part extends string>(parts: Record<Part, number>, earlier?: Room<string>): Room<Part> {
    const sizes = Object.entries<number>(parts).map(([name, bytes]) => [name, roundUp(bytes, 16)] as const);
    const byteCount = sizes.reduce((sum, [, bytes]) => sum + bytes, HEADER_BYTES);
    // Those that come back are in use together, and without space for them all each would keep turning the others out.
    const returning = earlier && !this.holds(earlier) ? byteCount : 0;
    this.mostBytes = Math.max(this.mostBytes, 1.5 * Math.max(byteCount, (this.returnedBytes += returning)));
    if (this.end + byteCount > this.mostBytes) {
      [this.end, this.round, this.returnedBytes] = [FIRST_ADDRESS, this.round + 1, returning];
    }
    const start = this.end;
    const buffer = reserve(this.kernel.memory, start + byteCount);
    this.floats = new Float64Array(buffer).fill(0, start / 8, (start + byteCount) / 8);
    this.integers = new Int32Array(buffer);
    this.end += HEADER_BYTES;
    const at = Object.fromEntries(sizes.map(([name, bytes]) => [name, (this.end += bytes) - bytes]));
    return { start, at: at as Record<Part, number>, round: this.round };
  }

  holds<Held extends Room<string>>(room: Held | undefined): room is Held {
    return room?.round === this.round;
  }
}
