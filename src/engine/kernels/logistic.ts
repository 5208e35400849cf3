/** The floats in a vector: the chains that run at once, and the nodes that are refitted at once. */
export const LANES = 4;

/** Each `Int32Array` that stands for a record is laid out as the class of that name in `assembly/logistic/`. */
export interface LogisticKernels {
  prepareLevel(level: Int32Array): void;

  /** Restarts the chains on one sample, and writes each one's log importance weight. */
  annealChains(
    chains: Int32Array,
    ones: Int32Array,
    count: number,
    steps: number,
    seed: number,
    weights: Float32Array,
  ): void;

  /** Runs the chains on, tallying the nodes' odds in `lifts` or, if that is 0, the units. */
  sweepChains(chains: Int32Array, sweeps: number, isOn: Uint8Array, lifts: Float32Array | 0): void;

  /** Moves each sample's own chain on from its codes. `seeds` has one entry per `LANES` samples. */
  redrawCodes(
    chains: Int32Array,
    starts: Int32Array,
    ones: Int32Array,
    rows: number,
    codes: Int32Array,
    sweeps: number,
    seeds: Int32Array,
    masks: Int32Array,
  ): void;

  /** One round of coordinate descent on the edges and the thresholds of `count` nodes. */
  refitNodes(regression: Int32Array, nodes: Int32Array, count: number, offset: number): void;
}
