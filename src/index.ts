export { batches } from "./engine/batches.js";
export { createEngine, type Engine, type EngineOptions } from "./engine/engine.js";
export type { Progress, RunOptions } from "./engine/job.js";
export { CofireError, type ErrorCode } from "./errors.js";
export type { Batch, DenseBatch, SparseBatch } from "./matrix/batch.js";
export type { Samples } from "./matrix/samples.js";
export type { Activation, Layer, Net } from "./net/net.js";
export type { LayerReport, NetReport } from "./net/report.js";
