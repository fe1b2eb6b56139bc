"""Sorting wrong answers into kinds. It reads a run's results only, so it needs no search."""

from enum import IntEnum

import numpy as np

from bli_core.analysis.spelling import are_variants
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import among

NEAR_RANK = 5
HUB_WORDS = 5


class Kind(IntEnum):
    """An answer is of the first kind whose rule it meets."""

    RIGHT = 0
    LISTED = 1
    VARIANT = 2
    TAKEN = 3
    NEAR = 4
    HUB = 5
    FAR = 6


def error_kinds(run: Run) -> Indices:
    """The `Kind` of each test word's answer."""
    task, result = run.task, run.result
    answers = result.candidates[:, 0]
    gold_is_closer = (run.hits & (result.scores > result.scores[:, :1])).any(axis=1)
    rules = {
        Kind.RIGHT: run.hits[:, 0],
        Kind.LISTED: among(task.listed, task.test_rows, answers),
        Kind.VARIANT: _variants(run),
        Kind.TAKEN: gold_is_closer & result.matched,
        Kind.NEAR: run.hits[:, :NEAR_RANK].any(axis=1),
        Kind.HUB: times_given(run) >= HUB_WORDS,
    }
    return np.select(list(rules.values()), list(rules), Kind.FAR)


def times_given(run: Run) -> Indices:
    """For each test word, the number of test words that got its answer."""
    answers = run.result.candidates[:, 0]
    counts: Indices = np.bincount(answers)[answers]
    return counts


def _variants(run: Run) -> Mask:
    task, words = run.task, run.task.target.words
    places = task.test_rows.searchsorted(task.gold[:, 0])
    variants = np.zeros(len(task.test_rows), bool)
    wrong = ~run.hits[places, 0]
    for place, gold in zip(places[wrong].tolist(), task.gold[wrong, 1].tolist(), strict=True):
        variants[place] |= are_variants(words[run.result.candidates[place, 0]], words[gold])
    return variants
