"""Protocols, runs and scores. This is the only layer that holds test pairs."""
