"""VecMap's induction: each word's best match in both directions, with scores dropped at random.

If each score is kept with probability p, the best survivor is the k-th best of all, with k
geometric. So k is drawn for each word, and no mask of the size of the scores is needed.
"""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.compiling import kernel
from bli_core.kernels.scores import HELD_ENTRIES, Scores, multiply
from bli_core.kernels.topk import block_top_k, top_k_both_ways
from bli_core.retrieval.csls_penalty import NEIGHBOURS, mean_of_nearest

TILE = 16


def noisy_matches(
    source: Floats, target: Floats, keep: float, rng: np.random.Generator
) -> tuple[Indices, Indices, float]:
    """Each source row's target, each target row's source, and the mean best cosine."""
    source_order, source_ranks = _drawn_ranks(len(source), len(target), keep, rng)
    target_order, target_ranks = _drawn_ranks(len(target), len(source), keep, rng)
    forward, backward = _both_ways(source[source_order], target[target_order])
    (_, source_nearest), (_, target_nearest) = top_k_both_ways(forward, NEIGHBOURS)
    targets = _at_ranks(forward, source_ranks, mean_of_nearest(target_nearest))
    sources = _at_ranks(backward, target_ranks, mean_of_nearest(source_nearest))
    best = [nearest[:, 0].mean(dtype=np.float64) for nearest in (source_nearest, target_nearest)]
    return (
        target_order[targets][np.argsort(source_order)],
        source_order[sources][np.argsort(target_order)],
        float(np.mean(best)),
    )


def _drawn_ranks(
    words: int, candidates: int, keep: float, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """The words, and the rank from 0 that each will pick: sorted, so most blocks search little."""
    ranks = np.minimum(rng.geometric(keep, words), candidates) - 1
    order = np.argsort(-ranks, kind="stable")
    return order, ranks[order]


def _at_ranks(cosines: Scores, ranks: Indices, penalty: Floats) -> Indices:
    """The column that each row has at its rank by CSLS."""

    def of_block(rows: slice, block: Floats) -> Indices:
        columns = block_top_k(block, int(ranks[rows].max()) + 1, penalty / 2)[0]
        return columns[np.arange(len(block)), ranks[rows]]

    return np.concatenate(cosines.map(of_block))


def _both_ways(source: Floats, target: Floats) -> tuple[Scores, Scores]:
    """The cosines and their transpose, from a single product if it can be held."""
    if len(source) * len(target) > HELD_ENTRIES:
        return Scores.product(source, target), Scores.product(target, source)
    cosines, columns = multiply(source, target.T), np.arange(len(target))
    return Scores.of(cosines), Scores(
        (len(target), len(source)), lambda rows: _columns_as_rows(cosines, columns[rows])
    )


@kernel()
def _columns_as_rows(matrix: Floats, columns: Indices) -> Floats:
    rows = np.empty((len(columns), len(matrix)), matrix.dtype)
    for start in range(0, len(matrix), TILE):
        tile = matrix[start : start + TILE]
        for j, column in enumerate(columns):
            line = rows[j, start : start + TILE]
            for i in range(len(tile)):
                line[i] = tile[i, column]
    return rows
