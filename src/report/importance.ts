import { rowLength } from "../matrix/lists.js";
import type { Layer } from "../net/net.js";

/** The cells that a unit acts on in a sample: how often it fires, times its children. */
export function importanceOf(layer: Layer, unit: number): number {
  return rowLength(layer, unit) * (layer.rates?.[unit] ?? 1);
}

/** A layer's units, the most important first. */
export function byImportance(layer: Layer): Int32Array {
  const importance = Float64Array.from({ length: layer.units }, (_, unit) => importanceOf(layer, unit));
  return Int32Array.from(importance.keys()).sort((a, b) => importance[b] - importance[a] || a - b);
}

/** A unit's edges: the positive ones first, and within a sign the heaviest first. */
export function edgesInOrder({ indptr, weights }: Layer, unit: number): number[] {
  return Array.from({ length: indptr[unit + 1] - indptr[unit] }, (_, i) => indptr[unit] + i).sort(
    (a, b) => Math.sign(weights[b]) - Math.sign(weights[a]) || Math.abs(weights[b]) - Math.abs(weights[a]),
  );
}
