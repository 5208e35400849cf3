/* How often a layer's nodes are on, if its units fire independently. */

import { rowOf } from "../matrix/lists.js";
import { transposeWeighted, type WeightedLists } from "../matrix/weighted.js";
import { chanceOn } from "./logistic/sampler.js";
import type { Layer } from "./net.js";

/** Grid steps in a node's heaviest weight, at the least, unless all its weights are whole. */
const STEPS = 64;
/** A logistic node's chance changes within this much of its sum, however heavy its weights are, up to `MAX_STEPS`. */
const LOGISTIC_STEP = 0.25;
const MAX_STEPS = 1024;
/** Sums that are less likely than this are dropped. */
const NEGLIGIBLE = 1e-12;

/**
 * A node's mean chance is not its chance at the mean sum: a rare, heavy parent hardly moves the latter. So each
 * node's sum gets its whole distribution, on a grid.
 */
export class Marginals {
  readonly #parents: WeightedLists;

  /** @param chanceAt a node's chance of being on, given its sum. By default, as in the layer without noise. */
  constructor(
    private readonly layer: Layer,
    private readonly chanceAt = (node: number, sum: number): number =>
      layer.activation === "logistic"
        ? chanceOn(layer, node, sum)
        : Number(sum > (layer.thresholds?.[node] ?? 0)),
  ) {
    this.#parents = transposeWeighted(layer, layer.nodes);
  }

  /** @param rates per unit, its chance of being on */
  ofAll(rates: ArrayLike<number>): Float64Array {
    return new Float64Array(this.layer.nodes).map((_, node) => this.of(node, rates));
  }

  of(node: number, rates: ArrayLike<number>): number {
    const { indptr, weights: all } = this.#parents;
    const weights = all.subarray(indptr[node], indptr[node + 1]);
    const step = this.#stepFor(weights);
    const sums = new Distribution();
    for (const [i, unit] of rowOf(this.#parents, node).entries()) sums.add(weights[i] / step, rates[unit]);
    return sums.meanOf((place) => this.chanceAt(node, place * step));
  }

  #stepFor(weights: Float32Array): number {
    const heaviest = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) || 1;
    if (heaviest <= STEPS && weights.every(Number.isInteger)) return 1;
    const scale = 2 ** Math.floor(Math.log2(heaviest));
    return this.layer.activation === "logistic" ? Math.max(LOGISTIC_STEP, scale / MAX_STEPS) : scale / STEPS;
  }
}

/** The chances of a sum of independent terms, on the whole numbers from `#first` on. */
class Distribution {
  #first = 0;
  #chances: number[] = [1];

  /** Adds a term that is `size` at this `rate`, and otherwise 0. Between two places, it is split so as to keep its mean. */
  add(size: number, rate: number): void {
    if (rate === 0) return;
    const before = this.#chances;
    const jump = Math.floor(size);
    const further = rate * (size - jump);
    const still = Math.max(0, -jump);
    const after = new Array<number>(before.length + Math.abs(jump) + 1).fill(0);
    for (let i = 0; i < before.length; i++) {
      after[still + i] += (1 - rate) * before[i];
      after[still + i + jump] += (rate - further) * before[i];
      after[still + i + jump + 1] += further * before[i];
    }
    const counts = (chance: number): boolean => chance > NEGLIGIBLE;
    const start = after.findIndex(counts);
    this.#chances = after.slice(start, after.findLastIndex(counts) + 1);
    this.#first += start - still;
  }

  meanOf(value: (place: number) => number): number {
    return this.#chances.reduce((sum, chance, i) => sum + (chance && chance * value(this.#first + i)), 0);
  }
}
