"""The seeds that `fit` accepts, as rows."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

import numpy as np

from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.inputs.conversion import (
    DictionaryLike,
    as_dictionary,
    as_vectors,
    has_words,
    pairs_of_mapping,
)
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary
from bli_core.retrieval.pairs import forward_pairs

RowPairs: TypeAlias = Indices | Iterable[tuple[int, int]] | Mapping[int, int | Iterable[int]]
SeedsLike: TypeAlias = RowPairs | DictionaryLike | Literal["all"] | None

NO_PAIRS: Indices = np.empty((0, 2), np.int64)


def as_seed_rows(
    seeds: object, X: object, Y: object, counts: tuple[int, int]
) -> tuple[Indices, list[str]]:
    """Distinct (k, 2) rows, sorted so that their order cannot matter, and notes on any left out."""
    if seeds is None:
        return NO_PAIRS, []
    if isinstance(seeds, str) and seeds == "all":
        if counts[0] != counts[1] or (has_words(X) and has_words(Y)):
            raise InputError(
                'seeds="all" pairs row i of X with row i of Y, so it needs two arrays of equally '
                "many rows. Give the pairs themselves."
            )
        seeds = forward_pairs(np.arange(counts[0]))
    given, notes = _table(seeds), list[str]()
    if not given.size:
        return NO_PAIRS, []
    if given.dtype.kind in "UO":
        words = as_dictionary(given.tolist(), "seeds")
        given, notes = covered_rows(words, as_vectors(X, "X"), as_vectors(Y, "Y"))
    if given.dtype.kind not in "iuf" or (given != np.round(given)).any():
        raise InputError("seeds must hold whole row numbers, or words.")
    for name, rows, count in zip("XY", given.T, counts, strict=True):
        if len(outside := rows[(rows < 0) | (rows >= count)]):
            raise InputError(f"seeds names row {outside[0]} of {name}, which has {count:,} rows.")
    return np.unique(given.astype(np.int64), axis=0), notes


def _table(seeds: object) -> np.ndarray:
    """Any kind of pairs as an array of shape (k, 2), or an empty one."""
    if isinstance(seeds, Dictionary):
        seeds = seeds.pairs
    elif isinstance(seeds, Mapping):
        seeds = pairs_of_mapping(seeds)
    elif isinstance(seeds, Iterable) and not (isinstance(seeds, str) or hasattr(seeds, "shape")):
        seeds = list(seeds)
    cells = np.array(seeds, dtype=object)
    if cells.size and (cells.ndim != 2 or cells.shape[1] != 2):
        raise InputError(
            "seeds must be pairs of a source and a target, as in [(0, 7), (3, 1)] or "
            f'{{"perro": "dog"}}, or "all" or None. They are {seeds!r:.60}.'
        )
    return cells if any(isinstance(cell, str) for cell in cells.flat) else np.array(cells.tolist())
