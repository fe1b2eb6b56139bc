"""First choices in both directions, as a penalty on crowded words grows from cosine to CSLS."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.tour.words import SEEDS, TourWords
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import among
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import single_threaded_blas
from bli_core.kernels.topk import top_k
from bli_core.retrieval.space import SharedSpace

WORDS = 3000


@single_threaded_blas()
def frequent_space(lexicon: TourWords) -> SharedSpace:
    """The most frequent words of both languages, aligned by Procrustes."""
    rotated = lexicon.source.matrix[:WORDS] @ lexicon.rotation()
    return SharedSpace.of(rotated, lexicon.target.matrix[:WORDS])


@dataclass(frozen=True, eq=False)
class Choices:
    """Each source's best target, and each target's best source.

    `judged` marks the sources that are no seeds and have a listed translation among the targets.
    """

    forward: Indices
    backward: Indices
    judged: Mask
    right: Mask

    @property
    def times_chosen(self) -> Indices:
        return np.bincount(self.forward, minlength=len(self.backward))

    def accuracy(self, *, returning: bool | None = None) -> Score:
        """P@1 of all judged words, or of those whose best target does or does not choose back."""
        returns = self.backward[self.forward] == np.arange(len(self.forward))
        return Score.of(self.right[self.judged & (returning is None or returns == returning)])


def first_choices(lexicon: TourWords, space: SharedSpace, penalty: float) -> Choices:
    """By cosine less `penalty` times half the candidate's crowding: at 1, that ranks as CSLS."""

    def best(side: SharedSpace) -> Indices:
        offsets = penalty / 2 * side.target_penalty[:]
        return top_k(Scores.product(side.source, side.target), 1, offsets)[0][:, 0]

    rows, forward = np.arange(len(space.source)), best(space)
    answerable = lexicon.listed[lexicon.listed[:, 1] < len(space.target), 0]
    judged = np.isin(rows, answerable) & ~np.isin(rows, lexicon.pairs[:SEEDS, 0])
    return Choices(forward, best(space.reversed()), judged, among(lexicon.listed, rows, forward))
