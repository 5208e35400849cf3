/** What a net says of one sample at a time. It lives on one thread, and takes the sample's ones in order. */
export interface Oracle {
  /** In nats. Where the net has units, it is on average a lower bound, which more `steps` may tighten. */
  logLikelihood(ones: Int32Array, steps: number): number;
  /** It is for the nodes that have this `bit`, and holds until the next call. */
  predict(ones: Int32Array, bit: 0 | 1): Prediction;
  /** The nodes, by their chance when no unit moves them, the likeliest first. */
  readonly byRest: Int32Array;
}

/** Each node's chance of being on, given the rest of one sample. */
export interface Prediction {
  /** The nodes that some unit may have moved from their rest. */
  readonly moved: ReadonlyMap<number, number>;
  restingChance(node: number): number;
}
