// Arithmetic on four floats at once. Wasm rounds alike on every machine, which a call to the host's `Math` may not.
// These functions never cross into JavaScript, so asconfig.json turns off the warning that a vector could not.

export const LANES = 4;

/*
 * V8 builds a constant vector from two integer registers each time it is used, inside loops too, which takes longer
 * than the arithmetic. A variable is one load. So these are variables, and each exported kernel sets them first.
 */
export let ONE: v128 = i32x4.splat(0);
export let SIGN: v128 = i32x4.splat(0);
/** Odds are kept between these, so that no product is 0 × ∞. */
export let TINY: v128 = i32x4.splat(0);
export let HUGE: v128 = i32x4.splat(0);
/** Odds that stand for certainty, and whose square is still far from overflow. */
export let LARGE: v128 = i32x4.splat(0);
let HIGHEST: v128 = i32x4.splat(0);
let LOWEST: v128 = i32x4.splat(0);
let LOG2_E: v128 = i32x4.splat(0);
let LN_2: v128 = i32x4.splat(0);
let ROOT_HALF: v128 = i32x4.splat(0);
let ROUNDER: v128 = i32x4.splat(0);
let POWER_1: v128 = i32x4.splat(0);
let POWER_2: v128 = i32x4.splat(0);
let POWER_3: v128 = i32x4.splat(0);
let POWER_4: v128 = i32x4.splat(0);
let THIRD: v128 = i32x4.splat(0);
let FIFTH: v128 = i32x4.splat(0);
let SEVENTH: v128 = i32x4.splat(0);
let NINTH: v128 = i32x4.splat(0);
let MIXER_1: v128 = i32x4.splat(0);
let MIXER_2: v128 = i32x4.splat(0);

export function setConstants(): void {
  ONE = splat(1);
  SIGN = splat(-0);
  TINY = splat(1e-34);
  HUGE = splat(1e34);
  LARGE = splat(1e15);
  // Past these, a chance is 0 or 1 for every purpose, and e^x is still a finite float.
  HIGHEST = splat(80);
  LOWEST = splat(-80);
  LOG2_E = splat(Mathf.LOG2E);
  LN_2 = splat(Mathf.LN2);
  ROOT_HALF = splat(Mathf.SQRT1_2);
  // Adding this to a float of moderate size rounds it, and leaves the whole number in its low bits.
  ROUNDER = splat(12582912);
  // The polynomial nearest to 2^x between −½ and ½.
  POWER_1 = splat(0.6931242);
  POWER_2 = splat(0.24024099);
  POWER_3 = splat(0.055906425);
  POWER_4 = splat(0.009582853);
  THIRD = splat(1.0 / 3.0);
  FIFTH = splat(1.0 / 5.0);
  SEVENTH = splat(1.0 / 7.0);
  NINTH = splat(1.0 / 9.0);
  // MurmurHash3's finalizer.
  MIXER_1 = i32x4.splat(0x85ebca6b);
  MIXER_2 = i32x4.splat(0xc2b2ae35);
}

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function clamp(x: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(x, low), high);
}

/** a·b + c */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

export function total(x: v128): f32 {
  const pairs = f32x4.add(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** All ones in one lane. */
export function laneMask(lane: i32): v128 {
  return i32x4.eq(i32x4.splat(lane), i32x4(0, 1, 2, 3));
}

/** e^x, to 4 parts in a million. */
export function exp(x: v128): v128 {
  const power = f32x4.mul(clamp(x, LOWEST, HIGHEST), LOG2_E);
  const rounded = f32x4.add(power, ROUNDER);
  const rest = f32x4.sub(power, f32x4.sub(rounded, ROUNDER));
  const series = mulAdd(mulAdd(mulAdd(rest, POWER_4, POWER_3), rest, POWER_2), rest, POWER_1);
  return i32x4.add(mulAdd(series, rest, ONE), i32x4.shl(rounded, 23));
}

/** ln(1 + x) for x from −½ to 1, as 2·atanh(x / (2 + x)). */
function log1p(x: v128): v128 {
  const z = f32x4.div(x, f32x4.add(f32x4.add(ONE, ONE), x));
  const square = f32x4.mul(z, z);
  const series = mulAdd(mulAdd(mulAdd(square, NINTH, SEVENTH), square, FIFTH), square, THIRD);
  return f32x4.mul(f32x4.add(z, z), mulAdd(series, square, ONE));
}

/** The power of two that brings a positive x between √½ and √2. */
export function exponentOf(x: v128): v128 {
  return i32x4.shr_s(i32x4.sub(x, ROOT_HALF), 23);
}

/** x / 2^exponent */
export function scaleDown(x: v128, exponent: v128): v128 {
  return i32x4.sub(x, i32x4.shl(exponent, 23));
}

/** ln(x · 2^exponent), for a positive x. */
export function log(x: v128, exponent: v128 = i32x4.splat(0)): v128 {
  const own = exponentOf(x);
  const small = log1p(f32x4.sub(scaleDown(x, own), ONE));
  return mulAdd(f32x4.convert_i32x4_s(i32x4.add(own, exponent)), LN_2, small);
}

/** The chance that has these log-odds. */
export function logistic(logOdds: v128): v128 {
  return f32x4.div(ONE, f32x4.add(ONE, exp(v128.xor(logOdds, SIGN))));
}

/** ln(1 + e^x) */
export function softplus(x: v128): v128 {
  return f32x4.add(f32x4.pmax(x, splat(0)), log1p(exp(v128.or(x, SIGN))));
}

/** Numbers in (0, 1] that pass for independent when `counter` steps by an odd constant. */
export function uniform(counter: v128): v128 {
  let bits = i32x4.mul(v128.xor(counter, i32x4.shr_u(counter, 16)), MIXER_1);
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 13)), MIXER_2);
  // The 23 best bits make a float from 1 up to 2.
  return f32x4.sub(f32x4.add(ONE, ONE), v128.or(i32x4.shr_u(bits, 9), ONE));
}
