/** The samples in a block. Sums within one run in 32 bits, and sums across blocks in float64. */
export const BLOCK_SAMPLES = 512;
/** The distance between strips, a strip being one node's values over a block. `assembly/moments.ts` has it too. */
export const STRIP = 544;

/** Adds each left strip's dot products with the right strips to its row of `sums`, which is lefts × rights. */
type DotStrips<Strips> = (
  left: Strips,
  lefts: number,
  right: Strips,
  rights: number,
  length: number,
  sums: Float64Array,
) => void;

/** A strip's `length` is a positive multiple of 8, `lefts` a multiple of 2, and `rights` a multiple of 4. */
export interface MomentKernels {
  /** Writes the `rows` × `columns` matrix `source` to `target` turned over. Both counts are multiples of 4. */
  transposeFloats(
    source: Float32Array,
    sourceStride: number,
    rows: number,
    columns: number,
    target: Float32Array,
    targetStride: number,
  ): void;
  /** Copies strips to 16 bits and returns 1, or returns 0 unless all values are whole and within ±`limit`. */
  narrowStrips(
    floats: Float32Array,
    shorts: Int16Array,
    strips: number,
    length: number,
    limit: number,
  ): number;
  multiplyFloats(a: Float32Array, b: Float32Array, length: number, product: Float32Array): void;
  multiplyShorts(a: Int16Array, b: Int16Array, length: number, product: Int16Array): void;
  dotFloats: DotStrips<Float32Array>;
  dotShorts: DotStrips<Int16Array>;
  /** Sets `sum` to `scale` times the weighted sum of `count` rows of `matrix`, whose `width` is a multiple of 8. */
  weightedRowSum(
    matrix: Int16Array,
    width: number,
    rows: Int32Array,
    weights: Float32Array,
    count: number,
    scale: number,
    sum: Float32Array,
  ): void;
}
