/** The samples in a block, and the nodes in a strip. */
export const WIDTH = 64;
/** The sums that a node's tables tell apart. Any beyond count as the nearest. */
export const SUMS: { readonly lowest: number; readonly count: number } = { lowest: -3, count: 8 };
/** The entries of a table of noise, which must run on for `WIDTH` more. */
export const NOISE_ENTRIES: number = 2 ** 14;
/** A residual of 1, and the most samples of a set whose residuals are summed. */
export const SUMMED: { readonly full: number; readonly most: number } = { full: 15, most: 2048 };

/** Each `Int32Array` that stands for a record is laid out as the class of that name in `assembly/warm/`. */
export interface WarmKernels {
  /** Moves the units' bits on by the chain's Gibbs sweeps. */
  drawBlock(chain: Int32Array, seed: number): void;

  /** Clears each 1 of the chain's nodes as often as their parents would have made it. */
  markSurprises(chain: Int32Array, seed: number): void;

  /** Lists the samples of each unit or, if `uses` is 0, only says where those lists start. */
  listUses(bits: Int32Array, blocks: number, units: number, starts: Int32Array, uses: Int32Array | 0): void;

  /** Counts the cells of the strip's nodes, and sums their residuals over each of its sets of samples. */
  sumResiduals(strip: Int32Array, nodes: number): void;

  /** Chooses the edges of the strip's nodes, whose sets must be the units' uses, and counts their cells. */
  refitStrip(strip: Int32Array, nodes: number, refit: Int32Array): void;
}
