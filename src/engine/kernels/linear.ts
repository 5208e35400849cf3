/** The samples, or nodes, that lie side by side in a tile: one cache line of floats. */
export const LANES = 16;

export interface LinearKernels {
  /** Encodes a tile's first `rows` samples. `coder` is a record of the class `Coder` in `linear-encode.ts`. */
  encodeTile(coder: Int32Array, rows: number, settled: number): void;
}
