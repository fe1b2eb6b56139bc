"""Comparing methods word by word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Run

LEVEL = 0.05


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p of so uneven a split of the words that just one side gets right."""
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment for making all these tests at once."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    adjusted: Floats = np.minimum(stepped, 1)[order.argsort()]
    return adjusted


@dataclass(frozen=True, eq=False)
class Agreement:
    """`right` is (runs, test words), and the rest are (runs, runs).

    `wins[i, j]` counts the words that run i gets right and run j gets wrong.
    """

    right: Mask
    wins: Indices
    p_values: Floats
    adjusted: Floats

    @classmethod
    def of(cls, runs: Sequence[Run]) -> "Agreement":
        right = np.array([run.hits[:, 0] for run in runs])
        wins = (right[:, None] & ~right[None]).sum(axis=2)
        p_values = np.vectorize(mcnemar)(wins, wins.T)
        upper = np.triu_indices(len(runs), 1)
        adjusted = np.ones_like(p_values)
        adjusted[upper] = adjusted.T[upper] = holm(p_values[upper])
        return cls(right, wins, p_values, adjusted)

    @property
    def better(self) -> Mask:
        """Whether run i is significantly more accurate than run j."""
        return (self.adjusted < LEVEL) & (self.wins > self.wins.T)

    def split(self, first: int, second: int) -> tuple[Mask, Mask, Mask, Mask]:
        """The words that only the first gets right, only the second, both and neither."""
        one, other = self.right[first], self.right[second]
        return one & ~other, other & ~one, one & other, ~one & ~other
