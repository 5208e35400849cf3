import seedrandom from "seedrandom";

/** A seeded stream of random numbers. Equal keys give equal streams, on any thread. */
export class Random {
  /** Uniform in [0, 1). */
  readonly uniform: () => number;
  #spareNormal: number | undefined;

  /** @param key the user's seed, then what the stream is for, such as a step and a batch number */
  constructor(...key: readonly (string | number)[]) {
    this.uniform = seedrandom.alea(key.join("/"));
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  /** A standard normal value, by Marsaglia's polar method. */
  normal(): number {
    const spare = this.#spareNormal;
    if (spare !== undefined) {
      this.#spareNormal = undefined;
      return spare;
    }
    for (;;) {
      const x = 2 * this.uniform() - 1;
      const y = 2 * this.uniform() - 1;
      const radius = x * x + y * y;
      if (radius >= 1 || radius === 0) continue;
      const scale = Math.sqrt((-2 * Math.log(radius)) / radius);
      this.#spareNormal = y * scale;
      return x * scale;
    }
  }

  /** The failures before the next success of a coin with this chance, so rare events cost one draw each. */
  gap(chance: number): number {
    if (chance <= 0) return Number.POSITIVE_INFINITY;
    return chance >= 1 ? 0 : Math.floor(Math.log(1 - this.uniform()) / Math.log1p(-chance));
  }

  /** `count` distinct numbers below `bound`, ascending, by Floyd's method. */
  subset(count: number, bound: number): Int32Array {
    const chosen = new Set<number>();
    for (let top = bound - count; top < bound; top++) {
      const pick = this.below(top + 1);
      chosen.add(chosen.has(pick) ? top : pick);
    }
    return Int32Array.from(chosen).sort();
  }

  /** The numbers below `count` in random order. */
  permutation(count: number): Int32Array {
    const order = new Int32Array(count);
    for (let i = 0; i < count; i++) {
      const j = this.below(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}

/** A hash of some items that does not depend on their order. It is a whole number below 2⁵⁰. */
export function hashOf(items: Int32Array, start: number, end: number): number {
  let [low, high] = [0, 0];
  for (let i = start; i < end; i++) {
    const first = Math.imul(items[i] + 1, 0x9e3779b1);
    const second = Math.imul(first ^ (first >>> 15), 0x85ebca6b);
    low = (low + (second ^ (second >>> 13))) | 0;
    high = (high + Math.imul(second ^ (second >>> 16), 0xc2b2ae35)) | 0;
  }
  return (high >>> 14) * 2 ** 32 + (low >>> 0);
}
