// Appendix J: unique neighbours, and the single-layer and multi-layer properties.
import { countRows, type Lists, rowLength, rowOf, transpose } from "../../matrix/lists.js";
import type { Layer } from "../../net/net.js";
import { positiveEdges, reach, reverse } from "../edges.js";
import { type LayerPlan, positiveDegree } from "../plan.js";
import { intersect, type Sorted } from "../sets.js";
import { distinct, type Property, within } from "./share.js";

/** The ε of Lemma 8. */
const SHARED_WEIGHT = 1 / 12;

/** Property 1, on the layer's true `codes`. */
export function uniqueNeighbours(layer: Layer, codes: Lists): Property {
  const parents = reverse(layer, layer.nodes);
  const totalWeight = (unit: number): number =>
    layer.weights
      .subarray(layer.indptr[unit], layer.indptr[unit + 1])
      .reduce((sum, w) => sum + Math.abs(w), 0);
  return {
    name: "unique neighbours",
    statement: "every u has 11/12 of its weight outside F(S∖{u})",
    of: "codes S",
    bounds: [countRows(codes)],
    holds(sample): boolean {
      const active = rowOf(codes, sample);
      const shared = new Map<number, number>();
      for (const node of reach(layer, active)) {
        const [first, second] = intersect(rowOf(parents, node), active);
        for (let edge = parents.indptr[node]; edge < parents.indptr[node + 1]; edge++) {
          const unit = parents.indices[edge];
          if (unit === first && second === undefined) continue;
          shared.set(unit, (shared.get(unit) ?? 0) + Math.abs(parents.weights[edge]));
        }
      }
      return [...shared].every(([unit, weight]) => weight <= SHARED_WEIGHT * totalWeight(unit));
    },
  };
}

/** P_sing and P_sing+. The first two are also Property 1 of P_mul and of P_mul+. */
export function singleLayer(layer: Layer, plan: LayerPlan): Property[] {
  const { units, nodes, degree } = plan;
  const positive = positiveEdges(layer);
  const [parents, positiveParents] = [transpose(layer, nodes), transpose(positive, nodes)];
  const typical = (all: Lists, plus: Lists, scale: number) => (row: number) =>
    within(rowLength(all, row), 0.9, 1.1, scale * degree) &&
    within(rowLength(plus, row), 0.9, 1.1, scale * positiveDegree(plan));
  return [
    {
      name: "P_sing 1",
      statement: "|B(v)| and |B⁺(v)| within 10% of their means",
      of: "nodes",
      bounds: [nodes],
      holds: typical(parents, positiveParents, units / nodes),
    },
    {
      name: "P_sing 2",
      statement: "|F(u)| and |F⁺(u)| within 10% of their means",
      of: "units",
      bounds: [units],
      holds: typical(layer, positive, 1),
    },
    {
      name: "P_sing+",
      statement: "|B⁺(u) ∩ B⁺(v)| ≤ 10",
      of: "pairs of nodes",
      bounds: [nodes, nodes],
      holds: (u, v) =>
        u < v ? intersect(rowOf(positiveParents, u), rowOf(positiveParents, v)).length <= 10 : undefined,
    },
  ];
}

/** P_mul and P_mul+ for the nodes of the first of `layers`, where A(v) is B^(ℓ)(v), a node's top ancestors. */
export function multiLayer(layers: readonly Layer[], plans: readonly LayerPlan[]): Property[] {
  if (layers.length < 2) return [];
  const parents = layers.map((layer) => transpose(layer, layer.nodes));
  const positive = layers.map((layer) => transpose(positiveEdges(layer), layer.nodes));
  const ancestors = (graphs: readonly Lists[], node: number): Sorted =>
    graphs.reduce((below: Sorted, graph) => reach(graph, below), [node]);
  const common = (graphs: readonly Lists[], ...nodes: number[]): number => {
    const [first, ...others] = nodes.map((node) => ancestors(graphs, node));
    return intersect(first, ...others).length;
  };
  const [{ nodes, density, densityBelow }, above] = plans;
  const top = plans[plans.length - 1];
  const [perNode, perUnit, active] = [
    densityBelow / top.density,
    density / top.density,
    top.density * top.units,
  ];
  const width = Math.max(nodes, ...plans.map(({ units }) => units));
  const overlap = Math.log(width) / ((above.degree * above.units) / above.nodes);
  const pairs = { of: "pairs of nodes", bounds: [nodes, nodes] };
  return [
    {
      name: "P_mul 2",
      statement: "|A⁺(v)| ≥ 0.8ρᵢ/ρₗ and |A(v)| ≤ 2^(ℓ−i+1)ρᵢ/ρₗ",
      of: "nodes",
      bounds: [nodes],
      holds: (v) =>
        common(positive, v) >= 0.8 * perNode && common(parents, v) <= 2 ** (layers.length + 1) * perNode,
    },
    ...plans.slice(0, -1).map(({ density }, i) => ({
      name: `P_mul 2, ${i + 1} up`,
      statement: `|B₊⁽ᵗ⁾(v)| ≥ 0.8ρᵢ/ρₜ, for t = i + ${i + 1}`,
      of: "nodes",
      bounds: [nodes],
      holds: (v: number) => common(positive.slice(0, i + 1), v) >= (0.8 * densityBelow) / density,
    })),
    {
      name: "P_mul 3",
      statement: "|A⁺(u) ∩ A⁺(v)| within the bound for their common parents",
      ...pairs,
      holds: (u, v) =>
        u < v
          ? common(positive, u, v) <=
            2 * perUnit * (overlap + 1 / active + common(positive.slice(0, 1), u, v))
          : undefined,
    },
    {
      name: "P_mul+ 2",
      statement: "|A⁺(u) ∩ A⁺(v)| ≤ 10ρᵢ₊₁/ρₗ",
      ...pairs,
      holds: (u, v) => (u < v ? common(positive, u, v) <= 10 * perUnit : undefined),
    },
    {
      name: "P_mul+ 3",
      statement: "|A⁺(u) ∩ A⁺(v) ∩ A⁺(s)| within its bound",
      of: "unrelated triples",
      bounds: [nodes, nodes, nodes],
      holds: (u, v, s) =>
        distinct(u, v, s) && common(positive.slice(0, 1), u, v, s) === 0
          ? common(positive, u, v, s) <= 2 * perUnit * (overlap + 1 / top.units + 1 / active ** 2)
          : undefined,
    },
  ];
}
