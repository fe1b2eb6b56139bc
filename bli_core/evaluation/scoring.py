"""The one scorer: translating a task's test words, and counting the right answers."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.task import Task
from bli_core.methods.alignment import Alignment
from bli_core.retrieval.round_trips import WEIGHTS, RoundTrips
from bli_core.retrieval.settings import DEPTH, Retrieval
from bli_core.retrieval.space import SharedSpace

RANKS = (1, 5, 10)
Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Score:
    right: int
    total: int

    @classmethod
    def of(cls, right: Mask) -> "Score":
        return cls(int(right.sum()), len(right))

    @classmethod
    def at(cls, k: int, hits: Mask) -> "Score":
        """P@k, from which of each word's ranked candidates are right."""
        return cls.of(hits[:, :k].sum(axis=1) > 0)

    @property
    def percent(self) -> float:
        """NaN where nothing was counted."""
        return 100 * self.right / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval in percent. It covers the choice of words, not of seeds."""
        right, total, z = self.right, self.total, Z_95
        centre = right + z**2 / 2
        spread = z * math.sqrt(right * (total - right) / max(total, 1) + z**2 / 4)
        low, high = (100 * (centre + sign * spread) / (total + z**2) for sign in (-1, 1))
        return max(low, 0.0), min(high, 100.0)


def retrieve(
    space: SharedSpace, rows: Indices, retrieval: Retrieval, trips: RoundTrips | None = None
) -> tuple[Indices, Floats]:
    """The best targets of each source row and their scores. Known `trips` spare the search."""
    if retrieval.reranking is None:
        return space.nearest(rows, DEPTH, retrieval.similarity)
    trips = trips or RoundTrips.of(space, rows, retrieval.similarity)
    order = trips.order(retrieval.reranking)
    scores = trips.scores(retrieval.reranking)
    return np.take_along_axis(trips.candidates, order, 1), np.take_along_axis(scores, order, 1)


@dataclass(frozen=True, eq=False)
class Scorer:
    """One alignment on a task's test words, by any number of retrievals, which share searches.

    A retrieval of None is the method's own: its permutation if it has one, and else CSLS.
    """

    task: Task
    space: SharedSpace
    permutation: Indices | None = None
    _trips: dict[str, RoundTrips] = field(default_factory=dict, init=False)
    _by_neighbours: dict[int, "Scorer"] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, task: Task, alignment: Alignment) -> "Scorer":
        return cls(task, alignment.space(task.source, task.target), alignment.permutation)

    def with_neighbours(self, k: int | None) -> "Scorer":
        """With CSLS penalties over k neighbours, in place of the usual number."""
        if k is not None and k not in self._by_neighbours:
            space = SharedSpace.of(self.space.source, self.space.target, k)
            self._by_neighbours[k] = replace(self, space=space)
        return self if k is None else self._by_neighbours[k]

    def matches(self, retrieval: Retrieval | None) -> Indices | None:
        """Each test word's one answer, where the permutation gives it."""
        if retrieval is None and self.permutation is not None:
            return self.permutation[self.task.test_rows]
        return None

    def candidates(self, retrieval: Retrieval | None) -> tuple[Indices, Floats]:
        """Each test word's best targets and their scores, best first. A match stands first."""
        rows, rule = self.task.test_rows, retrieval or Retrieval()
        trips = self._round_trips(rule.similarity) if rule.reranking else None
        targets, scores = retrieve(self.space, rows, rule, trips)
        if (firsts := self.matches(retrieval)) is not None:
            others = np.argsort(targets == firsts[:, None], axis=1, kind="stable")[:, :-1]
            targets = np.column_stack([firsts, np.take_along_axis(targets, others, 1)])
            first_scores = self.space.similarities(rows, firsts)
            scores = np.column_stack([first_scores, np.take_along_axis(scores, others, 1)])
        return targets.astype(np.int32), scores.astype(np.float32)

    def precisions(self, retrieval: Retrieval | None) -> dict[int, Score]:
        """P@k for each of `RANKS`. A permutation has only P@1, and needs no search."""
        if (matches := self.matches(retrieval)) is not None:
            return {1: Score.of(self.task.is_gold(self.task.test_rows, matches))}
        hits = self.task.is_gold(self.task.test_rows, self.candidates(retrieval)[0])
        return {k: Score.at(k, hits) for k in RANKS}

    def tuned(self, retrieval: Retrieval, weight_only: bool = False) -> Retrieval:
        """With the λ, n and m that do best on the test words, which must be held-out seeds."""
        if (given := retrieval.reranking) is None:
            return retrieval
        trips = self._round_trips(retrieval.similarity)
        right = self.task.is_gold(trips.rows, trips.candidates)
        if not weight_only:
            return replace(retrieval, reranking=trips.best_reranking(right, given.rule))
        counts = trips.right_by_weight(right, given.rule, given.n, given.m)
        return replace(retrieval, reranking=replace(given, weight=WEIGHTS[counts.argmax()]))

    def _round_trips(self, similarity: str) -> RoundTrips:
        if similarity not in self._trips:
            self._trips[similarity] = RoundTrips.of(self.space, self.task.test_rows, similarity)
        return self._trips[similarity]
