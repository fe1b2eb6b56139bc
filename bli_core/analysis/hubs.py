"""Targets that are the nearest to many words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task
from bli_core.progress import Progress, silent
from bli_core.retrieval.settings import SIMILARITIES


@dataclass(frozen=True, eq=False)
class Hubness:
    """One target for each test word and whether it is right, and how many words choose each."""

    targets: Indices
    right: Mask
    counts: Indices

    @classmethod
    def of(cls, task: Task, targets: Indices) -> "Hubness":
        counts = np.bincount(targets, minlength=len(task.target))
        return cls(targets, task.is_gold(task.test_rows, targets), counts)


def largest_hubs(counts: Indices, most: int, hidden: Mask) -> tuple[Indices, Indices]:
    """The `most` largest hubs that are not `hidden`, and the hidden ones that are as large.

    Of equals, the more frequent comes first.
    """
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    # Where every target is to be hidden, there is no better one to show.
    passed = hidden[order] & ~hidden[order].all()
    end = np.flatnonzero(~passed)[:most][-1] + 1
    return order[:end][~passed[:end]], order[:end][passed[:end]]


def hubness(run: Run, progress: Progress = silent) -> dict[str, Hubness]:
    """By similarity, so that one can see what CSLS does to the hubs of cosine."""
    task, found = run.task, {}
    for done, similarity in enumerate(SIMILARITIES):
        progress(done / len(SIMILARITIES), "Finding each word's nearest target")
        nearest = run.space.nearest(task.test_rows, 1, similarity)[0][:, 0]
        found[similarity] = Hubness.of(task, nearest)
    return found
