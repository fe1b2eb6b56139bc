"""Whether translations point back at their words, and what reranking by that changes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bli_core.analysis.gold_ranks import UNLISTED, ranks_of
from bli_core.analysis.word_answer import word_candidates
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Run, run_method
from bli_core.evaluation.tuning import held_out_task
from bli_core.progress import Progress, part, silent
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.retrieval.settings import RERANKINGS, SIMILARITIES, Reranking, Retrieval


@dataclass(frozen=True, eq=False)
class Survey:
    """The round trips of some words under one similarity.

    `trips` go through each word's nearest targets, and `right` says which of those are gold.
    `candidates` are the run's own, by rank, and `answers` the trips through the first of them.
    `as_run` is false if the run ranks by the other similarity, so that its answers may differ.
    """

    trips: RoundTrips
    right: Mask
    candidates: Indices
    answers: RoundTrips
    as_run: bool

    @property
    def firsts(self) -> RoundTrips:
        """Trips that start with the run's answer, or else with the nearest target."""
        return self.answers if self.as_run else self.trips

    @property
    def back_ranks(self) -> Indices:
        """Each word's rank among the sources of its first target."""
        return self.firsts.back_ranks[:, 0]

    @property
    def mutual(self) -> Mask:
        mutual: Mask = self.back_ranks == 1
        return mutual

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
    """Each word's first target after a reranking, and whether its first was and is right."""

    targets: Indices
    before: Mask
    after: Mask

    @property
    def fixed(self) -> Mask:
        return self.after & ~self.before

    @property
    def broken(self) -> Mask:
        return self.before & ~self.after


def survey(run: Run, similarity: str, progress: Progress = silent) -> Survey:
    """The round trips of all the test words."""
    return _survey(run, run.task.test_rows, run.result.candidates, similarity, progress)


def survey_word(run: Run, row: int, similarity: str, progress: Progress = silent) -> Survey:
    candidates = word_candidates(run, row, progress)[0]
    return _survey(run, np.array([row]), candidates[None], similarity, progress)


def _survey(
    run: Run, rows: Indices, candidates: Indices, similarity: str, progress: Progress
) -> Survey:
    progress(0.0, "Searching in both directions")
    trips = RoundTrips.of(run.space, rows, similarity)
    scores = run.space.similarities(rows, candidates[:, 0], similarity)
    answers = RoundTrips.through(run.space, rows, candidates[:, :1], scores[:, None], similarity)
    as_run = run.result.matched or similarity == run.retrieval.similarity
    return Survey(trips, run.task.is_gold(rows, trips.candidates), candidates, answers, as_run)


@dataclass(frozen=True, eq=False)
class WordTrip:
    """One word's answer and its n nearest targets, by rank, with the best m sources of each.

    `places` are by similarity, and `new_places` after the reranking, whose score has the weighted
    parts `forward` and `backward`. All four are 0 for an answer that is not among those n.
    """

    row: int
    targets: Indices
    similarities: Floats
    sources: Indices
    back_ranks: Indices
    forward: Floats
    backward: Floats
    places: Indices
    new_places: Indices
    ranks: Indices

    @classmethod
    def of(cls, found: Survey, row: int, reranking: Reranking) -> "WordTrip":
        near, answer = found.trips.only(row), found.answers.only(row)
        n, m, weight = reranking.n, reranking.m, reranking.weight
        forward, backward = near.sides(reranking.rule, m)
        targets = np.append(near.candidates[0, :n], answer.candidates)
        ranks = ranks_of(targets, found.candidates[found.trips.rows == row][0])
        # The answer was added last, and is dropped again if it is among the nearest.
        kept = ranks[: -1 if targets[-1] in targets[:-1] else None]
        order = np.lexsort((kept, kept == UNLISTED))

        def by_rank(of_nearest: Any, of_answer: Any = ((0,),)) -> Any:
            return np.concatenate([of_nearest[0, :n], of_answer[0]])[order]

        return cls(
            row,
            targets[order],
            by_rank(near.similarities, answer.similarities),
            by_rank(near.sources, answer.sources)[:, :m],
            by_rank(near.back_ranks, answer.back_ranks),
            by_rank((1 - weight) * forward),
            by_rank(weight * backward),
            by_rank(np.indices(near.candidates.shape)[1] + 1),
            by_rank(near.order(reranking).argsort() + 1),
            ranks[order],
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
        return int(self.targets[0])

    @property
    def nearest(self) -> int:
        return int(self.targets[self.places == 1][0])

    @property
    def reranked(self) -> int:
        """The target that the reranking puts first."""
        return int(self.targets[self.new_places == 1][0])


@dataclass(frozen=True, eq=False)
class Tuning:
    """The survey of the held-out seed words, and the setting of each rule that does best on it."""

    held_out: Survey
    best: dict[str, Reranking]


def tune(run: Run, progress: Progress = silent) -> dict[str, Tuning]:
    """Every rule under each similarity, since fitting the method again is the slow part."""
    by_csls = replace(run.settings, retrieval=Retrieval())
    refitted = run_method(held_out_task(run.task), by_csls, part(progress, 0, 0.8))
    progress(0.8, "Trying every setting")
    tunings = {}
    for similarity in SIMILARITIES:
        held_out = survey(refitted, similarity)
        best = {rule: held_out.trips.best_reranking(held_out.right, rule) for rule in RERANKINGS}
        tunings[similarity] = Tuning(held_out, best)
    return tunings
