"""Vectors and dictionaries: their types, and where they are read from."""
