/** Co-firing counts. `assembly/counts/` draws the layouts. */
export interface CountKernels {
  /** Sets the bits of the next 128 rows of `items`, from `at` on, in a zeroed block. Returns where it stopped. */
  packRows(items: Int32Array, at: number, length: number, block: Int32Array): number;
  /** Adds a block's counts of (node, lane) to `sums`. The strip is the block's first 64 nodes. */
  addStripCounts(block: Int32Array, nodes: number, tables: Uint8Array, sums: Uint16Array): void;
  /** Moves the `sums` of (node, lane) into the `totals` of (lane, node), and zeroes them. */
  flushStripCounts(sums: Uint16Array, nodes: number, totals: Int32Array, stride: number): void;
  /** These five take a `BitRows` struct. The class of that name says what they do. */
  fillBitRows(
    matrix: Int32Array,
    first: number,
    count: number,
    starts: Int32Array,
    items: Int32Array,
    shift: number,
  ): void;
  sumBitRows(matrix: Int32Array, rows: Int32Array, count: number, first: number): void;
  readSums(matrix: Int32Array, first: number, columns: number, counts: Uint16Array): void;
  pickSums(matrix: Int32Array, least: number, pairs: Int32Array): number;
  pickColumns(
    matrix: Int32Array,
    rows: Int32Array,
    count: number,
    columns: Int32Array,
    picked: number,
    masks: Int32Array,
    stride: number,
  ): void;
  /** Lists where the tails of `count` nodes from `start` begin. `indptr` is zeroed, of length `count + 2`. */
  indexTails(
    items: Int32Array,
    length: number,
    start: number,
    count: number,
    indptr: Int32Array,
    tails: Int32Array,
    asRows: number,
  ): void;
  /** Lists 0 and the position after each row, and returns the number of rows. */
  listEnds(items: Int32Array, length: number, ends: Int32Array): number;
  /** Copies tails end to end, and returns their length. It reads and writes up to 16 items past the end. */
  joinTails(items: Int32Array, tails: Int32Array, count: number, out: Int32Array): number;
  addHistogram(nodes: Int32Array, length: number, histogram: Int32Array): void;
  /** Lists the nodes in [start, end) that reach `minCount`, with their counts, and zeroes the range. Returns how many. */
  pickInRange(
    histogram: Int32Array,
    start: number,
    end: number,
    minCount: number,
    partners: Int32Array,
    counts: Int32Array,
  ): number;
  /** Moves each of `nodes` that reaches `minCount` to the front, once, and zeroes the others' counts. */
  pickAmong(histogram: Int32Array, nodes: Int32Array, length: number, minCount: number): number;
  /** Moves the items that come up `often` times to the front, ascending, and leaves their counts in `histogram`. */
  pickRepeats(
    items: Int32Array,
    length: number,
    often: number,
    sieve: Uint16Array,
    bits: number,
    histogram: Int32Array,
  ): number;
  /** Writes tails as rows of `ranks[node] - 1`. Returns the length of `out`, and puts its rows in `rows[0]`. */
  projectTails(
    items: Int32Array,
    tails: Int32Array,
    count: number,
    ranks: Int32Array,
    out: Int32Array,
    rows: Int32Array,
  ): number;
}
