"""Experiments with orthogonal Procrustes: on more seeds, more penalty and more candidates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bli_core.analysis.tour.words import PAIRS, SEEDS, TourWords
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import among
from bli_core.kernels.assignment import assign
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.retrieval.pairs import mutual_pairs
from bli_core.retrieval.space import SharedSpace

SEED_COUNTS = (5, 10, 25, 50, 100, 200, 300, 500, SEEDS)
FREQUENT_WORDS = 3000
TEST_WORDS = PAIRS - SEEDS
LIST_SIZES = (TEST_WORDS, 1000, 2000, 4000, 8000, 16_000)


@dataclass(frozen=True)
class SeedFit:
    """P@1 by CSLS among the tour's pairs. `spanned` is the mean percentage of a test word's
    squared length that lies in the directions which the seeds fix."""

    seeds: int
    on_seeds: Score
    on_test: Score
    spanned: float


def seed_fits(tour: TourWords) -> dict[int, SeedFit]:
    """The test words are the same for each of `SEED_COUNTS`."""
    source, target = tour.vectors()
    everyone = np.arange(len(source))
    # The first k columns of this basis span the first k seeds.
    basis = np.linalg.qr(source[: source.shape[1]].T)[0]
    shares = np.square(source[SEEDS:] @ basis).mean(axis=0)
    fits = {}
    for count in SEED_COUNTS:
        space = SharedSpace.of(source @ tour.rotation(count), target)
        right = space.nearest(everyone, 1)[0][:, 0] == everyone
        spanned = 100 * float(shares[:count].sum())
        fits[count] = SeedFit(count, Score.of(right[:count]), Score.of(right[SEEDS:]), spanned)
    return fits


@lru_cache(4)
def frequent_space(tour: TourWords) -> SharedSpace:
    """The most frequent words of both languages, aligned by Procrustes."""
    rotated = tour.source.matrix[:FREQUENT_WORDS] @ tour.rotation()
    return SharedSpace.of(rotated, tour.target.matrix[:FREQUENT_WORDS])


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


@dataclass(frozen=True)
class ListScore:
    """P@1 by cosine. `strict` accepts a word's one-to-one translation, `lenient` any listed word.

    `lost` is a word that the shortest list got right and this one does not, with both answers.
    """

    strict: Score
    lenient: Score
    lost: tuple[str, str, str] | None


def score_lists(tour: TourWords) -> tuple[dict[int, ListScore], Score]:
    """Each size's score, and that of the best one-to-one assignment on the shortest list.

    That list holds only the right answers. Other words join it by frequency.
    """
    rows, answers = tour.pairs[SEEDS:].T
    source, target = tour.source, tour.target
    order = np.concatenate([answers, np.setdiff1d(np.arange(len(target)), answers)])
    cosines = source.matrix[rows] @ tour.rotation() @ target.matrix[order].T
    chosen = {size: order[cosines[:, :size].argmax(axis=1)] for size in LIST_SIZES}
    by_size = {}
    for size, found in chosen.items():
        listed = among(tour.listed, rows, found)
        decent = ~tour.coarse.source[rows] & ~tour.coarse.target[found]
        losses = (
            (source.words[rows[place]], target.words[answers[place]], target.words[found[place]])
            for place in np.flatnonzero((chosen[TEST_WORDS] == answers) & ~listed & decent)
        )
        by_size[size] = ListScore(Score.of(found == answers), Score.of(listed), next(losses, None))
    matched = assign(Scores.of(cosines[:, :TEST_WORDS])).columns
    return by_size, Score.of(order[matched] == answers)
