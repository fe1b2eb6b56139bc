"""First choices in both directions, as the CSLS penalty is given more and more weight."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bli_core.analysis.tour.words import SEEDS, TourWords
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import among
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import single_threaded_blas
from bli_core.kernels.topk import top_k
from bli_core.retrieval.pairs import mutual_pairs
from bli_core.retrieval.space import SharedSpace

WORDS = 3000


@lru_cache(4)
@single_threaded_blas()
def frequent_space(tour: TourWords) -> SharedSpace:
    """The most frequent words of both languages, aligned by Procrustes."""
    rotated = tour.source.matrix[:WORDS] @ tour.rotation()
    return SharedSpace.of(rotated, tour.target.matrix[:WORDS])


@dataclass(frozen=True, eq=False)
class Choices:
    """Each source's best target, and each target's best source.

    `tested` marks the sources that are no seeds and have a listed translation among the targets.
    """

    forward: Indices
    backward: Indices
    tested: Mask
    right: Mask

    @property
    def times_chosen(self) -> Indices:
        return np.bincount(self.forward, minlength=len(self.backward))

    def accuracy(self, *, returning: bool | None = None) -> Score:
        """P@1 of all tested words, or of those whose best target does or does not choose back."""
        mutual = mutual_pairs(self.forward, self.backward)
        returns = np.isin(np.arange(len(self.forward)), mutual[:, 0])
        return Score.of(self.right[self.tested & (returning is None or returns == returning)])


def first_choices(tour: TourWords, weight: float) -> Choices:
    """By cosine less `weight` times half the candidate's penalty: at 1, that ranks as CSLS."""
    space = frequent_space(tour)

    def best(side: SharedSpace) -> Indices:
        offsets = weight / 2 * side.target_penalty[:]
        return top_k(Scores.product(side.source, side.target), 1, offsets)[0][:, 0]

    rows, forward = np.arange(len(space.source)), best(space)
    answerable = tour.listed[tour.listed[:, 1] < len(space.target), 0]
    tested = np.isin(rows, answerable) & ~np.isin(rows, tour.pairs[:SEEDS, 0])
    return Choices(forward, best(space.reversed()), tested, among(tour.listed, rows, forward))
