import { withOptions } from "../options.js";
import * as check from "./check/check.js";
import * as correlations from "./correlations.js";
import * as disagreement from "./disagreement.js";
import * as encoders from "./encoders.js";
import * as layerwise from "./layerwise.js";
import * as pairs from "./recover-graph.js";
import * as sets from "./recover-hypergraph.js";
import * as large from "./recover-large-weights.js";

export type { CheckOptions, LayerCheck, NetCheck } from "./check/check.js";
export type { CorrelationOptions, MomentGraph } from "./correlations.js";
export type { Disagreement, DisagreementOptions } from "./disagreement.js";
export type { Autoencoder, EncoderOptions } from "./encoders.js";
export type { Hypergraph, Order } from "./hypergraph.js";
export type { LayerwiseOptions } from "./layerwise.js";
export { learnDecoder } from "./learn-decoder.js";
export { learnGraph } from "./learn-graph.js";
export { learnLastLayer } from "./learn-last-layer.js";
export { findGadget, type Gadget, twinWeights } from "./lower-bounds.js";
export type { LargeWeightsOptions } from "./recover-large-weights.js";
export type { Recovery, RecoveryOptions } from "./recovery.js";
export { solveLastLayer } from "./solve-last-layer.js";

export const learnLayerwise = withOptions(layerwise.learnLayerwise, 1, [
  "widths",
  "degree",
  "active",
  "weights",
  "order",
  "eta",
  "linearEncoder",
  "seed",
]);
export const checkConditions = withOptions(check.checkConditions, 1, ["eta", "seed"]);
export const measureDisagreement = withOptions(disagreement.measureDisagreement, 1, ["count", "seed"]);

const CORRELATING = ["density", "cut", "effort"] as const;
export const pairwiseGraph = withOptions(correlations.pairwiseGraph, 1, CORRELATING);
export const threeWiseGraph = withOptions(correlations.threeWiseGraph, 1, CORRELATING);
export const kWiseGraph = withOptions(correlations.kWiseGraph, 1, ["order", ...CORRELATING]);
export const lastLayerGraph = withOptions(correlations.lastLayerGraph, 1, CORRELATING);

const RECOVERING = ["degree", "maxSize", "minSize", "maxOverlap", "seed"] as const;
export const recoverGraph = withOptions(pairs.recoverGraph, 1, RECOVERING);
export const recoverGraph3Wise = withOptions(sets.recoverGraph3Wise, 1, RECOVERING);
export const recoverGraphKWise = withOptions(sets.recoverGraphKWise, 1, RECOVERING);
export const recoverLargeWeights = withOptions(large.recoverLargeWeights, 1, [
  "density",
  "degree",
  "large",
  "effort",
  "seed",
]);

export const partialEncoder = withOptions(encoders.partialEncoder, 2, ["threshold"]);
export const thresholdAutoencoder = withOptions(encoders.thresholdAutoencoder, 1, ["threshold"]);
export const linearAutoencoder = withOptions(encoders.linearAutoencoder, 1, ["threshold"]);
