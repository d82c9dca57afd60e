import { FIRST_ADDRESS, reserve, roundUp } from './kernel-memory';

const SIMD_BYTES = 16;

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): unknown;
  readonly prototype: unknown;
}

export type ArraysOf<Plan extends Record<string, readonly [ArrayType, number]>> = {
  [Name in keyof Plan]: Plan[Name][0]['prototype'];
};

/**
 * Places arrays one after another in a kernel's memory; each one's `byteOffset` is its pointer. They hold whatever was
 * there before, and are void after the next call on the same memory.
 */
export function layOut<const Plan extends Record<string, readonly [ArrayType, number]>>(
  memory: Parameters<typeof reserve>[0],
  plan: Plan,
): ArraysOf<Plan> {
  let end = FIRST_ADDRESS;
  const places = Object.entries(plan).map(([name, [type, length]]) => {
    const start = end;
    end += roundUp(length * type.BYTES_PER_ELEMENT, SIMD_BYTES);
    return { name, type, length, start };
  });
  const buffer = reserve(memory, end);
  const arrays = places.map(({ name, type, length, start }) => [name, new type(buffer, start, length)]);
  return Object.fromEntries(arrays) as ArraysOf<Plan>;
}
