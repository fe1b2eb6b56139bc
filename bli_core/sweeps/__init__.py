"""Grids of runs, and the papers' tables and figures rebuilt from them."""
