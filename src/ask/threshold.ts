/*
 * A net of threshold layers gives a sample's chance as a sum over codes. Its noise is low, so the code that the
 * encoder finds is nearly the whole sum, and the codes one switch away are nearly all the rest.
 */

import type { Context } from "../engine/task.js";
import { binaryBatch } from "../matrix/batch.js";
import { type Lists, listsFrom, rowOf, transpose } from "../matrix/lists.js";
import { descending } from "../matrix/order.js";
import { IDLE } from "../net/encode/cells.js";
import { type Encoder, layerEncoder, ratesOf } from "../net/encode/layer.js";
import { logit } from "../net/logistic/levels.js";
import type { Layer } from "../net/net.js";
import { NoisyLayer, possible } from "../net/noisy-layer.js";
import type { Oracle, Prediction } from "./oracle.js";

/** A code this many nats likelier than another leaves it no weight, and e to this power is still finite. */
const OVERWHELMING = 600;

export class ThresholdOracle implements Oracle {
  readonly byRest: Int32Array;
  readonly #layers: readonly NoisyLayer[];
  readonly #encoders: readonly Encoder[];
  /** Per node of layer 0, its parents. */
  readonly #parents: Lists;
  /** Per unit of layer 0 and of the top layer, how often it is on. */
  readonly #rates: Float64Array;
  readonly #topRates: Float64Array;
  readonly #topSilence: number;
  /** Per node with a parent, its chance of being on when no other node is. A unit may have no other child. */
  readonly #alone: Float64Array;
  /** The unexplained ones to expect in a sample. */
  readonly #usualStrays: number = 0;

  constructor(context: Context, layers: readonly Layer[]) {
    this.#layers = layers.map((layer) => new NoisyLayer(layer));
    this.#encoders = layers.map((layer) => layerEncoder(context, layer));
    const [bottom] = this.#layers;
    const { nodes } = bottom.layer;
    this.#parents = transpose(bottom.layer, nodes);
    this.#rates = Float64Array.from(ratesOf(bottom.layer), possible);
    this.#topRates = Float64Array.from(ratesOf(layers[layers.length - 1]), possible);
    this.#topSilence = this.#topRates.reduce((sum, rate) => sum + Math.log1p(-rate), 0);
    for (let node = 0; node < nodes; node++) this.#usualStrays += bottom.chance(node, IDLE);
    const everyUnit = new Set(this.#rates.keys());
    this.#alone = new Float64Array(nodes);
    for (const [node, chance] of this.#weigh(new Set(), everyUnit, (...cell) => bottom.chance(...cell)))
      this.#alone[node] = chance;
    this.byRest = descending(nodes, (node) => Math.max(this.#alone[node], bottom.restingChance(node)));
  }

  logLikelihood(ones: Int32Array): number {
    let sum = this.#topSilence;
    let code = ones;
    for (const [index, layer] of this.#layers.entries()) {
      code = this.#load(index, code);
      sum += layer.logChance;
    }
    return code.reduce((total, unit) => total + logit(this.#topRates[unit]), sum);
  }

  /** From layer 0 alone, with its units taken as independent. */
  predict(ones: Int32Array): Prediction {
    const [bottom] = this.#layers;
    const code = new Set(this.#load(0, ones));
    // Samples differ in their noise. One more unexplained 1 is less of a surprise in a sample that has many.
    const strays = ones.reduce((count, node) => count + Number(bottom.classOf(node) === IDLE), 0);
    const chance = (node: number, cellClass: number): number => {
      const plain = bottom.chance(node, cellClass);
      if (cellClass !== IDLE) return plain;
      const others = strays - Number(bottom.bits[node] === 1 && bottom.classOf(node) === IDLE);
      const odds = ((plain / (1 - plain)) * (1 + others)) / (1 + this.#usualStrays);
      return odds / (1 + odds);
    };
    const moved = this.#weigh(code, this.#neighbours(ones, code), chance);
    for (const [node, own] of moved) {
      if (!bottom.bits[node] && bottom.classOf(node) === IDLE)
        moved.set(node, Math.max(own, this.#alone[node]));
    }
    return {
      moved,
      restingChance: (node) => Math.max(this.#alone[node], chance(node, bottom.restingClass(node))),
    };
  }

  /**
   * The chances of the nodes that the sample or these `switches` touch. Each code counts by how well it explains
   * the sample without the node in question.
   */
  #weigh(
    code: Set<number>,
    switches: Set<number>,
    chance: (node: number, cellClass: number) => number,
  ): Map<number, number> {
    const [bottom] = this.#layers;
    const weights = new Map<number, number>();
    const moved = new Map<number, number>();
    const add = (node: number, cellClass: number, odds: number): void => {
      const weight = odds / bottom.chanceOfBit(node, cellClass);
      const total = (weights.get(node) ?? 0) + weight;
      const mean = moved.get(node) ?? 0;
      weights.set(node, total);
      moved.set(node, mean + (weight / total) * (chance(node, cellClass) - mean));
    };
    for (const node of bottom.touched) add(node, bottom.classOf(node), 1);
    const { indptr, indices, weights: edges } = bottom.layer;
    for (const unit of switches) {
      const direction = code.has(unit) ? -1 : 1;
      const odds = this.#oddsOfSwitch(unit, direction);
      for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
        const node = indices[edge];
        if (!weights.has(node)) add(node, bottom.classOf(node), 1);
        add(node, bottom.classOf(node, edges[edge], direction), odds);
      }
    }
    return moved;
  }

  #load(index: number, ones: Int32Array): Int32Array {
    const layer = this.#layers[index];
    const code = rowOf(this.#encoders[index](binaryBatch(listsFrom([ones]), layer.layer.nodes)), 0);
    layer.load(ones, code);
    return code;
  }

  /** The units whose switch the sample might favour: those that are on, and the parents of its ones. */
  #neighbours(ones: Int32Array, code: Set<number>): Set<number> {
    const units = new Set(code);
    for (const node of ones) for (const unit of rowOf(this.#parents, node)) units.add(unit);
    return units;
  }

  /** How much likelier the sample and its code would be with this unit switched. */
  #oddsOfSwitch(unit: number, direction: number): number {
    const [bottom] = this.#layers;
    const { indptr, indices, weights } = bottom.layer;
    let gain = direction * logit(this.#rates[unit]);
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      const node = indices[edge];
      const [before, after] = [bottom.classOf(node), bottom.classOf(node, weights[edge], direction)];
      if (before !== after)
        gain += Math.log(bottom.chanceOfBit(node, after) / bottom.chanceOfBit(node, before));
    }
    return Math.exp(Math.min(gain, OVERWHELMING));
  }
}
