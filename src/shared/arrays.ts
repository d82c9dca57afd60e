import { z } from 'zod';

function arraySchema<Values>(type: { name: string; prototype: Values }): z.ZodType<Values> {
  return z.custom<Values>((value) => ArrayBuffer.isView(value) && value.constructor.name === type.name, {
    error: `Expected a ${type.name}`,
  });
}

// Schemas for the typed arrays that a stored part may hold.
export const float64s: z.ZodType<Float64Array> = arraySchema(Float64Array);
export const float32s: z.ZodType<Float32Array> = arraySchema(Float32Array);
export const int32s: z.ZodType<Int32Array> = arraySchema(Int32Array);
export const uint32s: z.ZodType<Uint32Array> = arraySchema(Uint32Array);
export const uint16s: z.ZodType<Uint16Array> = arraySchema(Uint16Array);
export const bytes: z.ZodType<Uint8Array> = arraySchema(Uint8Array);

/** Any float64, NaN and the infinities included, which `z.number()` refuses. */
export const anyNumber: z.ZodType<number> = z.custom<number>((value) => typeof value === 'number');

export type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** The given rows of an array that holds `width` values a row. */
export function gather<Values extends NumberArray>(values: Values, rows: ArrayLike<number>, width = 1): Values {
  if (width === 1 && values instanceof Float64Array) return gatherFloats(values, rows) as Values;
  const picked = new (values.constructor as new (length: number) => Values)(rows.length * width);
  for (let index = 0; index < rows.length; index++) {
    const from = rows[index] * width;
    for (let offset = 0; offset < width; offset++) picked[index * width + offset] = values[from + offset];
  }
  return picked;
}

/** A copy that other threads can read and write with no further copying. */
export function inSharedBuffer<Values extends NumberArray>(values: Values): Values {
  const copy = new (values.constructor as new (memory: SharedArrayBuffer) => Values)(
    new SharedArrayBuffer(values.byteLength),
  );
  copy.set(values);
  return copy;
}

/** The numbers from 0 up to `count` that pass a test. */
export function rowsWhere(count: number, keep: (row: number) => boolean = () => true): Int32Array {
  const rows = new Int32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (keep(row)) rows[kept++] = row;
  return kept === count ? rows : rows.slice(0, kept);
}

/** The commonest case by itself: a loop that sees one kind of array runs several times as fast. */
function gatherFloats(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let index = 0; index < picked.length; index++) picked[index] = values[rows[index]];
  return picked;
}
