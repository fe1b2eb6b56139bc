"""How much of a dictionary two vocabularies cover."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bli_core.arrays import Indices
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.notes import EXAMPLES, excerpt
from bli_core.inputs.vectors import Vectors, composed

MISSING_EXAMPLES = 10
# Vocabularies share many names and loan words, so even the wrong direction covers some pairs.
_SWAPPED_RATIO = 1.25


@dataclass(frozen=True, eq=False)
class Coverage:
    """The pairs that have a vector on both sides.

    `rows` is (k, 2): the source and target row of each, in file order and without repeats.
    `missing_source` and `missing_target` are the first few words that have no vector.
    """

    rows: Indices
    total_pairs: int
    missing_source: tuple[str, ...]
    missing_target: tuple[str, ...]
    looks_swapped: bool
    notes: tuple[str, ...]

    @property
    def covered_pairs(self) -> int:
        return len(self.rows)

    @property
    def share(self) -> float:
        return self.covered_pairs / max(self.total_pairs, 1)


def coverage(dictionary: Dictionary, source: Vectors, target: Vectors) -> Coverage:
    """Look up every pair, by its exact form first and then in any case."""
    pairs = dictionary.pairs
    source_rows = _look_up((word for word, _ in pairs), source)
    target_rows = _look_up((word for _, word in pairs), target)
    found = [
        (source_rows[left], target_rows[right])
        for left, right in pairs
        if source_rows[left] is not None and target_rows[right] is not None
    ]
    distinct = list(dict.fromkeys(found))

    swapped = 0
    if _SWAPPED_RATIO * len(found) < len(pairs):
        swapped = sum(
            source.find(right) is not None and target.find(left) is not None
            for left, right in pairs
        )
    looks_swapped = swapped > _SWAPPED_RATIO * len(found)

    notes = []
    if looks_swapped:
        notes.append(
            f"The columns of {dictionary.name} look the wrong way round: {len(found):,} of "
            f"{len(pairs):,} pairs are covered as given, and {swapped:,} when swapped. "
            "Swap the columns or the two languages."
        )
    notes += _respelled("Source", source_rows, source) + _respelled("Target", target_rows, target)
    if repeats := len(found) - len(distinct):
        notes.append(f"Pairs that match the same two vectors as an earlier pair: {repeats:,}.")
    return Coverage(
        rows=np.array(distinct, dtype=np.int64).reshape(-1, 2),
        total_pairs=len(pairs),
        missing_source=_missing(source_rows),
        missing_target=_missing(target_rows),
        looks_swapped=looks_swapped,
        notes=tuple(notes),
    )


def _look_up(words: Iterable[str], vectors: Vectors) -> dict[str, int | None]:
    return {word: vectors.find(word) for word in dict.fromkeys(words)}


def _missing(rows: dict[str, int | None]) -> tuple[str, ...]:
    return tuple(islice((word for word, row in rows.items() if row is None), MISSING_EXAMPLES))


def _respelled(side: str, rows: dict[str, int | None], vectors: Vectors) -> list[str]:
    changes = [
        (word, match)
        for word, row in rows.items()
        if row is not None
        and (match := vectors.words[row]) != word
        and composed(match) != composed(word)
    ]
    if not changes:
        return []
    examples = "; ".join(f"{excerpt(old)} as {excerpt(new)}" for old, new in changes[:EXAMPLES])
    return [f"{side} words matched in another case: {len(changes):,} ({examples})."]
