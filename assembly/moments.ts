// Kernels for moments.
