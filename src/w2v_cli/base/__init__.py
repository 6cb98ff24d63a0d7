"""What every other part may use: errors, options, threads and Numba."""
