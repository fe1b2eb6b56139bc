"""Where seeds come from, and which of them look wrong."""

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.errors import InputError
from bli_core.evaluation.protocols import check_counts, one_to_one_rows
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.vectors import Vectors
from bli_core.methods.seeds import NO_PAIRS

MOST_SPELLINGS = 500
# Shorter words are mostly alike by accident, as English and German `die` are.
SHORTEST_SPELLING = 4
SPELLED_WORDS = 10_000
# Limits on the share of targets that outrank a seed's own, and so on how often chance passes.
AGREEING_SHARE, DOUBTFUL_SHARE, DOUBTFUL_SENSE_SHARE = 0.02, 0.1, 0.5
# Even of a dictionary that is full of rare senses, under half disagree with a sound alignment.
OVERRULING_SHARE = 0.7
FEWEST_DISSENTING = 3


def seed_rows(
    dictionary: Dictionary, source: Vectors, target: Vectors, count: int | None = None
) -> tuple[Indices, list[str]]:
    """Every pair that has vectors, or the first `count` one-to-one pairs, and what was skipped."""
    check_counts(count, None)
    rows = NO_PAIRS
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


def first_pairs(
    dictionary: Dictionary, source: Vectors, target: Vectors, count: int | None = None
) -> tuple[Pair, ...]:
    """Every pair as it is spelled, unless more than `count` have vectors.

    Then they are the first `count` one-to-one pairs, and those among them that have no vectors.
    """
    rows, _ = covered_rows(dictionary, source, target)
    if count is None or len(rows) <= count:
        return dictionary.pairs
    wanted = set(map(tuple, one_to_one_rows(dictionary, source, target)[:count].tolist()))
    pairs = []
    for left, right in dictionary.pairs:
        if not wanted:
            break
        found = (source.find(left), target.find(right))
        if None in found or found in wanted:
            pairs.append((left, right))
            wanted.discard(found)
    return tuple(pairs)


def word_pairs(rows: Indices, source: Vectors, target: Vectors) -> tuple[Pair, ...]:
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


def doubtful_seeds(seeds: Indices, outranked: Floats) -> Mask:
    """Seeds whose two words look unrelated, by `HeldOut.outranked`.

    Beside a known translation that fits, another may be a rarer sense, and has more leeway.
    """
    explained = np.isin(seeds[:, 0], seeds[outranked <= DOUBTFUL_SHARE, 0])
    doubtful: Mask = outranked > np.where(explained, DOUBTFUL_SENSE_SHARE, DOUBTFUL_SHARE)
    return doubtful


def dissenting_seeds(outranked: Floats) -> int:
    """How many seeds contradict the alignment, if they are enough to overrule it, or else 0."""
    dissenting = int((outranked > AGREEING_SHARE).sum())
    overruled = dissenting >= max(FEWEST_DISSENTING, OVERRULING_SHARE * len(outranked))
    return dissenting * overruled


def _is_ideographic(word: str) -> bool:
    return all("\u4e00" <= letter <= "\u9fff" for letter in word)
