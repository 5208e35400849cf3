// The cost of a node's misses, as `missCost` in src/learn/threshold/cost.ts has it.

import { Doubles } from "../arrays";
import { log } from "../log";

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
