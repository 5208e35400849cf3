import type { Context } from "../../engine/task.js";
import { countItems, countRows, type Lists } from "../../matrix/lists.js";
import { BitRows, MOST_SUMMED, suitsBits, WORTH_BITS } from "../../stats/counts/bit-rows.js";

/** In steps of a walk: what summing a row of bits takes for each column, and what reading the sums out does. */
const PER_COLUMN = { row: WORTH_BITS, sums: 4 };

/** Counts how often each column of a 0/1 matrix is on in two sets of rows. It lives in one thread's arena. */
export class Tally {
  readonly #kernels: Context["kernels"];
  readonly #lists: Lists;
  readonly #counts: Int32Array;
  readonly #meanLength: number;
  readonly #bits: BitRows | undefined;
  readonly #halves: Uint16Array[];

  constructor(
    context: Context,
    matrix: Lists,
    private readonly columns: number,
  ) {
    const { arena, kernels } = context;
    this.#kernels = kernels;
    this.#lists = arena.copyLists(matrix);
    this.#meanLength = countItems(matrix) / countRows(matrix);
    this.#bits = suitsBits(countItems(matrix), countRows(matrix) * columns)
      ? new BitRows(context, matrix, columns)
      : undefined;
    this.#halves = [0, 1].map(() => arena.uninitialized(Uint16Array, columns + 16));
    this.#counts = arena.zeros(Int32Array, columns + 16);
  }

  /**
   * Gives each column's two counts, the first in the low half. The sets are ascending and in the arena. They are cut
   * where one has its `most` rows, and `surplus` is how much longer the first is then.
   */
  count(
    first: Int32Array,
    second: Int32Array,
    most: number = MOST_SUMMED,
  ): { counts: Int32Array; surplus: number } {
    const cut = Math.min(first[most] ?? Number.POSITIVE_INFINITY, second[most] ?? Number.POSITIVE_INFINITY);
    const [some, others] = [first, second].map((rows) => {
      let length = Math.min(rows.length, most);
      while (rows[length - 1] >= cut) length--;
      return length;
    });
    const counts = this.#counts;
    const rows = some + others;
    const surplus = some - others;
    const kernels = this.#kernels;
    if (this.#bits && rows * this.#meanLength > this.columns * (PER_COLUMN.sums + rows * PER_COLUMN.row)) {
      const [low, high] = this.#halves;
      this.#bits.count(first, some, low);
      this.#bits.count(second, others, high);
      kernels.joinCounts(low, high, this.columns, counts);
    } else {
      const { indptr, indices } = this.#lists;
      counts.fill(0);
      kernels.tallyLists(indptr, indices, first, some, 1, counts);
      kernels.tallyLists(indptr, indices, second, others, 1 << 16, counts);
    }
    return { counts, surplus };
  }
}
