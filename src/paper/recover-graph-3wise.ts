import type { Hypergraph } from "./hypergraph.js";
import { defineRecovery, type Recovery, type RecoveryOptions, runRecovery, type Steps } from "./recovery.js";
import { choose, intersect, lowerBound, unite } from "./sets.js";

export const threeWiseSteps: Steps = {
  // S = {v : (v, v₁, v₂), (v, v₁, v₃), (v, v₂, v₃) ∈ E}
  candidates(links, edge): Int32Array {
    const [v1, v2, v3] = edge;
    return unite([edge, intersect(links(v1, v2), links(v1, v3), links(v2, v3))]);
  },

  // S′ = {v ∈ S : v is correlated with at least (0.8d′ − 1 choose 2) pairs in S}
  refine(links, candidates, minSize): Int32Array {
    const pairs = new Int32Array(candidates.length);
    for (const [i, first] of candidates.entries()) {
      for (const second of candidates.subarray(i + 1)) {
        for (const v of intersect(links(first, second), candidates)) pairs[lowerBound(candidates, v)]++;
      }
    }
    return candidates.filter((_, i) => pairs[i] >= choose(minSize - 1, 2));
  },
};

export const recoverFromTriples = defineRecovery("recoverFromTriples", threeWiseSteps);

/**
 * RecoverGraph3Wise (Algorithm 7): finds the units whose children form the cliques of a 3-uniform hypergraph.
 * It tries each hyperedge once, in random order, so it ends on any hypergraph.
 *
 * @example
 * const hypergraph = await threeWiseGraph(samples, { density: 2 / 256 });
 * const { layer, unexplained } = await recoverGraph3Wise(hypergraph, { degree: 16 });
 */
export function recoverGraph3Wise(hypergraph: Hypergraph, options: RecoveryOptions): Promise<Recovery> {
  return runRecovery(recoverFromTriples, 3, hypergraph, options);
}
