"""The tasks that a sweep makes of one pair's data."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.protocols import TaskData, one_to_one_rows
from bli_core.evaluation.task import Protocol, Task
from bli_core.inputs.vectors import Vectors


@dataclass(frozen=True)
class TaskSettings:
    """The seeds are the dictionary's first pairs, or with a random seed in `draw`, random ones."""

    protocol: Protocol
    vocabulary: int | None
    seeds: int | None
    draw: int | None = None


class TaskMaker:
    """Makes tasks. It remembers its latest steps, since a plan asks for similar tasks in turn."""

    def __init__(self) -> None:
        self.task = lru_cache(1)(self._task)
        self._with_first_seeds = lru_cache(1)(self._first_seeds)
        self._made = lru_cache(1)(TaskData.task)
        self._pool = lru_cache(1)(_seed_pool)

    def _task(self, data: TaskData, settings: TaskSettings) -> Task:
        task = self._with_first_seeds(data, replace(settings, draw=None))
        if settings.draw is None:
            return task
        # One shuffle serves every seed count, so a repeat's larger sets hold its smaller ones.
        shuffled = np.random.default_rng(settings.draw).permutation(self._pool(data, task))
        seeds, rest = np.split(shuffled, [len(task.seeds)])
        return replace(task, seeds=seeds, gold=rest if task.closed else task.gold)

    def _first_seeds(self, data: TaskData, settings: TaskSettings) -> Task:
        # Closed tasks share their words, and differ only in where the seeds end.
        if settings.protocol == "closed" and (count := settings.seeds):
            task = self._made(data, 0, "closed", settings.vocabulary)
            if count < len(task.gold):
                seeds, gold = np.split(task.gold, [count])
                recipe = replace(task.recipe, seeds=count)
                return replace(task, seeds=seeds, gold=gold, recipe=recipe)
        return self._made(data, settings.seeds, settings.protocol, settings.vocabulary)


def trimmed(data: TaskData, protocol: Protocol, vocabulary: int | None) -> TaskData:
    """Without the words that no task of this kind can use, so that less travels to workers."""
    source, target = data.source, data.target
    if protocol == "open":
        return replace(data, source=source.head(vocabulary), target=target.head(vocabulary))
    words, translations = zip(*data.dictionary.pairs, strict=True)
    return replace(data, source=_only(source, words), target=_only(target, translations))


def _only(vectors: Vectors, words: Iterable[str]) -> Vectors:
    rows = {row for word in words if (row := vectors.find(word)) is not None}
    return vectors.take(np.array(sorted(rows), np.int64))


def _seed_pool(data: TaskData, task: Task) -> Indices:
    """The pairs from which random seeds are drawn in place of the task's own."""
    if task.closed:
        return np.concatenate([task.seeds, task.gold])
    pool = one_to_one_rows(data.dictionary, task.source, task.target)
    return pool[~np.isin(pool[:, 0], task.test_rows)]
