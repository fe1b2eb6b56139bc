"""Ranks, which mean one thing on every page: a target's place in the run's own list.

The run's answer has rank 1. After a matching's answer come the others by CSLS in its fitted space.
"""

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.kernels.scores import Scores
from bli_core.progress import Progress, silent

UNLISTED = 0


def ranks_of(targets: Indices, candidates: Indices) -> Indices:
    """The ranks of any `targets` among one word's `candidates`, or `UNLISTED`."""
    return _first_hits(targets[:, None] == candidates)


def listed_ranks(run: Run) -> Indices:
    """Each test word's best gold's rank among the candidates that the run kept, or `UNLISTED`."""
    return _first_hits(run.hits)


def _first_hits(hits: Mask) -> Indices:
    return np.where(hits.any(axis=1), hits.argmax(axis=1) + 1, UNLISTED)


def gold_ranks(run: Run, progress: Progress = silent) -> Indices:
    """Exact ranks: the run's own candidates come first, then all other targets by similarity."""
    ranks = listed_ranks(run)
    places = np.flatnonzero(ranks == UNLISTED)
    if not len(places):
        return ranks
    progress(0.0, "Ranking every target")
    task, space, rows = run.task, run.space, run.task.test_rows[places]
    candidates = run.result.candidates[places]
    gold = task.gold[np.isin(task.gold[:, 0], rows)]
    gold_places = rows.searchsorted(gold[:, 0])
    # Half of CSLS, less a term that is the same for all of a word's targets.
    penalty = space.target_penalty[:] / 2 if run.retrieval.similarity == "csls" else 0

    def count_ahead(some: slice, cosines: Floats) -> Indices:
        scores = cosines - penalty
        inside = (some.start <= gold_places) & (gold_places < some.stop)
        words, columns = gold_places[inside] - some.start, gold[inside, 1]
        best = np.full(len(scores), -np.inf, scores.dtype)
        np.maximum.at(best, words, scores[words, columns])
        np.put_along_axis(scores, candidates[some], -np.inf, axis=1)
        ahead: Indices = (scores > best[:, None]).sum(axis=1)
        return ahead

    ahead = np.concatenate(Scores.product(space.source[rows], space.target).map(count_ahead))
    ranks[places] = candidates.shape[1] + ahead + 1
    return ranks
