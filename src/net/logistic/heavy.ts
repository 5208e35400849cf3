/*
 * Chains that see a node's bit tell what the other bit would be like only if they sometimes stray to where it fits.
 * Over a heavy edge they never do. Such a node's chance takes chains of its own, which don't see it.
 */

import { LANES } from "../../engine/kernels/logistic.js";
import { type Level, logistic, softplus } from "./levels.js";

/** As in assembly/logistic/level.ts, where a level with a heavier edge keeps its nodes' log-odds as their states. */
const LIGHT_WEIGHT = 8;
/** In nats. Chains seldom make a switch that costs more than this. */
const SELDOM = 4;
/** A switch that costs this much adds nothing to a chance. */
const NEVER = 12;

/** The arrays of the bottom level in the arena. Those of the chains have `LANES` values for each node or unit. */
export interface Exposed {
  readonly weights: Float32Array;
  readonly parentWeights: Float32Array;
  readonly restingLoads: Float32Array;
  readonly states: Float32Array;
  /** Not 0 where the unit is on. */
  readonly on: Int32Array;
}

/** A node's edges. */
interface Parents {
  /** Where they start among the edges by node. */
  readonly start: number;
  readonly edges: { readonly unit: number; readonly edge: number }[];
}

export function isHeavy(weight: number): boolean {
  return Math.abs(weight) > LIGHT_WEIGHT;
}

/** The nodes of the bottom level that have a heavy edge. */
export class HeavyNodes {
  readonly #nodes = new Map<number, Parents>();
  readonly #units = new Set<number>();

  /** @param parentStarts the offsets of the edges by node */
  constructor(
    private readonly level: Level,
    parentStarts: Int32Array,
    private readonly exposed: Exposed,
  ) {
    const { units, indptr, indices, weights } = level;
    for (const [edge, node] of indices.entries())
      if (isHeavy(weights[edge])) this.#nodes.set(node, { start: parentStarts[node], edges: [] });
    for (let unit = 0; unit < units && this.#nodes.size > 0; unit++) {
      for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
        this.#nodes.get(indices[edge])?.edges.push({ unit, edge });
        if (isHeavy(weights[edge])) this.#units.add(unit);
      }
    }
  }

  has(node: number): boolean {
    return this.#nodes.has(node);
  }

  /** Of those that are off, the ones that nearly alone keep a chain, as it now stands, from switching a unit. */
  obstacles(isOn: Uint8Array): Set<number> {
    const { indptr, indices, weights } = this.level;
    const { states, on } = this.exposed;
    const found = new Set<number>();
    for (const unit of this.#units) {
      const [first, last] = [indptr[unit], indptr[unit + 1]];
      for (let lane = 0; lane < LANES; lane++) {
        const direction = on[LANES * unit + lane] ? -1 : 1;
        const gains = weights.slice(first, last).map((weight, i) => {
          const [node, change] = [indices[first + i], direction * weight];
          const state = states[LANES * node + lane];
          return isOn[node] * change - softplus(state + change) + softplus(state);
        });
        const total = gains.reduce((sum, gain) => sum + gain, 0);
        for (const [i, gain] of gains.entries()) {
          const node = indices[first + i];
          if (gain < -SELDOM && total - gain > -NEVER && !isOn[node] && this.has(node)) found.add(node);
        }
      }
    }
    return found;
  }

  /**
   * The node's mean chance under chains that don't see it.
   *
   * @param draws starts the chains when it is first read, and yields after each sweep
   */
  chanceUnseen(node: number, draws: Iterable<void>): number {
    const { weights, thresholds } = this.level;
    const { start, edges } = this.#nodes.get(node) as Parents;
    const { exposed } = this;
    const loads = edges.map(({ unit }) => exposed.restingLoads[unit]);
    for (const [i, { unit, edge }] of edges.entries()) {
      exposed.weights[edge] = exposed.parentWeights[start + i] = 0;
      exposed.restingLoads[unit] -= softplus(weights[edge] - thresholds[node]) - softplus(-thresholds[node]);
    }
    let [total, count] = [0, 0];
    for (const _ of draws) {
      for (let lane = 0; lane < LANES; lane++, count++) {
        let sum = -thresholds[node];
        for (const { unit, edge } of edges) if (exposed.on[LANES * unit + lane]) sum += weights[edge];
        total += logistic(sum);
      }
    }
    for (const [i, { unit, edge }] of edges.entries()) {
      exposed.weights[edge] = exposed.parentWeights[start + i] = weights[edge];
      exposed.restingLoads[unit] = loads[i];
    }
    return total / count;
  }
}
