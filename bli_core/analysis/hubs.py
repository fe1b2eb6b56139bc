"""Targets that are the nearest to many words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task
from bli_core.progress import Progress, silent
from bli_core.retrieval.settings import SIMILARITIES


@dataclass(frozen=True, eq=False)
class Attraction:
    """One target for each test word and whether it is right; and each target's count of words."""

    targets: Indices
    right: Mask
    counts: Indices

    @classmethod
    def of(cls, task: Task, targets: Indices) -> "Attraction":
        counts = np.bincount(targets, minlength=len(task.target))
        return cls(targets, task.is_gold(task.test_rows, targets), counts)

    def hubs(self, most: int, passed_over: Mask) -> tuple[Indices, Indices]:
        return largest_hubs(self.counts, most, passed_over)


def largest_hubs(counts: Indices, most: int, passed_over: Mask) -> tuple[Indices, Indices]:
    """The targets that most words choose, and those as large that were `passed_over`.

    Of equals, the more frequent comes first.
    """
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    # Where every target is to be passed over, there is no better one to show.
    passed = passed_over[order] & ~passed_over[order].all()
    end = np.flatnonzero(~passed)[:most][-1] + 1
    return order[:end][~passed[:end]], order[:end][passed[:end]]


def attractions(run: Run, progress: Progress = silent) -> dict[str, Attraction]:
    """By similarity, so that one can see what CSLS does to the hubs of cosine."""
    task, found = run.task, {}
    for done, similarity in enumerate(SIMILARITIES):
        progress(done / len(SIMILARITIES), "Finding each word's nearest target")
        nearest = run.space.nearest(task.test_rows, 1, similarity)[0][:, 0]
        found[similarity] = Attraction.of(task, nearest)
    return found
