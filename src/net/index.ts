export type { DecodeOptions } from "./decode.js";
export { type GenerateOptions, generate } from "./generate.js";
export { type NameOptions, nameUnits } from "./names.js";
export type { Activation, Layer, Net } from "./net.js";
export type { LayerReport, NetReport, Verdict } from "./report.js";
export { type LayerScore, type Score, type ScoreOptions, score } from "./score/score.js";
export { type SimulateOptions, sample, simulate } from "./simulate.js";
