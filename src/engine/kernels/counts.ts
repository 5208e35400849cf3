export type CountKernels = object;
