"""The Numba engine: SIMD kernels on the block schedule. Importing its modules imports Numba."""
