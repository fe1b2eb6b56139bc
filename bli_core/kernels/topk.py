"""Each row's best columns: the one search behind retrieval, hubness and assignment."""

import numpy as np
from numba import njit

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores

CHUNK = 32


def top_k(scores: Scores, k: int, penalty: Floats | None = None) -> tuple[Indices, Floats]:
    """Columns and values of each row's k largest `score - penalty[column]`, best first.

    k is clamped to the number of columns. Of equal values, the lower column comes first.
    """
    k = min(k, scores.shape[1])
    columns, values = zip(*scores.map(lambda _, block: block_top_k(block, k, penalty)), strict=True)
    return np.concatenate(columns), np.concatenate(values)


def block_top_k(block: Floats, k: int, penalty: Floats | None) -> tuple[Indices, Floats]:
    """`top_k` of rows that are at hand, on the calling thread."""
    if penalty is None:
        penalty = np.zeros(block.shape[1], block.dtype)
    columns = np.zeros((len(block), k), np.int32)
    values = np.full((len(block), k), -np.inf, penalty.dtype)
    _insert_best(block, penalty, columns, values)
    return columns, values


@njit(cache=True, nogil=True)
def _insert_best(block: Floats, penalty: Floats, columns: Indices, values: Floats) -> None:
    last = columns.shape[1] - 1
    for i in range(block.shape[0]):
        best_columns, best = columns[i], values[i]
        for start in range(0, block.shape[1], CHUNK):
            chunk, chunk_penalty = block[i, start : start + CHUNK], penalty[start : start + CHUNK]
            # This count has no branch, so it runs as vector code and skips most chunks.
            floor = best[last]
            entrants = 0
            for j in range(len(chunk)):
                entrants += chunk[j] - chunk_penalty[j] > floor
            if entrants == 0:
                continue
            for j in range(len(chunk)):
                value = chunk[j] - chunk_penalty[j]
                if value > best[last]:
                    place = last
                    while place > 0 and best[place - 1] < value:
                        best[place] = best[place - 1]
                        best_columns[place] = best_columns[place - 1]
                        place -= 1
                    best[place] = value
                    best_columns[place] = start + j
