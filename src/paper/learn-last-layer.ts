import { Job, type RunOptions } from "../engine/job.js";
import { defineTask } from "../engine/task.js";
import { badInput } from "../errors.js";
import { rowOf } from "../matrix/lists.js";
import type { Layer } from "../net/net.js";
import type { MomentGraph } from "./correlations.js";
import { checkLayerGiven } from "./edges.js";

/** E[y_u y_v y_s] for a hyperedge, and 0 for any other triple. */
type Moment = (u: number, v: number, s: number) => number;

/**
 * LearnLastLayer (Algorithm 9): gives each edge of a linear layer its sign, from the signs of the moments.
 *
 * @example
 * const graph = await lastLayerGraph(samples, { density: 4 / 64 });
 * const { layer: edges } = await recoverGraph3Wise(graph, { degree: 16 });
 * const layer = await learnLastLayer(edges, graph);
 */
export async function learnLastLayer(
  edges: Layer,
  graph: MomentGraph,
  options: RunOptions = {},
): Promise<Layer> {
  checkLayerGiven(edges);
  if (graph?.moments === undefined || graph.nodes !== edges.nodes) {
    throw badInput("graph", `expected what lastLayerGraph gives for ${edges.nodes} nodes`);
  }
  const [weights] = await new Job(options).map(signEdges, [{ edges, graph }], "signs");
  return { ...edges, activation: "linear", weights };
}

export const signEdges = defineTask("signEdges", ({ edges, graph }: { edges: Layer; graph: MomentGraph }) => {
  const moment = momentsOf(graph);
  const weights = new Float32Array(edges.indices.length);
  for (let unit = 0; unit < edges.units; unit++) {
    weights.set(signsOf([...rowOf(edges, unit)], moment), edges.indptr[unit]);
  }
  return weights;
});

function signsOf(children: readonly number[], moment: Moment): number[] {
  // The moment of (u, v, s) has the sign of w_u w_v w_s. So the children on one side of 0 all have one sign,
  // and a pair of them passes a third child's sign through.
  const sides = children.slice(1).map((v, i) => ({
    positive: children.filter((s) => moment(children[i], v, s) > 0),
    negative: children.filter((s) => moment(children[i], v, s) < 0),
  }));
  const alike = sides
    .flatMap(({ positive, negative }) => [positive, negative])
    .reduce((largest, side) => (side.length > largest.length ? side : largest), []);
  const voters = pairsOf(alike);
  return children.map((t) =>
    voters.reduce((votes, [u, v]) => votes + Math.sign(moment(t, u, v)), 0) > 0 ? 1 : -1,
  );
}

function pairsOf(nodes: readonly number[]): [number, number][] {
  return nodes.flatMap((u, i) => nodes.slice(i + 1).map((v): [number, number] => [u, v]));
}

function momentsOf({ edges, moments }: MomentGraph): Moment {
  return (u, v, s) => {
    const [first, last] = [Math.min(u, v, s), Math.max(u, v, s)];
    const middle = u + v + s - first - last;
    for (let low = 0, high = moments.length; low < high; ) {
      const i = (low + high) >>> 1;
      const order = edges[3 * i] - first || edges[3 * i + 1] - middle || edges[3 * i + 2] - last;
      if (order === 0) return moments[i];
      if (order < 0) low = i + 1;
      else high = i;
    }
    return 0;
  };
}
