import type { RunOptions } from "../engine/job.js";
import type { Samples } from "../matrix/samples.js";
import { type CorrelationOptions, checkPositive, lastLayerGraph } from "./correlations.js";
import { learnLastLayer } from "./learn-last-layer.js";
import { recoverGraph3Wise } from "./recover-hypergraph.js";
import type { Recovery, RecoveryOptions } from "./recovery.js";

export interface LargeWeightsOptions extends RunOptions, Pick<CorrelationOptions, "density" | "effort"> {
  /** d′: a unit's children, whatever their weights. */
  degree: number;
  /** A weight is large from this size on. By default, 0.5. */
  large?: number;
  seed?: number;
}

/** The paper's 0.01 would put the cut at ρ/10⁶, far below the moments of unrelated triples. */
export const LARGE = 0.5;
/** How many of a unit's weights are large is left to chance, so fewer must do than the printed 0.8d′. */
const MIN_SIZE = 0.6;

/** Three large weights give a moment of at least `large`³ × ρ, and a unit has about (1 − `large`) × d′ of them. */
export function largeWeightSettings(
  degree: number,
  large = LARGE,
): { cut: number; recovery: RecoveryOptions } {
  // The candidates may hold small weights too, so their bound stays at 1.3 × the full degree.
  return {
    cut: large ** 3,
    recovery: { degree: degree * (1 - large), maxSize: 1.3 / (1 - large), minSize: MIN_SIZE },
  };
}

/**
 * The variant of Algorithm 7 for a linear layer with weights uniform in [−1, 1] (Theorem 26). It finds each
 * unit's large weights and some of its others, and gives their signs.
 *
 * @example
 * const { layer } = await recoverLargeWeights(samples, { density: 2 / 64, degree: 48 });
 */
export async function recoverLargeWeights(samples: Samples, options: LargeWeightsOptions): Promise<Recovery> {
  const large = checkPositive("large", options?.large ?? LARGE, 0.99);
  const { cut, recovery } = largeWeightSettings(checkPositive("degree", options?.degree), large);
  const graph = await lastLayerGraph(samples, { ...options, cut });
  const { layer, unexplained } = await recoverGraph3Wise(graph, { ...options, ...recovery });
  return { layer: await learnLastLayer(layer, graph, options), unexplained };
}
