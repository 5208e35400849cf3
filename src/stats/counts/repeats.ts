import type { Context } from "../../engine/task.js";
import { fetchRows, type Lists } from "../../matrix/lists.js";
import { copyInto } from "../../matrix/typed.js";

/** The sieve has this many slots for each item, as far as they fit the first-level cache. */
const SIEVE = { perItem: 8, mostBits: 14 };
/** From this length on, a row is copied faster in one piece than by a loop. */
const LONG_ROW = 64;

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
  among({ indptr, indices }: Lists, rows: ArrayLike<number>, often: number): number[] {
    const { arena, kernels } = this.context;
    const { top } = arena;
    const histogram = this.#histogram;
    let length = 0;
    for (let r = 0; r < rows.length; r++) length += indptr[rows[r] + 1] - indptr[rows[r]];
    const items = arena.uninitialized(Int32Array, length);
    fetchRows(indptr, indices, rows);
    for (let r = 0, at = 0; r < rows.length; r++) {
      const start = indptr[rows[r]];
      const end = indptr[rows[r] + 1];
      if (end - start >= LONG_ROW) copyInto(items, at, indices, start, end);
      else for (let i = start; i < end; i++) items[at + i - start] = indices[i];
      at += end - start;
    }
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
