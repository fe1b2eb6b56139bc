"""Scoring any number of retrievals on one alignment."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.report import RANKS
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import Task
from bli_core.methods.alignment import Alignment
from bli_core.retrieval.round_trips import WEIGHTS, RoundTrips
from bli_core.retrieval.settings import DEPTH, Reranking, Retrieval
from bli_core.retrieval.space import SharedSpace
from bli_core.sweeps.choices import Lookup
from bli_core.sweeps.rows import Row


class Reader:
    """An alignment's answers for a task's test words. Searches are shared between lookups."""

    def __init__(self, task: Task, alignment: Alignment) -> None:
        self.task, self.alignment = task, alignment
        self._spaces: dict[int, SharedSpace] = {}
        self._trips: dict[tuple[str, int | None], RoundTrips] = {}

    def scores(self, lookup: Lookup, reranking: Reranking | None) -> Row:
        """`reranking` is the lookup's own, or the one that tuning chose in its place."""
        rows, permutation = self.task.test_rows, self.alignment.permutation
        matched = lookup.retrieval is None and permutation is not None
        if permutation is not None and matched:
            candidates = permutation[rows][:, None]
        else:
            candidates = self._ranked(lookup, reranking)
        hits = self.task.is_gold(rows, candidates)
        low, high = Score.of(hits[:, 0]).interval
        found = {"p_at_1_low": low, "p_at_1_high": high} | {
            f"p_at_{k}": Score.of(hits[:, :k].sum(axis=1) > 0).percent
            for k in ((1,) if matched else RANKS)
        }
        chosen = reranking and {"lambda": reranking.weight, "n": reranking.n, "m": reranking.m}
        return {name: round(value, 3) for name, value in found.items()} | (chosen or {})

    def best(self, lookup: Lookup, usual: Reranking) -> Reranking:
        """What does best on this reader's test words, which must therefore be held-out pairs."""
        trips = self._round_trips(lookup)
        right = self.task.is_gold(trips.rows, trips.candidates)
        if lookup.tuned == "all":
            return trips.best_reranking(right, usual.rule)
        counts = trips.right_by_weight(right, usual.rule, usual.n, usual.m)
        return replace(usual, weight=WEIGHTS[counts.argmax()])

    def _ranked(self, lookup: Lookup, reranking: Reranking | None) -> Indices:
        if reranking is None:
            return self._space(lookup).nearest(self.task.test_rows, DEPTH, _similarity(lookup))[0]
        trips = self._round_trips(lookup)
        return np.take_along_axis(trips.candidates, trips.order(reranking), 1)

    def _round_trips(self, lookup: Lookup) -> RoundTrips:
        key = (_similarity(lookup), lookup.neighbours)
        if key not in self._trips:
            self._trips[key] = RoundTrips.of(self._space(lookup), self.task.test_rows, key[0])
        return self._trips[key]

    @cached_property
    def _usual_space(self) -> SharedSpace:
        return self.alignment.space(self.task.source, self.task.target)

    def _space(self, lookup: Lookup) -> SharedSpace:
        if (k := lookup.neighbours) is None:
            return self._usual_space
        if k not in self._spaces:
            self._spaces[k] = SharedSpace.of(self._usual_space.source, self._usual_space.target, k)
        return self._spaces[k]


def _similarity(lookup: Lookup) -> str:
    return (lookup.retrieval or Retrieval()).similarity
