import { rowLength } from "../matrix/lists.js";
import { descending } from "../matrix/order.js";
import { edgesInOrder } from "../net/edges.js";
import { chanceOn } from "../net/logistic/sampler.js";
import type { Layer } from "../net/net.js";

/** A logistic unit's children of each sign that are shown at first: about two lines of names, and one. */
const STRONGEST = { positive: 12, negative: 4 };

/** The cells that a unit acts on in a sample: how often it fires, times its children. */
export function importanceOf(layer: Layer, unit: number): number {
  const children = layer.activation === "logistic" ? childrenMoved(layer, unit) : rowLength(layer, unit);
  return children * (layer.rates?.[unit] ?? 1);
}

/** Each child counts by how far the unit alone moves its chance, so hundreds of slight weights add little. */
function childrenMoved(layer: Layer, unit: number): number {
  const { indptr, indices, weights } = layer;
  let moved = 0;
  for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
    moved += Math.abs(chanceOn(layer, indices[edge], weights[edge]) - chanceOn(layer, indices[edge], 0));
  }
  return moved;
}

/** A layer's units, the most important first. */
export function byImportance(layer: Layer): Int32Array {
  return descending(layer.units, (unit) => importanceOf(layer, unit));
}

/** Those of `edgesInOrder` that a unit is known by: all, or in a logistic layer the heaviest of each sign. */
export function leadingEdges(layer: Layer, unit: number): number[] {
  const edges = edgesInOrder(layer, unit);
  if (layer.activation !== "logistic") return edges;
  return [
    ...edges.filter((edge) => layer.weights[edge] > 0).slice(0, STRONGEST.positive),
    ...edges.filter((edge) => layer.weights[edge] < 0).slice(0, STRONGEST.negative),
  ];
}
