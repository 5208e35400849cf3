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

  thresholdRows(
    edgeStarts: Int32Array,
    children: Int32Array,
    weights: Float32Array,
    nodes: number,
    codeStarts: Int32Array,
    codes: Int32Array,
    rows: number,
    sums: Float32Array,
    marks: Int32Array,
    onStarts: Int32Array,
    on: Int32Array,
  ): void;
}
