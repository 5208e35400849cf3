export { loadNet } from "./model/load-net.js";
export { saveNet } from "./model/save-net.js";
export type { ReadOptions } from "./read-options.js";
export { readSamples } from "./read-samples.js";
export type { SaveOptions } from "./replace.js";
export type { Source } from "./source.js";
export { type SampleData, type ToSamplesOptions, toSamples } from "./to-samples.js";
export { type WriteOptions, writeSamples } from "./write-samples.js";
