import type { Context } from "../../engine/task.js";
import { joinRows, type Lists } from "../../matrix/lists.js";

/** The sieve has this many slots for each item, as far as they fit the first-level cache. */
const SIEVE = { perItem: 8, mostBits: 14 };

/** Finds the items that several rows share, in a time that does not depend on how many items there could be. */
export class Repeats {
  /** How many rows have each of the items last found. */
  readonly counts: number[] = [];
  readonly #histogram: Int32Array;
  readonly #sieve: Uint16Array;

  /** @param width above every item */
  constructor(
    private readonly context: Context,
    width: number,
  ) {
    this.#histogram = context.arena.zeros(Int32Array, width);
    this.#sieve = context.arena.uninitialized(Uint16Array, 2 ** SIEVE.mostBits);
  }

  /** The items that at least `often` of these rows have, ascending. */
  among(lists: Lists, rows: ArrayLike<number>, often: number): number[] {
    const { arena, kernels } = this.context;
    const { top } = arena;
    const histogram = this.#histogram;
    const items = joinRows(lists, rows, (length) => arena.uninitialized(Int32Array, length));
    const { length } = items;
    const bits = Math.min(SIEVE.mostBits, 32 - Math.clz32(SIEVE.perItem * length + 1));
    const count = kernels.pickRepeats(items, length, often, this.#sieve, bits, histogram);
    const found: number[] = [];
    this.counts.length = 0;
    for (let i = 0; i < count; i++) {
      found.push(items[i]);
      this.counts.push(histogram[items[i]]);
      histogram[items[i]] = 0;
    }
    arena.top = top;
    return found;
  }
}
