/* What a unit of an upper layer does to the observed nodes. */

import { Marginals } from "../net/marginals.js";
import type { Layer } from "../net/net.js";

/** A logistic unit moves nearly every chance a little. */
const LEAST_CHANCE = 0.05;

/** Per unit or node, a value or the change in one. Those that are absent have 0. */
type Values = Map<number, number>;

/** From changes in a layer's units to those in its nodes. */
type Step = (changes: Values) => Values;

function sumsUnder({ indptr, indices, weights }: Layer, units: Values): Values {
  const sums: Values = new Map();
  for (const [unit, value] of units) {
    for (let edge = indptr[unit]; value !== 0 && edge < indptr[unit + 1]; edge++)
      sums.set(indices[edge], (sums.get(indices[edge]) ?? 0) + value * weights[edge]);
  }
  return sums;
}

/** A layer that turns given units into given nodes, with the nodes' values when the units are `resting`. */
function certainStep(layer: Layer, resting: Float64Array): [Step, Float64Array] {
  const sums = sumsUnder(layer, new Map(resting.entries()));
  const valueAt = (node: number, more: number): number => {
    const sum = (sums.get(node) ?? 0) + more;
    return layer.activation === "linear" ? sum : Number(sum > (layer.thresholds?.[node] ?? 0));
  };
  const step: Step = (changes) => {
    const moved = sumsUnder(layer, changes);
    for (const [node, more] of moved) moved.set(node, valueAt(node, more) - valueAt(node, 0));
    return moved;
  };
  return [step, new Float64Array(layer.nodes).map((_, node) => valueAt(node, 0))];
}

/** The same for chances. The units count as independent, which just below the unit in question they are. */
function logisticStep(layer: Layer, resting: Float64Array, least: number): [Step, Float64Array] {
  const marginals = new Marginals(layer);
  const below = marginals.ofAll(resting);
  const sizes = { ...layer, weights: layer.weights.map((weight) => Math.min(1, Math.abs(weight) / 4)) };
  const step: Step = (changes) => {
    const rates = resting.map((rate, unit) => Math.min(1, Math.max(0, rate + (changes.get(unit) ?? 0))));
    const moved: Values = new Map();
    // A parent moves a chance by at most a quarter of its weight, which rules most nodes out at little cost.
    for (const [node, most] of sumsUnder(
      sizes,
      new Map([...changes].map(([unit, by]) => [unit, Math.abs(by)])),
    ))
      if (most > least) moved.set(node, marginals.of(node, rates) - below[node]);
    return moved;
  };
  return [step, below];
}

/**
 * For the last of `layers`: the observed nodes that change when one unit is on and no other, each with its change.
 * Rises come first, and within a sign the largest.
 */
export function reachOf(layers: readonly Layer[]): (unit: number) => [node: number, change: number][] {
  const logistic = layers[0].activation === "logistic";
  const least = logistic ? LEAST_CHANCE : 0;
  const steps: Step[] = [];
  let resting: Float64Array = new Float64Array(layers[layers.length - 1].units);
  for (const layer of layers.toReversed()) {
    const [step, below] = logistic
      ? logisticStep(layer, resting, layer === layers[0] ? least : 0)
      : certainStep(layer, resting);
    steps.push(step);
    resting = below;
  }
  return (unit) =>
    [...steps.reduce((changes, step) => step(changes), new Map([[unit, 1]]))]
      .filter(([, change]) => Math.abs(change) > least)
      .sort(([a, x], [b, y]) => Math.sign(y) - Math.sign(x) || Math.abs(y) - Math.abs(x) || a - b);
}
