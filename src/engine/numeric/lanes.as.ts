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

function horner32(series: v128, variable: v128, constant: f32): v128 {
  return inline.always(multiplyAdd<f32>(series, variable, f32x4.splat(constant)));
}

/** 2ˣ in float32, for |x| < 126: 2^round(x) goes into the exponent's bits, and the rest is a minimax fit to 1e-7. */
export function powerOfTwo(x: v128): v128 {
  // Adding 1.5 × 2²³ rounds to a whole number and leaves it in the lowest bits.
  const rounder = f32x4.splat(12582912);
  const shifted = f32x4.add(x, rounder);
  const rest = f32x4.sub(x, f32x4.sub(shifted, rounder));
  let series = inline.always(horner32(f32x4.splat(0.0013264736), rest, 0.00967151585));
  series = inline.always(horner32(series, rest, 0.0555073375));
  series = inline.always(horner32(series, rest, 0.24022242));
  series = inline.always(horner32(series, rest, 0.693146978));
  return i32x4.add(inline.always(horner32(series, rest, 1)), i32x4.shl(shifted, 23));
}

function horner64(series: v128, variable: v128, constant: f64): v128 {
  return inline.always(multiplyAdd<f64>(series, variable, f64x2.splat(constant)));
}

/** eˣ in float64, for |x| < 700, to 1e-11: x = k·ln 2 + r, a Taylor series in r, and k added to the exponent's bits. */
export function exponential(x: v128): v128 {
  const rounder = 6755399441055744.0;
  const shifted = inline.always(horner64(x, f64x2.splat(Math.LOG2E), rounder));
  const r = inline.always(multiplySubtract<f64>(f64x2.sub(shifted, f64x2.splat(rounder)), f64x2.splat(Math.LN2), x));
  const square = f64x2.mul(r, r);
  let even = inline.always(horner64(f64x2.splat(1.0 / 40320), square, 1.0 / 720));
  let odd = inline.always(horner64(f64x2.splat(1.0 / 362880), square, 1.0 / 5040));
  even = inline.always(horner64(even, square, 1.0 / 24));
  odd = inline.always(horner64(odd, square, 1.0 / 120));
  even = inline.always(horner64(even, square, 0.5));
  odd = inline.always(horner64(odd, square, 1.0 / 6));
  even = inline.always(horner64(even, square, 1));
  odd = inline.always(horner64(odd, square, 1));
  return i64x2.add(inline.always(multiplyAdd<f64>(r, odd, even)), i64x2.shl(shifted, 52));
}
