export interface ThresholdKernels {
  /** Shortens the description of the sample in an `Encoder` record. See `ThresholdEncoder`. */
  repairCode(encoder: Int32Array, tally: number, patience: number, added: number): void;

  /** Fills in the probes of a `Guesses` record. */
  pickProbes(encoder: Int32Array, guesses: Int32Array, nodes: number): void;

  /** Guesses the codes of up to 128 rows of ones. */
  guessCodes(
    encoder: Int32Array,
    guesses: Int32Array,
    starts: Int32Array,
    items: Int32Array,
    rows: number,
    nodes: number,
  ): void;

  /** Puts the description of one of those rows in the `Encoder` record. */
  encodeGuess(
    encoder: Int32Array,
    guesses: Int32Array,
    starts: Int32Array,
    items: Int32Array,
    row: number,
    tally: number,
  ): void;

  /** Zeroes the cells of a `Column` record, and builds them from its edges and its list of misses. */
  clearColumn(column: Int32Array): void;
  fillColumn(column: Int32Array): void;

  /** 1 if adding or removing the edge breaks at most `maxBroken` cells in its unit's first `maxUses` samples. */
  tryEdge(column: Int32Array, edge: number, direction: number, maxBroken: number, maxUses: number): number;
  forceEdge(column: Int32Array, edge: number, direction: number): void;
  setThreshold(column: Int32Array, threshold: number): void;

  /** Cuts a column's list down to its misses, or extends it to every cell that is not an idle 0. */
  keepMisses(column: Int32Array): void;
  listTouched(column: Int32Array): void;

  /** Lowers the cost of the node in a `NodeFit` record, an edge at a time, and gives that cost. */
  improveNode(fit: Int32Array, negative: number): void;
  nodeCost(fit: Int32Array): number;

  /** The nodes that are unexplained in these misses more often than their rates allow, each with its count. */
  listPartners(
    misses: Int32Array,
    length: number,
    samples: number,
    rates: Float32Array,
    nodes: number,
    bar: number,
    counts: Uint16Array,
    pairs: Int32Array,
  ): number;

  /** Sets a discovery tile's mismatch bits. */
  maskMismatches(
    ends: Int32Array,
    misses: Int32Array,
    samples: number,
    rowOf: Uint16Array,
    words: number,
    tile: Int32Array,
  ): void;

  /** The nodes that are unexplained in at least `minHits` of the samples in `mask`, each with its count. */
  listFrequent(
    ends: Int32Array,
    misses: Int32Array,
    mask: Int32Array,
    words: number,
    counts: Uint16Array,
    minHits: number,
    frequent: Int32Array,
  ): number;

  /** `listPartners` for counts that are made already. */
  scanPartners(
    samples: number,
    rates: Float32Array,
    nodes: number,
    bar: number,
    counts: Uint16Array,
    pairs: Int32Array,
  ): number;

  /** A row of the pair or triple counts: each partner's hits, idle cells and score over `mask`. */
  scorePartners(
    tile: Int32Array,
    rows: number,
    words: number,
    mask: Int32Array,
    bases: Float32Array,
    xLogX: Float32Array,
    hits: Int32Array,
    seen: Int32Array,
    scores: Float32Array,
  ): void;
}
