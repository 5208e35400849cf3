// The samples that the paper asks for, with 1 for each constant that it leaves open.
import { badOption } from "../options.js";
import { checkPositive, samplesToCorrelate } from "./correlations.js";
import type { LayerPlan } from "./plan.js";

/**
 * The correlations take log n/ρ samples. A linear layer takes the log²n/ρ² of Theorems 25 and 26, and negative
 * edges under a threshold the log n/ρ² of Theorem 1.
 */
export function samplesNeeded({ activation, weights, units, nodes, density }: LayerPlan): number {
  // Units that fire one at a time cancel nothing.
  const cancels = weights !== "ones" && Math.round(density * units) > 1;
  const logs = activation === "linear" ? Math.log(nodes) ** 2 : cancels ? Math.log(nodes) : 0;
  return Math.max(samplesToCorrelate(nodes, density), Math.ceil(logs / density ** 2));
}

/** Lemma 21's ℓ²mn² log n/η², after which LearnDecoder errs on at most a share η/ℓ of the codes. */
export function samplesToDecode({ units, nodes }: LayerPlan, etaPerLayer: number): number {
  return Math.ceil((units * nodes ** 2 * Math.log(nodes)) / etaPerLayer ** 2);
}

export function needsDecoder({ activation, weights }: LayerPlan): boolean {
  return activation === "threshold" && weights === "real";
}

/** Every `eta` option. It gives η/ℓ, each layer's share. */
export function checkEta(eta: unknown, plans: readonly LayerPlan[]): number | undefined {
  if (eta === undefined) return undefined;
  if (!plans.some(needsDecoder))
    throw badOption("eta", "left out unless a threshold layer has real weights", eta);
  return checkPositive("eta", eta, 1) / plans.length;
}
