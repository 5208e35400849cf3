export type LinearKernels = object;
