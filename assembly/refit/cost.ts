// The cost of a node's misses, as `missCost` in src/learn/threshold/cost.ts has it.

import { Doubles } from "../arrays";

/** `Math.log` keeps a table in memory, which is all the arena's. This is 2 atanh((m − 1) / (m + 1)), for a mantissa m near 1. */
function log(x: f64): f64 {
  const exponent = (reinterpret<i64>(x) - reinterpret<i64>(Math.SQRT1_2)) >> 52;
  const mantissa = reinterpret<f64>(reinterpret<i64>(x) - (exponent << 52));
  const s = (mantissa - 1) / (mantissa + 1);
  const s2 = s * s;
  const s4 = s2 * s2;
  const even = 1 + s4 * (1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17))));
  const odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
  return <f64>exponent * Math.LN2 + 2 * s * (even + s2 * odd);
}

/** ln Γ(x), less ½ ln 2π. Stirling's series is good to 10⁻⁷ from 6 on. */
function logGamma(x: f64): f64 {
  let shifted = x;
  let product: f64 = 1;
  while (shifted < 6) product *= shifted++;
  const inverse = 1 / shifted;
  const series =
    (shifted - 0.5) * log(shifted) - shifted + inverse * (1.0 / 12 - inverse * inverse * (1.0 / 360));
  return product === 1 ? series : series - log(product);
}

/** @param priors per class, the β of its prior and the logarithm of its normalizer */
export function missCost(priors: Doubles, cellClass: i32, misses: i32, cells: i32): f64 {
  if (cells === 0) return 0;
  const a = <f64>misses + 0.5;
  const b = <f64>(cells - misses) + priors[2 * cellClass];
  return priors[2 * cellClass + 1] - (logGamma(a) + logGamma(b) - logGamma(a + b));
}
