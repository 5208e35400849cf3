// The paper's quantities for each layer, from the parameters of the model.
import type { WeightKind } from "../fit/fitted.js";
import type { Activation } from "../net/net.js";
import { CUTS } from "./correlations.js";
import { PARTIAL_SHARE } from "./encoders.js";
import type { Order } from "./hypergraph.js";
import { LARGE, largeWeightSettings } from "./recover-large-weights.js";
import type { RecoveryOptions } from "./recovery.js";

export interface LayerShape {
  readonly activation: Activation;
  readonly weights: WeightKind;
  /** m */
  readonly units: number;
  /** n */
  readonly nodes: number;
  /** d′, the mean number of children. */
  readonly degree: number;
}

export interface LayerPlan extends LayerShape {
  /** ρ, the share of the units that fire. */
  readonly density: number;
  /** The share of the nodes that would fire, if no two active units had a child in common. */
  readonly densityBelow: number;
  readonly isTop: boolean;
}

/** What the steps of one layer are given. */
export interface Settings {
  readonly cut: number;
  readonly recovery: RecoveryOptions;
  /** The encoder's θ. */
  readonly threshold: number;
}

/**
 * Below the top layer the units' rates vary, and the rarest fire at about ρ/2. The cut lies between that and the
 * 0.2ρ + 2ρ_below³ that Lemma 12 allows unrelated triples.
 */
const DEEP_CUT = 0.4;
/** Midway between the two printed cuts. At ρ/3 the nodes with most parents form a clique, and so a false unit. */
const TOP_PAIRS_CUT = 1 / 2;

/** Adds the densities to layers that are listed from the bottom up. */
export function planLayers(shapes: readonly LayerShape[], active: number): LayerPlan[] {
  const plans: LayerPlan[] = [];
  for (const shape of shapes.toReversed()) {
    const density = plans[0]?.densityBelow ?? active / shape.units;
    const densityBelow = (density * shape.units * positiveDegree(shape)) / shape.nodes;
    plans.unshift({ ...shape, density, densityBelow, isTop: plans.length === 0 });
  }
  return plans;
}

export function positiveDegree({ weights, degree }: LayerShape): number {
  return weights === "ones" ? degree : degree / 2;
}

export function settingsOf(plan: LayerPlan, order: Order): Settings {
  const { activation, weights, degree, isTop } = plan;
  if (activation === "threshold") {
    const [top, deep] = order === 2 ? [TOP_PAIRS_CUT, CUTS.pairs] : [CUTS.triples, DEEP_CUT];
    return {
      cut: isTop ? top : deep,
      recovery: { degree: positiveDegree(plan) },
      threshold: PARTIAL_SHARE * positiveDegree(plan),
    };
  }
  if (weights !== "real") return { cut: CUTS.moments, recovery: { degree }, threshold: degree / 2 };
  // The encoder has only the signs of the large weights, whose sizes add up to (1 − LARGE²) d′/2.
  return { ...largeWeightSettings(degree), threshold: ((1 - LARGE ** 2) * degree) / 4 };
}
