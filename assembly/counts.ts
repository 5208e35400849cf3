// Kernels for counts.
