import type { Context } from "../../engine/task.js";
import { countItems, countRows, type Lists } from "../../matrix/lists.js";

/** The bits of a count, as in assembly/joint/tally.ts. */
const PLANES = 15;
const MAX_ROWS = 2 ** PLANES - 1;
/** In steps of a walk: what summing a row of bits takes for each column, and what reading the sums out does. */
const PER_COLUMN = { row: 1 / 64, sums: 4 };

/** Counts how often each column of a 0/1 matrix is on in two sets of rows. It lives in one thread's arena. */
export class Tally {
  readonly #kernels: Context["kernels"];
  readonly #struct: Int32Array;
  readonly #counts: Int32Array;
  readonly #met: Int32Array;
  readonly #all: Int32Array;
  readonly #meanLength: number;
  readonly #hasBits: boolean;

  constructor(
    { arena, kernels }: Context,
    matrix: Lists,
    private readonly columns: number,
  ) {
    const rows = countRows(matrix);
    const { indptr, indices } = arena.copyLists(matrix);
    this.#kernels = kernels;
    this.#meanLength = countItems(matrix) / rows;
    this.#hasBits = this.#meanLength > PER_COLUMN.row * columns;
    this.#counts = arena.zeros(Int32Array, columns + 16);
    this.#met = arena.uninitialized(Int32Array, columns + 1);
    this.#all = new Int32Array(columns).map((_, column) => column);
    const width = this.#hasBits ? 16 * Math.ceil(columns / 128) : 0;
    this.#struct = arena.struct("Tally", {
      rows,
      columns,
      starts: indptr,
      items: indices,
      width,
      bits: arena.zeros(Uint8Array, (rows + 1) * width),
      addresses: arena.uninitialized(Int32Array, MAX_ROWS + 8),
      carries: arena.uninitialized(Uint8Array, Math.ceil(MAX_ROWS / 8) * width),
      planes: arena.uninitialized(Uint8Array, 2 * PLANES * width),
      counts: this.#counts,
      met: this.#met,
    });
    if (this.#hasBits) kernels.fillBitRows(this.#struct);
  }

  /**
   * Gives the columns that either set has, or all, and per column its two counts, the first in the low half. The sets
   * are ascending and in the arena. They are cut where one has its `most` rows, and `surplus` is how much longer the
   * first is then.
   */
  count(
    first: Int32Array,
    second: Int32Array,
    most: number = MAX_ROWS,
  ): { columns: Int32Array; counts: Int32Array; surplus: number } {
    const cut = Math.min(first[most] ?? Number.POSITIVE_INFINITY, second[most] ?? Number.POSITIVE_INFINITY);
    const [some, others] = [first, second].map((rows) => {
      let length = Math.min(rows.length, most);
      while (rows[length - 1] >= cut) length--;
      return length;
    });
    const counts = this.#counts;
    const rows = some + others;
    const surplus = some - others;
    counts.fill(0);
    if (this.#hasBits && rows * this.#meanLength > this.columns * (PER_COLUMN.sums + rows * PER_COLUMN.row)) {
      this.#kernels.tallyBitRows(this.#struct, first, some, second, others);
      return { columns: this.#all, counts, surplus };
    }
    const met = this.#kernels.tallyLists(this.#struct, first, some, second, others);
    return { columns: this.#met.subarray(0, met), counts, surplus };
  }
}
