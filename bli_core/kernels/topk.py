"""Each row's best columns: the one search behind retrieval, hubness and assignment."""

from functools import partial
from typing import TypeAlias

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.compiling import kernel
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import BLOCK_ROWS, THREADS, map_row_blocks
from bli_core.progress import Progress, silent

# Indices and values, a row of k for each row or column.
Best: TypeAlias = tuple[Indices, Floats]

CHUNK = 32
BLOCKS_PER_REPORT = 8


def top_k(scores: Scores, k: int, penalty: Floats | None = None) -> Best:
    """Columns and values of each row's k largest `score - penalty[column]`, best first.

    k is clamped to the number of columns. Of equal values, the lower column comes first.
    """
    k = min(k, scores.shape[1])
    penalties = np.zeros(scores.shape[1], scores.dtype) if penalty is None else penalty
    columns, values = _empty_lists(scores.shape[0], k, penalties.dtype)

    def scan(rows: slice) -> None:
        for first, tile in scores.tiles(rows):
            _insert_best(tile, first, penalties[first:], columns[rows], values[rows])

    map_row_blocks(scan, scores.shape[0])
    return columns, values


def block_top_k(block: Floats, k: int, penalty: Floats | None) -> Best:
    """`top_k` of rows that are at hand, on the calling thread."""
    if penalty is None:
        penalty = np.zeros(block.shape[1], block.dtype)
    columns, values = _empty_lists(len(block), k, penalty.dtype)
    _insert_best(block, 0, penalty, columns, values)
    return columns, values


def top_k_both_ways(scores: Scores, k: int, progress: Progress = silent) -> tuple[Best, Best]:
    """`top_k` of the rows and of the columns, from one pass."""
    height, width = scores.shape
    zeros = np.zeros(width, scores.dtype)
    columns, values = _empty_lists(height, min(k, width), zeros.dtype)
    # Each thread scans one stripe of rows, and keeps column lists of its own.
    stripe_rows = max(-(-height // THREADS), BLOCK_ROWS)
    stripes = [
        _empty_lists(width, min(k, height), zeros.dtype) for _ in range(0, height, stripe_rows)
    ]

    def scan(done: int, stripe: slice) -> None:
        rows, peaks = stripes[stripe.start // stripe_rows]
        for start in range(stripe.start + done, stripe.stop, BLOCK_ROWS)[:BLOCKS_PER_REPORT]:
            block = slice(start, min(start + BLOCK_ROWS, stripe.stop))
            for first, tile in scores.tiles(block):
                _insert_best(tile, first, zeros, columns[block], values[block])
                _insert_best_rows(tile, start, rows[first:], peaks[first:])

    for done in range(0, stripe_rows, BLOCKS_PER_REPORT * BLOCK_ROWS):
        progress(done / stripe_rows, f"Searching word {done * len(stripes) + 1:,} of {height:,}")
        map_row_blocks(partial(scan, done), height, stripe_rows)
    all_rows, all_peaks = map(np.hstack, zip(*stripes, strict=True))
    order = np.argsort(-all_peaks, axis=1, kind="stable")[:, : min(k, height)]
    of_columns = np.take_along_axis(all_rows, order, 1), np.take_along_axis(all_peaks, order, 1)
    return (columns, values), of_columns


def like_rows_together(vectors: Floats, group: int) -> Indices:
    """An order of the rows, by which of one row in every `group` they lie nearest."""
    if len(vectors) <= group:
        return np.arange(len(vectors))
    nearest = top_k(Scores.product(vectors, vectors[::group].copy()), 1)[0][:, 0]
    return np.argsort(nearest, kind="stable")


def _empty_lists(count: int, k: int, real: np.dtype[np.floating]) -> Best:
    return np.zeros((count, k), np.int32), np.full((count, k), -np.inf, real)


@kernel()
def _insert_best(
    block: Floats, first: int, penalty: Floats, columns: Indices, values: Floats
) -> None:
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
                    _insert(best_columns, best, first + start + j, value)


@kernel()
def _insert_best_rows(block: Floats, first_row: int, rows: Indices, values: Floats) -> None:
    floors = values[: block.shape[1], -1].copy()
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


@kernel(inline="always")
def _insert(indices: Indices, values: Floats, index: int, value: float) -> None:
    place = len(values) - 1
    while place > 0 and values[place - 1] < value:
        indices[place], values[place] = indices[place - 1], values[place - 1]
        place -= 1
    indices[place], values[place] = index, value
