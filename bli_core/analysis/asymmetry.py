"""Whether translations point back at their words, and what reranking by that changes."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.progress import Progress, silent
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.retrieval.settings import RERANKINGS, SIMILARITIES, Reranking
from bli_core.run import Run
from bli_core.scoring import Score
from bli_core.tuning import held_out_run


@dataclass(frozen=True, eq=False)
class Survey:
    """The round trips of a run's test words, and which candidates are right."""

    trips: RoundTrips
    right: Mask

    @property
    def back_ranks(self) -> Indices:
        """Each word's rank among the sources of its nearest target."""
        return self.trips.back_ranks[:, 0]

    @property
    def mutual(self) -> Mask:
        mutual: Mask = self.back_ranks == 1
        return mutual

    def accuracy(self, words: Mask | slice = slice(None)) -> Score:
        """P@1 of the nearest target, before any reranking."""
        return Score.of(self.right[words, 0])

    def weight_curves(self, n: int, m: int) -> dict[str, Floats]:
        """Each rule's P@1 in percent at each of `WEIGHTS`."""
        return {
            rule: 100 * self.trips.right_by_weight(self.right, rule, n, m) / len(self.right)
            for rule in RERANKINGS
        }

    def effect(self, reranking: Reranking) -> "Effect":
        firsts = np.arange(len(self.right)), self.trips.order(reranking)[:, 0]
        return Effect(self.trips.candidates[firsts], self.right[:, 0], self.right[firsts])


@dataclass(frozen=True, eq=False)
class Effect:
    """Each test word's answer after a reranking, and whether it was right before and after."""

    answers: Indices
    before: Mask
    after: Mask

    @property
    def fixed(self) -> Mask:
        return self.after & ~self.before

    @property
    def broken(self) -> Mask:
        return self.before & ~self.after


def survey(run: Run, similarity: str, progress: Progress = silent) -> Survey:
    progress(0.0, "Searching in both directions")
    trips = RoundTrips.of(run.space, run.task.test_rows, similarity)
    return Survey(trips, run.task.is_gold(trips.rows, trips.candidates))


def trips_of_word(run: Run, row: int, similarity: str, progress: Progress = silent) -> RoundTrips:
    progress(0.0, "Searching in both directions")
    return RoundTrips.of(run.space, np.array([row]), similarity)


@dataclass(frozen=True, eq=False)
class WordTrip:
    """One word's best n targets, nearest first, with the best m sources of each.

    `forward` and `backward` are the two weighted parts of the score. `new_ranks` count from 1.
    """

    row: int
    targets: Indices
    similarities: Floats
    sources: Indices
    back_ranks: Indices
    forward: Floats
    backward: Floats
    new_ranks: Indices

    @classmethod
    def of(cls, trips: RoundTrips, row: int, reranking: Reranking) -> "WordTrip":
        own, n, weight = trips.only(row), reranking.n, reranking.weight
        forward, backward = own.sides(reranking.rule, reranking.m)
        return cls(
            row,
            own.candidates[0, :n],
            own.similarities[0, :n],
            own.sources[0, :n, : reranking.m],
            own.back_ranks[0, :n],
            (1 - weight) * forward[0, :n],
            weight * backward[0, :n],
            own.order(reranking)[0, :n].argsort() + 1,
        )

    @property
    def returns(self) -> Mask:
        """Which targets have the word among their best m sources."""
        returns: Mask = self.back_ranks <= self.sources.shape[1]
        return returns

    @property
    def scores(self) -> Floats:
        return self.forward + self.backward

    @property
    def answer(self) -> int:
        return int(self.targets[self.new_ranks.argmin()])


@dataclass(frozen=True, eq=False)
class Tuning:
    """The survey of the held-out seed words, and the setting of each rule that does best on it."""

    held_out: Survey
    best: dict[str, Reranking]


def tune(run: Run, progress: Progress = silent) -> dict[str, Tuning]:
    """Every rule under each similarity, since fitting the method again is the slow part."""
    refitted = held_out_run(run.task, run.settings, lambda done, text: progress(0.8 * done, text))
    progress(0.8, "Trying every setting")
    tunings = {}
    for similarity in SIMILARITIES:
        held_out = survey(refitted, similarity)
        best = {rule: held_out.trips.best_reranking(held_out.right, rule) for rule in RERANKINGS}
        tunings[similarity] = Tuning(held_out, best)
    return tunings
