import type { CountKernels } from "./counts.js";
import type { JointKernels } from "./joint.js";
import type { LinearKernels } from "./linear.js";
import type { LogisticKernels } from "./logistic.js";
import type { MomentKernels } from "./moments.js";
import type { SamplingKernels } from "./sampling.js";
import type { ThresholdKernels } from "./threshold.js";
import type { WideKernels } from "./wide.js";

/**
 * What `assembly/index.ts` exports, with one interface per file there. Every array must come from the calling
 * thread's arena.
 */
export interface Kernels
  extends CountKernels,
    JointKernels,
    LinearKernels,
    LogisticKernels,
    MomentKernels,
    SamplingKernels,
    ThresholdKernels,
    WideKernels {}
