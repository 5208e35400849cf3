/*
 * A logistic net as a list of like parts. The top units are on independently, which is just what the nodes of a
 * layer with no units do. So such a layer closes the list, and nothing needs a case for the top.
 */

import type { WeightedLists } from "../../matrix/weighted.js";
import type { Layer } from "../net.js";

/** A logistic layer's edges, a row per unit, and the thresholds of its nodes. */
export interface Level extends WeightedLists {
  readonly units: number;
  readonly nodes: number;
  readonly thresholds: Float32Array;
}

export function logit(chance: number): number {
  return Math.log(chance) - Math.log1p(-chance);
}

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** ln(1 + eˣ) */
export function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** The level with no units whose nodes are on at these rates. */
export function independentLevel(rates: ArrayLike<number>): Level {
  return {
    units: 0,
    nodes: rates.length,
    indptr: new Int32Array(1),
    indices: new Int32Array(0),
    weights: new Float32Array(0),
    thresholds: Float32Array.from(rates, (rate) => -logit(rate)),
  };
}

/** The levels of a whole net of logistic layers, from the bottom up. */
export function levelsOf(layers: readonly Layer[]): Level[] {
  return [
    ...layers.map(({ units, nodes, indptr, indices, weights, thresholds = new Float32Array(nodes) }) => ({
      units,
      nodes,
      indptr,
      indices,
      weights,
      thresholds,
    })),
    independentLevel(layers[layers.length - 1].rates ?? []),
  ];
}
