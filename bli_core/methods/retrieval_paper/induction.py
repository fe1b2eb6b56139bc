"""Inducing pairs from two aligned spaces by CSLS."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.progress import Progress, part
from bli_core.retrieval.space import SharedSpace

ROWS_PER_REPORT = 4096


def best_pairs(space: SharedSpace, rows: Indices, progress: Progress) -> tuple[Indices, Floats]:
    """Each of the source `rows` with its best target, as (k, 2) rows, and their CSLS."""
    columns, scores = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    for start in range(0, len(rows), ROWS_PER_REPORT):
        progress(start / len(rows), "Inducing pairs")
        some = slice(start, start + ROWS_PER_REPORT)
        columns[some], scores[some] = (found[:, 0] for found in space.nearest(rows[some], 1))
    return np.column_stack([rows, columns]), scores


def frequent(space: SharedSpace, ranked: int) -> Indices:
    return np.arange(min(ranked, len(space.source)))


def forward_pairs(space: SharedSpace, ranked: int, progress: Progress) -> Indices:
    """Source words with their best targets, where both are among the `ranked` most frequent."""
    pairs, _ = best_pairs(space, frequent(space, ranked), progress)
    return pairs[pairs[:, 1] < ranked]


def returned_pairs(space: SharedSpace, pairs: Indices, progress: Progress) -> Indices:
    """Those of `pairs` whose source word is also its target's best match."""
    columns, places = np.unique(pairs[:, 1], return_inverse=True)
    back, _ = best_pairs(space.reversed(), columns, progress)
    returned: Indices = pairs[back[places, 1] == pairs[:, 0]]
    return returned


def mutual_pairs(space: SharedSpace, ranked: int, progress: Progress) -> Indices:
    """Words that are each other's best match, both among the `ranked` most frequent."""
    pairs = forward_pairs(space, ranked, part(progress, 0, 0.5))
    return returned_pairs(space, pairs, part(progress, 0.5, 1))


def with_seeds(seeds: Indices, induced: Indices) -> Indices:
    """The seeds, then the induced pairs that share no word with one."""
    taken = np.isin(induced[:, 0], seeds[:, 0]) | np.isin(induced[:, 1], seeds[:, 1])
    return np.concatenate([seeds, induced[~taken]])
