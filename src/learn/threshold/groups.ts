/* One node's samples, grouped by which of its parents are on. Each parent in turn splits the groups that it meets. */

import type { Patterns } from "../../fit/patterns.js";
import { ListsBuilder } from "../../matrix/lists.js";

const POSITIVE = 1;
const NEGATIVE = 2;

/** Group 0 has no parent on. Any other came from an earlier one, by one more parent. */
export class Groups {
  /** Per sample, its group, and 1 where the node is on. */
  readonly of: Int32Array;
  readonly bits: Uint8Array;
  #negative: boolean[] = [];
  /** Per group: where it came from, by which parent, the signs of its parents, and its ones less its zeros. */
  #origins: number[] = [];
  #parents: number[] = [];
  #signs: number[] = [];
  #balances: number[] = [];

  constructor(samples: number) {
    this.of = new Int32Array(samples);
    this.bits = new Uint8Array(samples);
  }

  /** No parents, and the node off everywhere. */
  clear(): void {
    this.of.fill(0);
    this.bits.fill(0);
    this.#negative = [];
    [this.#origins, this.#parents, this.#signs, this.#balances] = [[0], [0], [0], [0]];
  }

  /** Adds a parent that is on in `uses`. */
  split(uses: Int32Array, negative: boolean): void {
    const { of, bits } = this;
    const balances = this.#balances;
    const parent = this.#negative.push(negative) - 1;
    const offshoots = new Int32Array(balances.length);
    for (let i = 0; i < uses.length; i++) {
      const old = of[uses[i]];
      if (offshoots[old] === 0) {
        offshoots[old] = balances.push(0) - 1;
        this.#origins.push(old);
        this.#parents.push(parent);
        this.#signs.push(this.#signs[old] | (negative ? NEGATIVE : POSITIVE));
      }
      const vote = 2 * bits[uses[i]] - 1;
      of[uses[i]] = offshoots[old];
      balances[old] -= vote;
      balances[offshoots[old]] += vote;
    }
  }

  hasPositive(group: number): boolean {
    return (this.#signs[group] & POSITIVE) !== 0;
  }

  hasNegative(group: number): boolean {
    return (this.#signs[group] & NEGATIVE) !== 0;
  }

  /**
   * What a negative parent with these uses would do where only positive ones are on. A weak one beats only some of
   * those, so each group is weighed on its own.
   */
  evidenceFor(uses: Int32Array): { mended: number; contradicted: number } {
    const { of, bits } = this;
    const signs = this.#signs;
    const balances = new Int32Array(signs.length);
    for (let i = 0; i < uses.length; i++) balances[of[uses[i]]] += 2 * bits[uses[i]] - 1;
    let mended = 0;
    let contradicted = 0;
    for (let group = 0; group < signs.length; group++) {
      if (signs[group] !== POSITIVE) continue;
      if (balances[group] < 0) mended -= balances[group];
      else contradicted += balances[group];
    }
    return { mended, contradicted };
  }

  /** The groups with parents of both signs on. In the others, the weights make no difference. */
  contested(): Patterns {
    const active = new ListsBuilder();
    const balance: number[] = [];
    for (const [group, own] of this.#balances.entries()) {
      if (own === 0 || this.#signs[group] !== (POSITIVE | NEGATIVE)) continue;
      for (let step = group; step > 0; step = this.#origins[step]) active.push(this.#parents[step]);
      active.endRow();
      balance.push(own);
    }
    return { negative: this.#negative, active: active.finish(), balance };
  }

  /** Per group, the sum of its parents' weights. */
  sums(weights: Float32Array): Float64Array {
    const sums = new Float64Array(this.#origins.length);
    for (let group = 1; group < sums.length; group++)
      sums[group] = sums[this.#origins[group]] + weights[this.#parents[group]];
    return sums;
  }
}
