"""The best match by CSLS in both directions, from one product of the two spaces."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import HELD_ENTRIES, Scores, multiply
from bli_core.kernels.topk import block_top_k, top_k
from bli_core.retrieval.space import NEIGHBOURS


def best_both_ways(source: Floats, target: Floats) -> tuple[Indices, Indices]:
    """The best target of every source, and the best source of every target, for unit rows.

    A word's own crowding cannot change its choice, so it ranks by cosine less half the other's.
    """
    cosines, transposed = _cosines(source, target)
    source_penalty = top_k(cosines, NEIGHBOURS)[1].mean(axis=1) / 2

    def of_targets(_: slice, block: Floats) -> tuple[Floats, Indices]:
        nearest = block_top_k(block, min(NEIGHBOURS, len(source)), None)[1]
        return nearest.mean(axis=1) / 2, block_top_k(block, 1, source_penalty)[0][:, 0]

    target_penalty, sources = map(np.concatenate, zip(*transposed.map(of_targets), strict=True))
    return top_k(cosines, 1, target_penalty)[0][:, 0], sources


def _cosines(source: Floats, target: Floats) -> tuple[Scores, Scores]:
    if len(source) * len(target) > HELD_ENTRIES:
        return Scores.product(source, target), Scores.product(target, source)
    held = multiply(source, target.T)
    shape = len(target), len(source)
    return Scores.of(held), Scores(shape, lambda rows: np.ascontiguousarray(held.T[rows]))
