export type MomentKernels = object;
