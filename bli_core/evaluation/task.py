"""An experiment's words, seeds and answers."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors
from bli_core.methods.problem import Problem

Protocol: TypeAlias = Literal["closed", "open"]


@dataclass(frozen=True)
class Recipe:
    """How a task was made, beside the names of its vectors. `seeds` is None for every pair.

    `reading` holds the keywords of `load_task` that said how to read the dictionaries. It is no
    part of a task's digest, which covers the pairs that they gave.
    """

    protocol: Protocol
    dictionary: str
    test: str | None
    seeds: int | None
    vocabulary: int | None
    reading: tuple[tuple[str, str], ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Task:
    """One experiment's words, seeds and answers. `load_task` makes it.

    Attributes
    ----------
    source, target : Vectors
        The words that take part. Each pair below is a row of `source` and a row of `target`.
    seeds, gold : int arrays of shape (k, 2) and (g, 2)
        The pairs that a method is given, and the answers that count as right.
    listed : int array of shape (l, 2)
        Every dictionary pair among these words. Those outside `gold` count as wrong.
    uncovered : int
        The number of test words that were left out for want of vectors.

    Examples
    --------
    >>> from bli_core import load_task
    >>> task = load_task("es", "pt", seeds=25, vocabulary=100)
    >>> task.source.matrix.shape, task.seeds.shape, task.gold.shape
    ((100, 300), (25, 2), (75, 2))
    """

    source: Vectors
    target: Vectors
    seeds: Indices
    gold: Indices
    listed: Indices
    recipe: Recipe
    uncovered: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return (
            f"Task({self.source.name!r} to {self.target.name!r}, {self.recipe.protocol}, "
            f"{len(self.seeds):,} seeds, {len(self.test_rows):,} test words, "
            f"{len(self.target):,} candidates)"
        )

    def __getstate__(self) -> dict[str, object]:
        """A copy, for the same reason as that of `Vectors`."""
        return vars(self).copy()

    @property
    def closed(self) -> bool:
        return self.recipe.protocol == "closed"

    @cached_property
    def test_rows(self) -> Indices:
        """The source rows that are scored, most frequent first."""
        return np.unique(self.gold[:, 0])

    def problem(self) -> Problem:
        """All that a method may see."""
        seeds = self.seeds[np.lexsort(self.seeds.T[::-1])]
        return Problem(self.source.matrix, self.target.matrix, seeds, self.closed)

    def is_gold(self, rows: Indices, candidates: Indices) -> Mask:
        return among(self.gold, rows, candidates)

    @cached_property
    def copied(self) -> Mask:
        """For each test word, whether its own spelling is a right answer."""
        same = [
            row
            for row, column in self.gold.tolist()
            if caseless(self.source.words[row]) == caseless(self.target.words[column])
        ]
        return np.isin(self.test_rows, same)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that could change a result or its description."""
        digest = hashlib.sha256(repr((self.recipe, self.uncovered)).encode())
        for vectors in (self.source, self.target):
            digest.update(f"{vectors.name}\n{vectors.digest}".encode())
        for pairs in (self.seeds, self.gold, self.listed):
            digest.update(str(len(pairs)).encode() + pairs.astype("<i8").tobytes())
        return digest.hexdigest()[:32]


def among(pairs: Indices, rows: Indices, candidates: Indices) -> Mask:
    """Whether each (row, candidate) is one of `pairs`. `candidates` is (n,) or (n, k)."""
    rows = rows if candidates.ndim == 1 else rows[:, None]
    keys = pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]
    return np.isin(rows.astype(np.int64) << 32 | candidates, keys)
