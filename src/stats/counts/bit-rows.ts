import { type Context, ranges } from "../../engine/task.js";
import { countItems, countRows, type Lists, sliceLists } from "../../matrix/lists.js";

/** The bits of the largest sum, and the rows that assembly/counts/rows.ts adds at a time. */
const PLANES = 15;
const FOLDED = 8;
/** The items that are copied at a time stay in the cache. */
const BLOCK_ITEMS = 2 ** 16;

export const MOST_SUMMED: number = 2 ** PLANES - 1;

/** Rows with over this share of their columns on are summed faster as bits, and take at most twice the room. */
export const WORTH_BITS: number = 1 / 64;

/** No thread takes more than this many bits. */
const MOST_BITS = 2 ** 31;

export function suitsBits(ones: number, cells: number): boolean {
  return ones > WORTH_BITS * cells && cells <= MOST_BITS;
}

/** A 0/1 matrix as rows of bits, in one thread's arena. Every array that its methods take is in that arena too. */
export class BitRows {
  readonly #kernels: Context["kernels"];
  readonly #struct: Int32Array;

  /**
   * @param most the most rows that will be summed at once
   * @param shift an item is its column times 2 to this power, and any other is passed over
   */
  constructor(
    { arena, kernels }: Context,
    matrix: Lists,
    private readonly columns: number,
    { most = MOST_SUMMED, shift = 0 } = {},
  ) {
    const [rows, width] = [countRows(matrix), 16 * Math.ceil(columns / 128)];
    this.#kernels = kernels;
    this.#struct = arena.struct("BitRows", {
      rows,
      width,
      bits: arena.zeros(Uint8Array, (rows + 1) * width),
      addresses: arena.uninitialized(Int32Array, most + FOLDED),
      carries: arena.uninitialized(Uint8Array, Math.ceil(most / FOLDED) * width),
      planes: arena.uninitialized(Uint8Array, PLANES * width),
      depth: 0,
    });
    for (const { start, end } of ranges(rows, Math.ceil((BLOCK_ITEMS * rows) / (countItems(matrix) + 1)))) {
      arena.scoped(() => {
        const { indptr, indices } = arena.copyLists(sliceLists(matrix, start, end));
        kernels.fillBitRows(this.#struct, start, end - start, indptr, indices, shift);
      });
    }
  }

  /** Sets the count in `length` of these rows of each column from `first` on. `counts` has room for 16 more. */
  count(rows: Int32Array, length: number, counts: Uint16Array, first = 0): void {
    this.#kernels.sumBitRows(this.#struct, rows, length, first);
    this.#kernels.readSums(this.#struct, first, this.columns, counts);
  }

  /** Lists the columns whose count is `least` or more, which is above 0, each with that count. Returns how many. */
  frequent(rows: Int32Array, length: number, least: number, pairs: Int32Array): number {
    this.#kernels.sumBitRows(this.#struct, rows, length, 0);
    return this.#kernels.pickSums(this.#struct, least, pairs);
  }

  /** Writes each of these columns' bits in these rows to `masks`, one every `stride` bytes. */
  pick(rows: Int32Array, columns: Int32Array, masks: Int32Array, stride: number): void {
    this.#kernels.pickColumns(this.#struct, rows, rows.length, columns, columns.length, masks, stride);
  }
}
