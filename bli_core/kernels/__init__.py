"""Numerical kernels over a score matrix that is held as two thin factors."""
