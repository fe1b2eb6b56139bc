"""Each row's best columns: the one search behind retrieval, hubness and assignment."""

from typing import TypeAlias

import numpy as np
from numba import njit

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import BLOCK_ROWS, THREADS, map_row_blocks

# Indices and values, a row of k for each row or column.
Best: TypeAlias = tuple[Indices, Floats]

CHUNK = 32


def top_k(scores: Scores, k: int, penalty: Floats | None = None) -> Best:
    """Columns and values of each row's k largest `score - penalty[column]`, best first.

    k is clamped to the number of columns. Of equal values, the lower column comes first.
    """
    k = min(k, scores.shape[1])
    columns, values = zip(*scores.map(lambda _, block: block_top_k(block, k, penalty)), strict=True)
    return np.concatenate(columns), np.concatenate(values)


def block_top_k(block: Floats, k: int, penalty: Floats | None) -> Best:
    """`top_k` of rows that are at hand, on the calling thread."""
    if penalty is None:
        penalty = np.zeros(block.shape[1], block.dtype)
    columns, values = _empty_lists(len(block), k, penalty.dtype)
    _insert_best(block, penalty, columns, values)
    return columns, values


def top_k_both_ways(scores: Scores, k: int) -> tuple[Best, Best]:
    """`top_k` of the rows and of the columns, from one pass."""
    height, width = scores.shape
    real = scores.rows(slice(0, 1)).dtype

    def scan(stripe: slice) -> tuple[Indices, Floats, Indices, Floats]:
        of_rows, of_columns = [], _empty_lists(width, min(k, height), real)
        for start in range(stripe.start, stripe.stop, scores.block_rows):
            block = scores.rows(slice(start, min(start + scores.block_rows, stripe.stop)))
            of_rows.append(block_top_k(block, min(k, width), None))
            _insert_best_rows(block, start, *of_columns)
        columns, values = map(np.concatenate, zip(*of_rows, strict=True))
        return columns, values, *of_columns

    stripes = map_row_blocks(scan, height, max(-(-height // THREADS), BLOCK_ROWS))
    columns, values, rows, peaks = zip(*stripes, strict=True)
    all_rows, all_peaks = np.hstack(rows), np.hstack(peaks)
    order = np.argsort(-all_peaks, axis=1, kind="stable")[:, : min(k, height)]
    of_columns = np.take_along_axis(all_rows, order, 1), np.take_along_axis(all_peaks, order, 1)
    return (np.concatenate(columns), np.concatenate(values)), of_columns


def _empty_lists(count: int, k: int, real: np.dtype[np.floating]) -> Best:
    return np.zeros((count, k), np.int32), np.full((count, k), -np.inf, real)


@njit(cache=True, nogil=True)
def _insert_best(block: Floats, penalty: Floats, columns: Indices, values: Floats) -> None:
    for i in range(block.shape[0]):
        best_columns, best = columns[i], values[i]
        for start in range(0, block.shape[1], CHUNK):
            chunk, chunk_penalty = block[i, start : start + CHUNK], penalty[start : start + CHUNK]
            # This count has no branch, so it runs as vector code and skips most chunks.
            floor = best[-1]
            entrants = 0
            for j in range(len(chunk)):
                entrants += chunk[j] - chunk_penalty[j] > floor
            if entrants == 0:
                continue
            for j in range(len(chunk)):
                value = chunk[j] - chunk_penalty[j]
                if value > best[-1]:
                    _insert(best_columns, best, start + j, value)


@njit(cache=True, nogil=True)
def _insert_best_rows(block: Floats, first_row: int, rows: Indices, values: Floats) -> None:
    floors = values[:, -1].copy()
    for i in range(block.shape[0]):
        for start in range(0, block.shape[1], CHUNK):
            chunk, chunk_floors = block[i, start : start + CHUNK], floors[start : start + CHUNK]
            entrants = 0
            for j in range(len(chunk)):
                entrants += chunk[j] > chunk_floors[j]
            if entrants == 0:
                continue
            for j in range(len(chunk)):
                if chunk[j] > chunk_floors[j]:
                    _insert(rows[start + j], values[start + j], first_row + i, chunk[j])
                    chunk_floors[j] = values[start + j, -1]


@njit(cache=True, nogil=True, inline="always")
def _insert(indices: Indices, values: Floats, index: int, value: float) -> None:
    place = len(values) - 1
    while place > 0 and values[place - 1] < value:
        indices[place], values[place] = indices[place - 1], values[place - 1]
        place -= 1
    indices[place], values[place] = index, value
