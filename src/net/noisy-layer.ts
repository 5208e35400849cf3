/*
 * A threshold layer read as a distribution: given a code, each node is idle, cancelled or driven, and errs at
 * that class's rate. Sums run over the nodes that a sample touches, and the others' part is known in advance.
 */

import { rowOf } from "../matrix/lists.js";
import { CLASSES, classAt, DRIVEN } from "./encode/cells.js";
import { noiseOf } from "./encode/layer.js";
import type { Layer } from "./net.js";

/** No stored rate makes a sample impossible. */
const LEAST_CHANCE = 1e-9;

export function possible(chance: number): number {
  return Math.min(1 - LEAST_CHANCE, Math.max(LEAST_CHANCE, chance));
}

export class NoisyLayer {
  /** Per node of the sample in hand: its bit. */
  readonly bits: Uint8Array;
  /** The nodes that are on, or that the code reaches. */
  readonly touched = new Set<number>();
  readonly #sums: Float64Array;
  readonly #positives: Int32Array;
  readonly #noise: Float32Array;
  /** ln p(no node is on | no unit is on) */
  readonly #silence: number = 0;

  constructor(readonly layer: Layer) {
    this.bits = new Uint8Array(layer.nodes);
    this.#sums = new Float64Array(layer.nodes);
    this.#positives = new Int32Array(layer.nodes);
    this.#noise = noiseOf(layer);
    for (let node = 0; node < layer.nodes; node++) this.#silence += Math.log1p(-this.restingChance(node));
  }

  /** Takes a sample and its code. */
  load(ones: Int32Array, code: Int32Array): void {
    const { layer, touched, bits } = this;
    for (const node of touched) bits[node] = this.#sums[node] = this.#positives[node] = 0;
    touched.clear();
    for (const node of ones) {
      bits[node] = 1;
      touched.add(node);
    }
    for (const unit of code) {
      for (const [i, node] of rowOf(layer, unit).entries()) {
        const weight = layer.weights[layer.indptr[unit] + i];
        this.#sums[node] += weight;
        this.#positives[node] += Number(weight > 0);
        touched.add(node);
      }
    }
  }

  /** The node's class, now or once a parent with this `weight` on it has come (`direction` 1) or gone (−1). */
  classOf(node: number, weight = 0, direction = 0): number {
    return this.#classAt(
      node,
      this.#sums[node] + direction * weight,
      this.#positives[node] + direction * Number(weight > 0),
    );
  }

  /** The chance that the node is on, in that class. */
  chance(node: number, cellClass: number): number {
    const error = possible(this.#noise[CLASSES * node + cellClass]);
    return cellClass === DRIVEN ? 1 - error : error;
  }

  /** The chance of the bit that the node has. */
  chanceOfBit(node: number, cellClass: number): number {
    const chance = this.chance(node, cellClass);
    return this.bits[node] ? chance : 1 - chance;
  }

  restingClass(node: number): number {
    return this.#classAt(node, 0, 0);
  }

  restingChance(node: number): number {
    return this.chance(node, this.restingClass(node));
  }

  /** ln p(sample | code) */
  get logChance(): number {
    let sum = this.#silence;
    for (const node of this.touched) {
      sum += Math.log(this.chanceOfBit(node, this.classOf(node)) / (1 - this.restingChance(node)));
    }
    return sum;
  }

  #classAt(node: number, sum: number, positives: number): number {
    return classAt(sum, positives, this.layer.thresholds?.[node] ?? 0);
  }
}
