"""Targets that are the nearest to many words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.progress import Progress, silent
from bli_core.retrieval.settings import SIMILARITIES
from bli_core.run import Run


@dataclass(frozen=True, eq=False)
class Attraction:
    """Each test word's nearest target and whether it is right; and each target's count of words."""

    nearest: Indices
    right: Mask
    counts: Indices

    def hubs(self, most: int) -> Indices:
        """The targets that most words choose. Of equals, the more frequent comes first."""
        return np.argsort(-self.counts, kind="stable")[: min(most, np.count_nonzero(self.counts))]


def attractions(run: Run, progress: Progress = silent) -> dict[str, Attraction]:
    """By similarity, so that one can see what CSLS does to the hubs of cosine."""
    task, found = run.task, {}
    for done, similarity in enumerate(SIMILARITIES):
        progress(done / len(SIMILARITIES), "Finding each word's nearest target")
        nearest = run.space.nearest(task.test_rows, 1, similarity)[0][:, 0]
        counts = np.bincount(nearest, minlength=len(task.target))
        found[similarity] = Attraction(nearest, task.is_gold(task.test_rows, nearest), counts)
    return found
