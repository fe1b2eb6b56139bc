"""Where seeds come from, and which of them look wrong."""

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.candidates import FREQUENT_WORDS, Candidates
from bli_core.protocols import check_counts, covered_rows, one_to_one_rows
from bli_core.retrieval.space import SharedSpace

MOST_SPELLINGS = 500
# Shorter words are mostly alike by accident, as English and German `die` are.
SHORTEST_SPELLING = 4
SPELLED_WORDS = 10_000
# Not lower, because a wrong seed bends the maps a little towards itself.
DOUBTFUL_SHARE = 0.65


def seed_rows(
    dictionary: Dictionary, source: Vectors, target: Vectors, count: int | None = None
) -> tuple[Indices, list[str]]:
    """Every pair that has vectors, or the first `count` one-to-one pairs, and what was skipped."""
    check_counts(count, None)
    rows: Indices = np.empty((0, 2), np.int64)
    notes: list[str] = []
    if dictionary.pairs and count != 0:
        rows, notes = covered_rows(dictionary, source, target)
    if count:
        rows = one_to_one_rows(dictionary, source, target)[:count]
        if len(rows) < count:
            raise InputError(
                f"{count:,} seeds were asked for, but {dictionary.name} has {len(rows):,} "
                "one-to-one pairs with vectors."
            )
    return rows, notes


def word_pairs(rows: Indices, source: Vectors, target: Vectors) -> tuple[tuple[str, str], ...]:
    return tuple((source.words[row], target.words[column]) for row, column in rows.tolist())


def identical_spellings(source: Vectors, target: Vectors) -> Indices:
    """The most frequent words that both languages spell alike, as (k, 2) rows."""
    columns = {word: column for column, word in enumerate(target.words[:SPELLED_WORDS])}
    pairs = [
        (row, columns[word])
        for row, word in enumerate(source.words[:SPELLED_WORDS])
        if word in columns and (len(word) >= SHORTEST_SPELLING or _is_ideographic(word))
    ]
    return np.array(sorted(pairs, key=max)[:MOST_SPELLINGS], np.int64).reshape(-1, 2)


def doubtful_seeds(space: SharedSpace, candidates: Candidates, seeds: Indices) -> Mask:
    """Seeds that are not their word's nearest, and far less close than a usual translation."""
    rows, columns = seeds.T
    usual = np.median(candidates.cosines[:FREQUENT_WORDS, 0])
    doubtful: Mask = (candidates.columns[rows, 0] != columns) & (
        space.similarities(rows, columns, "cosine") < DOUBTFUL_SHARE * usual
    )
    return doubtful


def _is_ideographic(word: str) -> bool:
    return all("\u4e00" <= letter <= "\u9fff" for letter in word)
