"""The words that a method matches: every row, or else the seeds and the frequent words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.dictionary import one_to_one
from bli_core.methods.problem import OPEN_GRAPH_WORDS, Problem


@dataclass(frozen=True, eq=False)
class Nodes:
    """Equally many `rows` and `columns` of the problem, and their normalised vectors.

    The first `seeded` of each side are one-to-one seeds, in matching order.
    """

    rows: Indices
    columns: Indices
    source: Floats
    target: Floats
    seeded: int

    @classmethod
    def of(cls, problem: Problem, most_free: int | None = None) -> "Nodes":
        """The seeds and each side's most frequent other words, up to `most_free` if given."""
        seeds = problem.seeds[one_to_one(problem.seeds.tolist())]
        source, target = problem.normalised
        free = [
            np.setdiff1d(np.arange(len(side)), seeded)
            for side, seeded in zip((source, target), seeds.T, strict=True)
        ]
        if most_free is None:
            most_free = len(source) if problem.wants_permutation else OPEN_GRAPH_WORDS
        count = min(most_free, *map(len, free))
        rows, columns = (np.concatenate([seeds[:, side], free[side][:count]]) for side in (0, 1))
        return cls(rows, columns, source[rows], target[columns], len(seeds))

    def __len__(self) -> int:
        return len(self.rows)

    def reversed(self) -> "Nodes":
        return Nodes(self.columns, self.rows, self.target, self.source, self.seeded)

    def in_rows(self, pairs: Indices) -> Indices:
        """(k, 2) pairs of nodes as pairs of the problem's rows."""
        return np.column_stack([self.rows[pairs[:, 0]], self.columns[pairs[:, 1]]])
