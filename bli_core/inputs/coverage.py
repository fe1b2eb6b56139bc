"""How much of a dictionary two vocabularies cover."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.notes import EXAMPLES, excerpt
from bli_core.inputs.spelling import Match
from bli_core.inputs.vectors import Vectors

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
    """Look up every pair, each word by its exact form first."""
    pairs = dictionary.pairs
    sources = _look_up((word for word, _ in pairs), source)
    targets = _look_up((word for _, word in pairs), target)
    found = [
        (first.row, second.row)
        for left, right in pairs
        if (first := sources[left]) and (second := targets[right])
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
    notes += _respelled("Source", sources, source) + _respelled("Target", targets, target)
    if repeats := len(found) - len(distinct):
        notes.append(f"Pairs that match the same two vectors as an earlier pair: {repeats:,}.")
    return Coverage(
        rows=np.array(distinct, dtype=np.int64).reshape(-1, 2),
        total_pairs=len(pairs),
        missing_source=_missing(sources),
        missing_target=_missing(targets),
        looks_swapped=looks_swapped,
        notes=tuple(notes),
    )


def covered_rows(
    dictionary: Dictionary, source: Vectors, target: Vectors
) -> tuple[Indices, list[str]]:
    found = coverage(dictionary, source, target)
    if found.looks_swapped:
        raise InputError(found.notes[0])
    if not found.covered_pairs:
        missing = ", ".join(found.missing_source[:3] + found.missing_target[:3])
        raise InputError(
            f"None of the {len(dictionary):,} pairs of {dictionary.name} has both words among the "
            f"{len(source):,} of {source.name} and the {len(target):,} of {target.name}. "
            f"Missing, for example: {missing}."
        )
    notes = [f"{dictionary.name}: {note}" for note in (*dictionary.notes, *found.notes)]
    if found.covered_pairs < len(dictionary):
        notes.append(
            f"{dictionary.name}: {found.covered_pairs:,} of {len(dictionary):,} pairs have vectors."
        )
    return found.rows, notes


def _look_up(words: Iterable[str], vectors: Vectors) -> dict[str, Match | None]:
    return {word: vectors.index.match(word) for word in dict.fromkeys(words)}


def _missing(matches: dict[str, Match | None]) -> tuple[str, ...]:
    return tuple(islice((word for word, match in matches.items() if not match), MISSING_EXAMPLES))


def _respelled(side: str, matches: dict[str, Match | None], vectors: Vectors) -> list[str]:
    changes = defaultdict(list)
    for word, match in matches.items():
        if match and match.how:
            changes[match.how].append((word, vectors.words[match.row]))
    notes = []
    for how, words in changes.items():
        examples = "; ".join(f"{excerpt(old)} as {excerpt(new)}" for old, new in words[:EXAMPLES])
        notes.append(f"{side} words matched {how}: {len(words):,} ({examples}).")
    return notes
