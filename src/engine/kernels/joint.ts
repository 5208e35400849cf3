/** Each `Int32Array` that stands for a struct is the class of that name in `assembly/joint/`. A list of samples is its address. */
export interface JointKernels {
  /** Readies a new tier for its first block. */
  restTier(tier: Int32Array): void;

  /** Moves the codes of up to eight samples on, and leaves them in each tier's `drawn`. */
  drawCodes(gibbs: Int32Array, first: number, count: number, seed: number): void;

  /** Makes the table that of a node with these floors. `factor` is e to what rounding left of its bias. */
  fillTable(logistic: Int32Array, factor: number, stray: number, lost: number): void;

  shiftCells(logistic: Int32Array, samples: number, count: number, by: number): void;

  /** Sums the table's entries for these samples' cells, with `first` added to each, and again with `second`. */
  sumCells(logistic: Int32Array, samples: number, count: number, first: number, second: number): void;

  /** Draws the node from its parents, and lists where that differs from its bits. The floors come as log-odds. */
  drawMisses(logistic: Int32Array, bias: number, stray: number, lost: number, seed: number): void;

  /** Counts the cells per entry of the table, and leaves them all 0. */
  countCells(logistic: Int32Array, bias: number): void;

  /** Adds `step` to the count of each item of some rows. */
  tallyLists(
    starts: Int32Array,
    items: Int32Array,
    rows: Int32Array,
    count: number,
    step: number,
    counts: Int32Array,
  ): void;

  /** Puts each column's two counts in one integer. */
  joinCounts(first: Uint16Array, second: Uint16Array, columns: number, counts: Int32Array): void;

  /** Lists the columns whose two counts differ beyond chance, each with its signed, squared z-score. Returns how many. */
  listUneven(
    counts: Int32Array,
    rates: Float32Array,
    columns: number,
    surplus: number,
    bar: number,
    found: Int32Array,
    scores: Float32Array,
  ): number;

  /** Scores how each node's misses agree with the tallied ones, and returns the sum of the scores' sizes. */
  scoreAgreement(
    counts: Int32Array,
    means: Float32Array,
    nodes: number,
    surplus: number,
    scores: Float32Array,
  ): number;
}
