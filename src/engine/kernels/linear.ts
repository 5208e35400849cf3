/** The samples, or nodes, that lie side by side in a tile: one cache line of floats. */
export const LANES = 16;

/** The `length` of a vector that is scanned must be a multiple of 4. */
export interface LinearKernels {
  /**
   * One sweep of the encoder over the `held` lanes, a bit each. Returns those whose codes are final. `coder` is a
   * record of the class `Coder` in `linear-encode.ts`.
   */
  sweepLanes(coder: Int32Array, held: number, settled: number): number;

  /** Rounds `rows` × `columns` floats, times `scale`, to 16 bits, and clamps them. `columns` is a multiple of 8. */
  roundToShorts(
    source: Float32Array,
    sourceStride: number,
    rows: number,
    columns: number,
    scale: number,
    target: Int16Array,
    targetStride: number,
  ): void;
  /** Writes the count, the sum, the sum of squares and the largest of the values above `cut` to `tally`. */
  tallyAbove(values: Float32Array, length: number, cut: number, tally: Float32Array): void;
  /** Lists the places and the values below `low` or above `high`, and returns their number. */
  selectOutside(
    values: Float32Array,
    length: number,
    low: number,
    high: number,
    places: Int32Array,
    picked: Float32Array,
  ): number;
  /** The `rank`-th largest absolute value, rounded down by under 4%. */
  sizeAtRank(values: Float32Array, length: number, rank: number): number;

  /** On a `Residual`, as its methods `project` and `sumRows` describe. */
  projectRows(residual: Int32Array, nodes: Int32Array, weights: Float32Array, count: number): void;
  sumRows(residual: Int32Array, rows: Int32Array, weights: Float32Array, count: number): void;
  /** Follows the skew from an anchor to a unit, and returns its uses, or 0. */
  pursue(pursuit: Int32Array, anchor: number, attempt: number): number;

  /** Gives the first `lanes` nodes of a tile the parents that pass `cut` standard errors. */
  regressTile(stepwise: Int32Array, lanes: number, cut: number): void;
  /** Copies 16 columns of a `block` with rows of `stride` floats to a [sample][lane] tile, less their `offsets`. */
  loadTile(
    block: Float32Array,
    stride: number,
    rows: number,
    offsets: Float32Array,
    tile: Float32Array,
  ): void;
  /** Sets `totals` to each lane's sum, and then to each lane's sum of squares. */
  measureTile(tile: Float32Array, rows: number, totals: Float64Array): void;
  /** Adds each of `count` amounts to one lane of a [sample][lane] tile, in the samples that use its unit. */
  addToSamples(
    useStarts: Int32Array,
    uses: Int32Array,
    units: Int32Array,
    amounts: Float32Array,
    count: number,
    tile: Float32Array,
    lane: number,
  ): void;
  /** Sets `sums` and `squares`, laid out as [unit][lane], to the tile's totals over the samples that use each unit. */
  sumOverUses(
    useStarts: Int32Array,
    uses: Int32Array,
    units: number,
    tile: Float32Array,
    sums: Float32Array,
    squares: Float32Array,
  ): void;
  /** Sets a corner of `matrix` to the samples that each pair of `units` shares. `bytes` is a multiple of 32. */
  countCoUses(
    bitsets: Uint8Array,
    bytes: number,
    units: Int32Array,
    count: number,
    matrix: Float64Array,
    stride: number,
  ): void;
  /** One Gauss–Jordan pivot on a square matrix with an even `stride`. A second one undoes it. */
  sweepPivot(matrix: Float64Array, size: number, stride: number, pivot: number): void;
}
