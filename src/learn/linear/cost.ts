/* The learner's one cost: the length, in nats, of a description of the samples by units, codes and noise. */

import { MIN_CHILDREN, MIN_USES, type Model, NOISE_FLOOR, sum, type Unit } from "./model.js";

/** Naming one of `chosen` things among `all` takes their log ratio and this much. An edge takes it again, for its weight. */
const NAMING = 1;

function useCost(uses: number, rows: number): number {
  return Math.log(rows / uses) + NAMING;
}

function edgeCost(edges: number, places: number): number {
  return Math.log(places / edges) + 2 * NAMING;
}

function entropy(rate: number): number {
  return rate > 0 && rate < 1 ? -rate * Math.log(rate) - (1 - rate) * Math.log1p(-rate) : 0;
}

/** A value of noise with this share of the data's variance, coded to the precision of the noise floor. */
export function noiseCost(variance: number): number {
  return Math.log1p(variance / NOISE_FLOOR) / 2;
}

/** The cost of one of `rows` samples: its code, its residual, and its part of the edges. */
export function costOf({ layer, variances }: Pick<Model, "layer" | "variances">, rows: number): number {
  const edges = layer.weights.length;
  const wiring = edges > 0 ? edges * edgeCost(edges, layer.units * layer.nodes) : 0;
  return sum(variances.map(noiseCost)) + sum(layer.rates.map(entropy)) + wiring / rows;
}

/**
 * Whether a unit saves more than its uses and its edges cost.
 *
 * @param variances per node, what is left with the unit or without it
 * @param loudness the noise in the unit's own rows, as a multiple of `variances`
 */
export function pays(unit: Unit, variances: Float64Array, rows: number, loudness = 1): boolean {
  const { children, weights, uses } = unit;
  if (children.length < MIN_CHILDREN || uses.length < MIN_USES) return false;
  let [total, best, overSpikes] = [0, 0, 0];
  for (let i = 0; i < children.length; i++) {
    const square = weights[i] ** 2 / (loudness * Math.max(variances[children[i]], NOISE_FLOOR));
    total += square;
    best = Math.max(best, square);
    // Noise that is nothing but spikes of z deviations has one in z² values, so a spike costs only ln z².
    overSpikes += Math.min(square / 2, Math.max(NAMING, Math.log(square)));
  }
  // The best child doesn't count, since one node's long tail would pay for a unit by itself.
  const overGaussian = (total - best) / 2;
  const saved = Math.min(overGaussian, overSpikes) - useCost(uses.length, rows);
  return uses.length * saved > children.length * edgeCost(children.length, variances.length);
}
