"""Choosing λ, n and m on pairs held out of the seeds. The test words take no part."""

from dataclasses import replace

import numpy as np

from bli_core.errors import InputError
from bli_core.evaluation.run import Run, Settings, align, run_method
from bli_core.evaluation.scoring import Scorer
from bli_core.evaluation.task import Task
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary
from bli_core.progress import Progress, silent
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


def held_out_scorer(
    fitted: Scorer, settings: Settings, training: Dictionary, progress: Progress = silent
) -> Scorer:
    """A scorer whose test words are `training` words that its alignment has not seen."""
    task = fitted.task
    if len(task.seeds) or task.closed:
        task = held_out_task(task)
        return Scorer.of(task, align(task, settings, progress))
    # Without seeds the whole training dictionary is unseen, so no second fit is needed.
    pairs = covered_rows(training, task.source, task.target)[0]
    pairs = pairs[~np.isin(pairs[:, 0], task.test_rows)]
    return replace(fitted, task=held_out_task(replace(task, seeds=pairs)))


def best_retrieval(held_out: Run, rule: str, similarity: str = "csls") -> Retrieval:
    """The reranking on the paper's grid that does best on the test words of a `held_out_run`."""
    untuned = replace(Retrieval.named(rule), similarity=similarity)
    return Scorer(held_out.task, held_out.space).tuned(untuned)
