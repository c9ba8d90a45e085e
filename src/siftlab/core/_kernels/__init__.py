"""Building blocks for numba kernels: decorators, disk cache, bit operations, random numbers and threads."""
