export { type CheckOptions, checkConditions, type LayerCheck, type NetCheck } from "./check/check.js";
export {
  type CorrelationOptions,
  lastLayerGraph,
  type MomentGraph,
  pairwiseGraph,
  threeWiseGraph,
} from "./correlations.js";
export {
  type Autoencoder,
  type EncoderOptions,
  linearAutoencoder,
  partialEncoder,
  thresholdAutoencoder,
} from "./encoders.js";
export type { Hypergraph } from "./hypergraph.js";
export { type LayerwiseOptions, learnLayerwise } from "./layerwise.js";
export { learnDecoder } from "./learn-decoder.js";
export { learnGraph } from "./learn-graph.js";
export { learnLastLayer } from "./learn-last-layer.js";
export { findGadget, type Gadget, twinWeights } from "./lower-bounds.js";
export { recoverGraph } from "./recover-graph.js";
export { recoverGraph3Wise } from "./recover-graph-3wise.js";
export { type LargeWeightsOptions, recoverLargeWeights } from "./recover-large-weights.js";
export type { Recovery, RecoveryOptions } from "./recovery.js";
export { solveLastLayer } from "./solve-last-layer.js";
