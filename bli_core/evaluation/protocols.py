"""The two ways in which the papers turn vectors and dictionaries into a task."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, TypeAlias

import numpy as np

from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.evaluation.task import Protocol, Recipe, Task
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary, one_to_one
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors

MOST_SPLIT_TEST_WORDS = 1500
SeedCount: TypeAlias = int | Literal["all"] | None


@dataclass(frozen=True, eq=False)
class TaskData:
    """Two languages and their dictionaries, from which tasks of any size can be made."""

    source: Vectors
    target: Vectors
    dictionary: Dictionary
    test: Dictionary | None = None

    def task(
        self, seeds: SeedCount, protocol: Protocol | None = None, vocabulary: int | None = None
    ) -> Task:
        """The arguments are those of `load_task`."""
        shared = (self.source, self.target, self.dictionary, seed_count(seeds), vocabulary)
        if chosen_protocol(protocol, has_test=self.test is not None) == "closed":
            return closed_task(*shared)
        return open_task(*shared, self.test)


def chosen_protocol(protocol: Protocol | None, *, has_test: bool) -> Protocol:
    if protocol not in (None, "closed", "open"):
        raise InputError(f"The protocol must be closed or open, not {protocol}.")
    if protocol == "closed" and has_test:
        raise InputError(
            "The closed protocol tests on the dictionary's own pairs. "
            "Leave out the test dictionary, or choose the open protocol."
        )
    return protocol or ("open" if has_test else "closed")


def seed_count(seeds: object) -> int | None:
    """A number of seeds, or None for every pair."""
    if isinstance(seeds, Integral):
        return int(seeds)
    if seeds is None or (isinstance(seeds, str) and seeds == "all"):
        return None
    raise InputError(
        f'seeds must be a whole number or "all", not {seeds!r:.80}. Pairs go in `dictionary`.'
    )


def closed_task(
    source: Vectors,
    target: Vectors,
    dictionary: Dictionary,
    seeds: int | None,
    vocabulary: int | None = None,
) -> Task:
    """The GOAT paper's protocol: only the words of one-to-one dictionary pairs take part.

    Of the first `vocabulary` such pairs, the first `seeds` are given and the rest are the test.
    """
    check_counts(seeds, vocabulary)
    listed, notes = covered_rows(dictionary, source, target)
    pairs = one_to_one_rows(dictionary, source, target)
    if vocabulary is not None and vocabulary > len(pairs):
        notes.append(f"Using all {len(pairs):,} one-to-one pairs; {vocabulary:,} were asked for.")
    pairs = pairs[:vocabulary]
    count = len(pairs) if seeds is None else seeds
    if count >= len(pairs):
        raise InputError(
            f"{count:,} seeds leave nothing to test: the vocabulary holds {len(pairs):,} "
            "one-to-one pairs. Use fewer seeds or more words."
        )
    rows, columns = np.sort(pairs[:, 0]), np.sort(pairs[:, 1])

    def renumbered(some: Indices) -> Indices:
        some = some[np.isin(some[:, 0], rows) & np.isin(some[:, 1], columns)]
        return np.column_stack([rows.searchsorted(some[:, 0]), columns.searchsorted(some[:, 1])])

    return Task(
        source.take(rows),
        target.take(columns),
        seeds=renumbered(pairs[:count]),
        gold=renumbered(pairs[count:]),
        listed=renumbered(listed),
        recipe=Recipe("closed", dictionary.name, None, seeds, vocabulary, dictionary.reading),
        notes=tuple(notes),
    )


def open_task(
    source: Vectors,
    target: Vectors,
    dictionary: Dictionary,
    seeds: int | None,
    vocabulary: int | None = None,
    test: Dictionary | None = None,
) -> Task:
    """The retrieval paper's protocol: any of the first `vocabulary` words can be the answer.

    The seeds are the first `seeds` one-to-one pairs, or every pair. Any listed translation of a
    test word is right. Without `test`, some source words of the dictionary are held out.
    """
    check_counts(seeds, vocabulary)
    source, target = source.most_frequent(vocabulary), target.most_frequent(vocabulary)
    listed, notes = covered_rows(dictionary, source, target)
    if vocabulary is not None and vocabulary > min(len(source), len(target)):
        notes.append(f"The vectors hold only {len(source):,} and {len(target):,} words.")
    uncovered, reading = 0, dictionary.reading
    if test is None:
        held_out = _held_out_words(listed)
        gold = listed[np.isin(listed[:, 0], held_out)]
    else:
        held_out = np.empty(0, np.int64)
        gold, test_notes = covered_rows(test, source, target)
        notes += test_notes
        reading += tuple((f"test_{keyword}", value) for keyword, value in test.reading)
        asked = {_identity(word, source) for word, _ in test.pairs}
        uncovered = len(asked) - len(np.unique(gold[:, 0]))

    training = listed if seeds is None else one_to_one_rows(dictionary, source, target)
    training = training[~np.isin(training[:, 0], held_out)]
    if seeds is not None and seeds > len(training):
        raise InputError(
            f"{seeds:,} seeds were asked for, but the vocabulary holds {len(training):,} "
            "one-to-one training pairs."
        )
    training = training[:seeds]
    seen = np.isin(gold[:, 0], training[:, 0])
    if seen.all():
        raise InputError(
            f"Nothing is left to test: of {len(np.unique(gold[:, 0])):,} test words with vectors, "
            f"none is outside the {len(training):,} seeds. Give other test words, or more pairs."
        )
    if seen.any():
        notes.append(f"Test words left out because they are seeds: {len(set(gold[seen, 0])):,}.")
    return Task(
        source,
        target,
        seeds=training,
        gold=gold[~seen],
        listed=np.unique(np.concatenate([listed, gold]), axis=0),
        recipe=Recipe(
            "open", dictionary.name, test.name if test else None, seeds, vocabulary, reading
        ),
        uncovered=uncovered,
        notes=tuple(notes),
    )


def check_counts(seeds: int | None, vocabulary: int | None) -> None:
    if seeds is not None and seeds < 0:
        raise InputError(f"The number of seeds cannot be negative, and {seeds} is.")
    if vocabulary is not None and vocabulary < 2:
        raise InputError(f"The vocabulary must hold at least 2 words, not {vocabulary}.")


def one_to_one_rows(dictionary: Dictionary, source: Vectors, target: Vectors) -> Indices:
    """As in the paper, the filter comes first and the words without vectors are dropped after."""
    pairs = [
        (_identity(left, source), _identity(right, target)) for left, right in dictionary.pairs
    ]
    kept = [pairs[position] for position in one_to_one(pairs)]
    rows = [pair for pair in kept if all(isinstance(side, int) for side in pair)]
    return np.array(rows, np.int64).reshape(-1, 2)


def _identity(word: str, vectors: Vectors) -> int | str:
    """Equal for two spellings of one word, such as `The` and `the`: its row, if it has one."""
    row = vectors.find(word)
    return caseless(word) if row is None else row


def _held_out_words(pairs: Indices) -> Indices:
    """A quarter of the source words, spread over the later half, where no early seed lies."""
    words: Indices = np.array(list(dict.fromkeys(pairs[:, 0].tolist())))
    count = min(MOST_SPLIT_TEST_WORDS, max(len(words) // 4, 1))
    places: Indices = np.linspace(len(words) // 2, len(words) - 1, count).astype(int)
    return words[places]
