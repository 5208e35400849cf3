/** The first units of a wide layer. `assembly/wide.ts` describes the records. */
export interface WideKernels {
  /** Appends each row's nodes of a `Lot` to `items`, as a row of the list layout. Returns the new length. */
  selectLot(
    lot: Int32Array,
    starts: Int32Array,
    ones: Int32Array,
    rows: number,
    firstRow: number,
    items: Int32Array,
    before: number,
  ): number;
  /** For each node with a cursor above 0, writes the rows of the tails that have it there. */
  listTogether(
    items: Int32Array,
    tails: Int32Array,
    count: number,
    cursors: Int32Array,
    rows: Int32Array,
  ): void;
  /** Fills in the codes and misses of a `Cover` record. */
  coverRows(
    cover: Int32Array,
    starts: Int32Array,
    ones: Int32Array,
    offerStarts: Int32Array,
    offers: Int32Array,
    rows: number,
  ): void;
}
