"""Test words in bands of equal size, from the most frequent to the rarest."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import Task

MOST_BANDS = 8
FEWEST_WORDS = 25


@dataclass(frozen=True, eq=False)
class Bands:
    """Each test word's band, and each band's first and last rank in the source vocabulary."""

    members: Indices
    limits: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, task: Task) -> "Bands":
        ranks = task.test_rows + 1
        count = min(max(len(ranks) // FEWEST_WORDS, 1), MOST_BANDS)
        members = np.arange(len(ranks)) * count // len(ranks)
        parts = (ranks[members == band] for band in range(count))
        return cls(members, tuple((int(part[0]), int(part[-1])) for part in parts))

    @property
    def labels(self) -> list[str]:
        return [f"{first:,}–{last:,}" for first, last in self.limits]

    def scores(self, right: Mask) -> list[Score]:
        return [Score.of(right[self.members == band]) for band in range(len(self.limits))]
