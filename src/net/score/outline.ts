import { sharedArray } from "../../matrix/typed.js";
import type { Edges } from "../edges.js";
import type { Activation, Layer } from "../net.js";
import type { LayerPair } from "./differences.js";

/**
 * Visits a unit's outline, the vector of length 1 by which it is recognised. In a linear or a logistic layer
 * that is its weights. In a threshold layer it is its positive children, since samples seldom show all the
 * negative ones; only a unit without any is known by those. A logistic unit that is held against a threshold
 * one counts those children by their weights, since it may have many slight ones.
 *
 * @param activation that of the true layer
 * @param rename gives each node its number in the outline, or -1 to leave it out
 */
export function visitOutline(
  { indptr, indices, weights, activation: own }: Layer,
  unit: number,
  activation: Activation,
  rename: Int32Array | undefined,
  visit: (node: number, value: number) => void,
): void {
  const start = indptr[unit];
  const end = indptr[unit + 1];
  let sign = -1;
  for (let edge = start; edge < end && sign < 0; edge++) if (weights[edge] > 0) sign = 1;
  const valueAt = (edge: number): number => {
    if (rename !== undefined && rename[indices[edge]] < 0) return 0;
    if (activation !== "threshold") return weights[edge];
    if (weights[edge] * sign <= 0) return 0;
    return own === "logistic" ? weights[edge] : sign;
  };
  let squares = 0;
  for (let edge = start; edge < end; edge++) squares += valueAt(edge) ** 2;
  const length = Math.sqrt(squares);
  for (let edge = start; edge < end; edge++) {
    const value = valueAt(edge);
    if (value !== 0) visit(rename?.[indices[edge]] ?? indices[edge], value / length);
  }
}

/** The inverted index of the learned outlines: per true node, the units that have it, and their values. */
export function indexOutlines({ truth, learned, trueNodes }: LayerPair): Edges {
  const indptr = sharedArray(Int32Array, truth.nodes + 1);
  for (let unit = 0; unit < learned.units; unit++) {
    visitOutline(learned, unit, truth.activation, trueNodes, (node) => indptr[node + 1]++);
  }
  for (let node = 0; node < truth.nodes; node++) indptr[node + 1] += indptr[node];
  const indices = sharedArray(Int32Array, indptr[truth.nodes]);
  const weights = sharedArray(Float32Array, indices.length);
  const next = indptr.slice();
  for (let unit = 0; unit < learned.units; unit++) {
    visitOutline(learned, unit, truth.activation, trueNodes, (node, value) => {
      indices[next[node]] = unit;
      weights[next[node]++] = value;
    });
  }
  return { indptr, indices, weights };
}
