export interface SamplingKernels {
  /** Adds the weights of each row's active units to that row of `sums`, which is rows × nodes. */
  linearRows(
    edgeStarts: Int32Array,
    children: Int32Array,
    weights: Float32Array,
    nodes: number,
    codeStarts: Int32Array,
    codes: Int32Array,
    rows: number,
    sums: Float32Array,
  ): void;

  /**
   * Lists, per row, the nodes whose sum is above their threshold. `sums`, `marks` and `summary` come and go zeroed.
   * `restMarks` has a bit for each negative threshold. Both it and `thresholds` are 0 if all thresholds are.
   */
  scatterRows(
    edgeStarts: Int32Array,
    children: Int32Array,
    weights: Float32Array,
    thresholds: Float32Array | 0,
    restMarks: Int32Array | 0,
    nodes: number,
    codeStarts: Int32Array,
    codes: Int32Array,
    rows: number,
    sums: Float32Array,
    marks: Int32Array,
    summary: Int32Array,
    words: Int32Array,
    onStarts: Int32Array,
    on: Int32Array,
  ): void;

  /** Fills the last three arrays for `slicedRows`. Gives 0 if that kernel can't run this layer. */
  listVoters(
    edgeStarts: Int32Array,
    children: Int32Array,
    weights: Float32Array,
    thresholds: Float32Array | 0,
    units: number,
    nodes: number,
    bars: Int32Array,
    voterStarts: Int32Array,
    voters: Int32Array,
  ): number;

  /** The result of `scatterRows` for ±1 weights and up to 128 rows, in a time that the density does not affect. */
  slicedRows(
    bars: Int32Array,
    voterStarts: Int32Array,
    voters: Int32Array,
    units: number,
    nodes: number,
    codeStarts: Int32Array,
    codes: Int32Array,
    rows: number,
    votes: Int32Array,
    tile: Int32Array,
    bitmaps: Int32Array,
    stride: number,
    onStarts: Int32Array,
    on: Int32Array,
  ): void;
}
