// Kernels for linear.
