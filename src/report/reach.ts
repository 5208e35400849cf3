/* What a unit of an upper layer does to the observed nodes. */

import { logistic } from "../net/logistic/levels.js";
import type { Layer } from "../net/net.js";

/** A logistic unit moves nearly every chance a little. */
const LEAST_CHANCE = 0.05;

/** Per unit or node, a value or the change in one. Those that are absent have 0. */
type Values = Map<number, number>;

/** In a logistic layer, this is the node's chance. */
function valueAt({ activation, thresholds }: Layer, node: number, sum: number): number {
  const excess = sum - (thresholds?.[node] ?? 0);
  return activation === "linear" ? sum : activation === "logistic" ? logistic(excess) : Number(excess > 0);
}

function sumsUnder({ indptr, indices, weights }: Layer, units: Values): Values {
  const sums: Values = new Map();
  for (const [unit, value] of units) {
    for (let edge = indptr[unit]; value !== 0 && edge < indptr[unit + 1]; edge++)
      sums.set(indices[edge], (sums.get(indices[edge]) ?? 0) + value * weights[edge]);
  }
  return sums;
}

/**
 * For the last of `layers`: the observed nodes that change when one unit is on and no other, each with its change.
 * Rises come first, and within a sign the largest.
 */
export function reachOf(layers: readonly Layer[]): (unit: number) => [node: number, change: number][] {
  let resting: Values = new Map();
  const steps = layers.toReversed().map((layer) => {
    const sums = sumsUnder(layer, resting);
    resting = new Map();
    for (let node = 0; node < layer.nodes; node++)
      resting.set(node, valueAt(layer, node, sums.get(node) ?? 0));
    return (changes: Values): Values => {
      const moved = sumsUnder(layer, changes);
      for (const [node, more] of moved) {
        const sum = sums.get(node) ?? 0;
        moved.set(node, valueAt(layer, node, sum + more) - valueAt(layer, node, sum));
      }
      return moved;
    };
  });
  const least = layers[0].activation === "logistic" ? LEAST_CHANCE : 0;
  return (unit) =>
    [...steps.reduce((changes, step) => step(changes), new Map([[unit, 1]]))]
      .filter(([, change]) => Math.abs(change) > least)
      .sort(([a, x], [b, y]) => Math.sign(y) - Math.sign(x) || Math.abs(y) - Math.abs(x) || a - b);
}
