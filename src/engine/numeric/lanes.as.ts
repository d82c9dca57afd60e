// AssemblyScript. Arithmetic on all lanes of a vector, for the kernels to share. Call these through `inline.always`.
// A multiplication and an addition are rounded once where the processor can fuse them, and otherwise twice.

/** `left` × `right` + `sum`. */
export function multiplyAdd<T>(left: v128, right: v128, sum: v128): v128 {
  return v128.relaxed_madd<T>(left, right, sum);
}

/** `sum` − `left` × `right`. */
export function multiplySubtract<T>(left: v128, right: v128, sum: v128): v128 {
  return v128.relaxed_nmadd<T>(left, right, sum);
}

export function laneSum<T>(lanes: v128): f64 {
  if (sizeof<T>() == 4) {
    const upper = f64x2.promote_low_f32x4(v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
    lanes = f64x2.add(f64x2.promote_low_f32x4(lanes), upper);
  }
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

// V8 builds a vector constant anew on every pass of a loop, in three steps. A table in memory costs one load.

/** 1.5 × 2²³, which when added rounds to a whole number and leaves it in the lowest bits; then a minimax fit of 2ʳ. */
const POWER_TERMS = memory.data<f32>([12582912, 1, 0.693146978, 0.24022242, 0.0555073375, 0.00967151585, 0.0013264736]);

function horner32(series: v128, variable: v128, power: usize): v128 {
  return inline.always(multiplyAdd<f32>(series, variable, v128.load32_splat(POWER_TERMS + 4 + 4 * power)));
}

/** 2ˣ in float32, for |x| < 126, to 1e-7: x = k + r, a polynomial in r, and k added to the exponent's bits. */
export function powerOfTwo(x: v128): v128 {
  const rounder = v128.load32_splat(POWER_TERMS);
  const shifted = f32x4.add(x, rounder);
  const r = f32x4.sub(x, f32x4.sub(shifted, rounder));
  let series = inline.always(horner32(v128.load32_splat(POWER_TERMS, 24), r, 4));
  series = inline.always(horner32(series, r, 3));
  series = inline.always(horner32(series, r, 2));
  series = inline.always(horner32(series, r, 1));
  return i32x4.add(inline.always(horner32(series, r, 0)), i32x4.shl(shifted, 23));
}

/** 1.5 × 2⁵², log₂e and ln 2. */
const REDUCTION = memory.data<f64>([6755399441055744.0, 1.4426950408889634, 0.6931471805599453]);
const TAYLOR_TERMS = memory.data<f64>([
  1,
  1,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40320,
  1.0 / 362880,
]);

function horner64(series: v128, variable: v128, power: usize): v128 {
  return inline.always(multiplyAdd<f64>(series, variable, v128.load64_splat(TAYLOR_TERMS + 8 * power)));
}

/** eˣ in float64, for |x| < 700, to 1e-11: x = k·ln 2 + r, Taylor's series in r, and k added to the exponent's bits. */
export function exponential(x: v128): v128 {
  const rounder = v128.load64_splat(REDUCTION);
  const shifted = inline.always(multiplyAdd<f64>(x, v128.load64_splat(REDUCTION, 8), rounder));
  const r = inline.always(multiplySubtract<f64>(f64x2.sub(shifted, rounder), v128.load64_splat(REDUCTION, 16), x));
  const square = f64x2.mul(r, r);
  let even = inline.always(horner64(v128.load64_splat(TAYLOR_TERMS, 64), square, 6));
  let odd = inline.always(horner64(v128.load64_splat(TAYLOR_TERMS, 72), square, 7));
  even = inline.always(horner64(even, square, 4));
  odd = inline.always(horner64(odd, square, 5));
  even = inline.always(horner64(even, square, 2));
  odd = inline.always(horner64(odd, square, 3));
  even = inline.always(horner64(even, square, 0));
  odd = inline.always(horner64(odd, square, 1));
  return i64x2.add(inline.always(multiplyAdd<f64>(r, odd, even)), i64x2.shl(shifted, 52));
}
