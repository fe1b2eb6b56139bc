"""Choosing λ, n and m on pairs held out of the seeds. The test words take no part."""

from dataclasses import replace

import numpy as np

from bli_core.errors import InputError
from bli_core.evaluation.run import Settings, align
from bli_core.evaluation.scoring import Scorer
from bli_core.evaluation.task import Task
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary
from bli_core.progress import Progress, silent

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


def held_out_scorer(task: Task, settings: Settings, progress: Progress = silent) -> Scorer:
    """The method fitted again without the held-out seeds. Its `tuned` chooses on them."""
    held_out = held_out_task(task)
    return Scorer.of(held_out, align(held_out, settings, progress))


def unsupervised_scorer(fitted: Scorer, training: Dictionary) -> Scorer:
    """The same for a fit without seeds. It has seen no `training` pair, so needs no second fit."""
    task = fitted.task
    pairs = covered_rows(training, task.source, task.target)[0]
    pairs = pairs[~np.isin(pairs[:, 0], task.test_rows)]
    return replace(fitted, task=held_out_task(replace(task, seeds=pairs)))
