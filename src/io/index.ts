export { loadNet } from "./model/load-net.js";
export { saveNet } from "./model/save-net.js";
export { type ReadOptions, readSamples } from "./read-samples.js";
export type { Source } from "./source.js";
export { type SampleData, type ToSamplesOptions, toSamples } from "./to-samples.js";
export { writeSamples } from "./write-samples.js";
