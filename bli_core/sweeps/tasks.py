"""The tasks that a sweep makes of one pair's data."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.protocols import SeedCount, TaskData, one_to_one_rows
from bli_core.evaluation.task import Protocol, Task
from bli_core.inputs.vectors import Vectors
from bli_core.sweeps.rows import Row


class TaskMaker:
    """Makes the task that a row describes. A plan's rows come in runs that share most steps."""

    def __init__(self) -> None:
        self._made = lru_cache(1)(TaskData.task)
        self._with_first_seeds = lru_cache(1)(self._first_seeds)
        self._with_random_seeds = lru_cache(1)(self._random_seeds)
        self._pool = lru_cache(1)(_seed_pool)

    def task(self, data: TaskData, row: Row) -> Task:
        task = self._with_first_seeds(data, row["seeds"], row["protocol"], row["vocabulary"])
        if row.get("draw") == "random":
            return self._with_random_seeds(data, task, row["random_seed"])
        return task

    def _first_seeds(
        self, data: TaskData, count: SeedCount, protocol: Protocol, vocabulary: int | None
    ) -> Task:
        # Closed tasks share their words, and differ only in where the seeds end.
        if protocol == "closed" and isinstance(count, int):
            task = self._made(data, 0, protocol, vocabulary)
            if count < len(task.gold):
                seeds, gold = np.split(task.gold, [count])
                recipe = replace(task.recipe, seeds=count)
                return replace(task, seeds=seeds, gold=gold, recipe=recipe)
        return self._made(data, count, protocol, vocabulary)

    def _random_seeds(self, data: TaskData, task: Task, random_seed: int) -> Task:
        # One shuffle serves every seed count, so a repeat's larger sets hold its smaller ones.
        shuffled = np.random.default_rng(random_seed).permutation(self._pool(data, task))
        seeds, rest = np.split(shuffled, [len(task.seeds)])
        return replace(task, seeds=seeds, gold=rest if task.closed else task.gold)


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
