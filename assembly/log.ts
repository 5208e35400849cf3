/** `Math.log` keeps a table in memory, which is all the arena's. This is 2 atanh((m − 1) / (m + 1)), for a mantissa m near 1. */
export function log(x: f64): f64 {
  const exponent = (reinterpret<i64>(x) - reinterpret<i64>(Math.SQRT1_2)) >> 52;
  const mantissa = reinterpret<f64>(reinterpret<i64>(x) - (exponent << 52));
  const s = (mantissa - 1) / (mantissa + 1);
  const s2 = s * s;
  const s4 = s2 * s2;
  const even = 1 + s4 * (1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17))));
  const odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
  return <f64>exponent * Math.LN2 + 2 * s * (even + s2 * odd);
}
