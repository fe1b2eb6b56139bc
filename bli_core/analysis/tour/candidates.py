"""One rotation and one set of test words, scored against longer and longer lists of candidates."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.tour.words import PAIRS, SEEDS, TourWords
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import among
from bli_core.kernels.assignment import assign
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import single_threaded_blas

TEST_WORDS = PAIRS - SEEDS
LIST_SIZES = (TEST_WORDS, 1000, 2000, 4000, 8000, 16_000)


@dataclass(frozen=True)
class ListScore:
    """P@1 by cosine. `strict` accepts a word's one-to-one partner, `lenient` any listed word.

    `lost` is a word that the shortest list got right and this one does not, with both answers.
    """

    strict: Score
    lenient: Score
    lost: tuple[str, str, str] | None


@dataclass(frozen=True)
class ListScores:
    """`matched` scores the best one-to-one assignment on the shortest list."""

    matched: Score
    by_size: dict[int, ListScore]


@single_threaded_blas()
def score_lists(tour: TourWords) -> ListScores:
    """The shortest list holds only the right answers. Other words join it by frequency."""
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
    return ListScores(Score.of(order[matched] == answers), by_size)
