import { unite } from "../matrix/lists.js";
import type { Hypergraph } from "./hypergraph.js";
import { defineRecovery, type Recovery, type RecoveryOptions, runRecovery, type Steps } from "./recovery.js";
import { intersect } from "./sets.js";

export const pairwiseSteps: Steps = {
  // S = {v : (v, v₁), (v, v₂) ∈ E}
  candidates: (links, edge) => unite([edge, intersect(links(edge[0]), links(edge[1]))]),

  // S′ = {v ∈ S : |Γ(v) ∩ S| ≥ 0.8d′ − 1}, where v is its own neighbour
  refine: (links, candidates, minSize) =>
    candidates.filter((v) => intersect(links(v), candidates).length + 1 >= minSize - 1),
};

export const recoverFromPairs = defineRecovery("recoverFromPairs", () => pairwiseSteps);

/**
 * RecoverGraph (Algorithm 6): finds the units whose children form the cliques of a graph. It tries each edge
 * once, in random order, so it ends on any graph.
 *
 * @example
 * const triangles = { order: 2, nodes: 5, edges: [0, 1, 0, 2, 1, 2, 2, 3, 2, 4, 3, 4] } as const;
 * const { layer, unexplained } = await recoverGraph(triangles, { degree: 3 });
 */
export function recoverGraph(graph: Hypergraph, options: RecoveryOptions): Promise<Recovery> {
  return runRecovery(recoverFromPairs, 2, graph, options);
}
