export { type Benchmarks, type BenchOptions, bench } from "./bench.js";
export type { KernelResult } from "./parts/kernels.js";
export type { PointResult } from "./parts/part.js";
