"""The tempered method: annealed matching of spaces whose spectra are flattened."""
