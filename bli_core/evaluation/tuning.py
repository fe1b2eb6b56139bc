"""Choosing λ, n and m on pairs held out of the seeds. The test words take no part."""

from dataclasses import replace

import numpy as np

from bli_core.errors import InputError
from bli_core.evaluation.run import Run, Settings, run_method
from bli_core.evaluation.task import Task
from bli_core.progress import Progress, silent
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.retrieval.settings import Retrieval

HELD_OUT_EVERY = 5


def held_out_task(task: Task) -> Task:
    """The task with every fifth seed word as its test, and without its real test pairs."""
    words = np.unique(task.seeds[:, 0])
    if len(words) < HELD_OUT_EVERY:
        raise InputError(
            f"Tuning holds out every fifth seed word, so it needs 5 or more, not {len(words)}."
        )
    held = np.isin(task.seeds[:, 0], words[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY])
    return replace(
        task, seeds=task.seeds[~held], gold=task.seeds[held], listed=task.seeds, uncovered=0
    )


def held_out_run(task: Task, settings: Settings, progress: Progress = silent) -> Run:
    """The method fitted again without the held-out seeds, and scored on them."""
    return run_method(held_out_task(task), replace(settings, retrieval=Retrieval()), progress)


def best_retrieval(held_out: Run, rule: str, similarity: str = "csls") -> Retrieval:
    """The reranking on the paper's grid that does best on the test words of a `held_out_run`."""
    trips = RoundTrips.of(held_out.space, held_out.task.test_rows, similarity)
    right = held_out.task.is_gold(trips.rows, trips.candidates)
    return Retrieval(similarity, trips.best_reranking(right, rule))
