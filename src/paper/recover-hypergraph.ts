// Algorithm 7, for triples as printed and for the higher orders that §F.2 allows.
import { unite } from "../matrix/lists.js";
import { checkChoice } from "../options.js";
import { type Hypergraph, type Links, ORDERS, type Order } from "./hypergraph.js";
import { pairwiseSteps } from "./recover-graph.js";
import { defineRecovery, type Recovery, type RecoveryOptions, runRecovery, type Steps } from "./recovery.js";
import { choose, intersect, lowerBound, type Sorted, subsetsOf } from "./sets.js";

/** S = {v : (v, v₁, v₂), (v, v₁, v₃), (v, v₂, v₃) ∈ E}: the nodes that can stand in for each one of the edge. */
function candidates(links: Links, edge: Sorted): Int32Array {
  const [first, ...others] = Array.from(subsetsOf(edge, edge.length - 1), (rest) => links(...rest));
  return unite([edge, intersect(first, ...others)]);
}

export function stepsFor(order: Order): Steps {
  if (order === 2) return pairwiseSteps;
  return {
    candidates,
    // S′ = {v ∈ S : v is correlated with at least (0.8d′ − 1 choose 2) pairs in S}, or sets of order − 1
    refine(links, candidates, minSize): Int32Array {
      const sets = new Int32Array(candidates.length);
      for (const set of subsetsOf(candidates, order - 1)) {
        for (const v of intersect(links(...set), candidates)) sets[lowerBound(candidates, v)]++;
      }
      return candidates.filter((_, i) => sets[i] >= choose(minSize - 1, order - 1));
    },
  };
}

export const recoverFromSets = defineRecovery("recoverFromSets", stepsFor);

/**
 * RecoverGraph3Wise (Algorithm 7): finds the units whose children form the cliques of a 3-uniform hypergraph.
 * It tries each hyperedge once, in random order, so it ends on any hypergraph.
 *
 * @example
 * const hypergraph = await threeWiseGraph(samples, { density: 2 / 256 });
 * const { layer, unexplained } = await recoverGraph3Wise(hypergraph, { degree: 16 });
 */
export function recoverGraph3Wise(hypergraph: Hypergraph, options: RecoveryOptions): Promise<Recovery> {
  return runRecovery(recoverFromSets, 3, hypergraph, options);
}

/**
 * The same for a hypergraph of any order from 2 to 6 (§F.2).
 *
 * @example
 * const hypergraph = await kWiseGraph(samples, { order: 4, density: 1 / 64 });
 * const { layer, unexplained } = await recoverGraphKWise(hypergraph, { degree: 12 });
 */
export async function recoverGraphKWise(
  hypergraph: Hypergraph<Order>,
  options: RecoveryOptions,
): Promise<Recovery> {
  const order = checkChoice("the hypergraph's order", hypergraph?.order, ORDERS);
  return runRecovery(recoverFromSets, order, hypergraph, options);
}
