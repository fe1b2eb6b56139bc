"""Dictionaries induced from nearest neighbours, as (k, 2) arrays of a source and a target row."""

import numpy as np

from bli_core.arrays import Indices, Mask


def forward_pairs(targets: Indices) -> Indices:
    """Each source row with its entry in `targets`."""
    return np.column_stack([np.arange(len(targets)), targets])


def mutual_pairs(targets: Indices, sources: Indices) -> Indices:
    """The mutual neighbours, given each source's best target and each target's best source.

    A target past the end of `sources` has no mutual neighbour.
    """
    pairs = forward_pairs(targets)[targets < len(sources)]
    mutual: Indices = pairs[sources[pairs[:, 1]] == pairs[:, 0]]
    return mutual


def sharing_no_word(seeds: Indices, induced: Indices) -> Mask:
    """Which of the induced pairs share no word with a seed."""
    return ~np.isin(induced[:, 0], seeds[:, 0]) & ~np.isin(induced[:, 1], seeds[:, 1])


def with_seeds(seeds: Indices, induced: Indices) -> Indices:
    """The seeds, then the induced pairs that share no word with one."""
    return np.concatenate([seeds, induced[sharing_no_word(seeds, induced)]])
