import { hasOwnNets, type Settings, type Success } from "../sweep.js";

/** The paper's symbols at a point of a sweep. */
export interface Scales {
  /** The observed nodes. */
  readonly n: number;
  /** The share of the top units that fire. */
  readonly rho: number;
  /** The mean of the layers' degrees. */
  readonly d: number;
}

export function scalesOf({ widths, degree, active }: Settings): Scales {
  const degrees = [degree].flat();
  const d = degrees.reduce((sum, each) => sum + each) / degrees.length;
  return { n: widths[widths.length - 1], rho: active / widths[0], d };
}

/** The samples that the paper asks for, with 1 for the constant that it leaves open. Null where it has no bound. */
export function paperBound(settings: Settings, success: Success): number | null {
  if (hasOwnNets(settings) || settings.thresholds?.some((threshold) => threshold !== 0)) return null;
  const { n, rho } = scalesOf(settings);
  const depth = settings.widths.length - 1;
  const linear = settings.observed === "linear";
  // The paper's theorems on a linear last layer.
  const lastLayer = linear ? (Math.log(n) / bottomDensity(settings)) ** 2 : 0;
  if (linear && depth === 1) return lastLayer;
  // Algorithms 2 and 3, which find positive edges. A deep net needs whole layers to get at those above.
  if (success === "positive" && depth === 1) return Math.log(n) / rho;
  // Theorem 1. With real weights it promises only agreement.
  if (settings.weights !== "real") return Math.max(lastLayer, Math.log(n) / rho ** 2);
  if (typeof success === "string") return null;
  return Math.max(lastLayer, (n ** 3 * depth ** 2 * Math.log(n)) / (1 - success.agreement) ** 2);
}

/** ρ₁, the share of layer 0's units that fire, if no two active units above have a child in common. */
function bottomDensity({ widths, degree, active, weights }: Settings): number {
  const degrees = [degree].flat();
  let on = active;
  for (let i = 0; i < widths.length - 2; i++)
    on *= degrees[i % degrees.length] / (weights === "ones" ? 1 : 2);
  return Math.min(1, on / widths[widths.length - 2]);
}
