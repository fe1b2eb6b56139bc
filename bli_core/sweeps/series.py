"""The repeats of one pair, seed count and method, and the keys of their rows.

A key digests the seeds that its repeat draws. Drawing them takes a hundred times longer than
listing the row, so a series is checked once, and keys are made only on demand.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bli_core.errors import InputError
from bli_core.evaluation.run import Settings, check_runnable, expected_seconds
from bli_core.evaluation.task import Task
from bli_core.methods.registry import method_named
from bli_core.sweeps.cells import MethodCell
from bli_core.sweeps.choices import MethodChoice
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.material import Material, Seeding, redrawn
from bli_core.sweeps.rows import ALL_SEEDS, Row

# Raise this when a row would come out differently for the same alignment.
ROW_VERSION = 1


def row_key(*parts: object) -> str:
    """Equal for rows that come out equal. The letter keeps a spreadsheet from reading a number."""
    return "k" + hashlib.sha256(repr((ROW_VERSION, parts)).encode()).hexdigest()[:20]


class Tasks:
    """Makes a plan's tasks, which come in runs of similar ones. Only the latest is held."""

    def __init__(self) -> None:
        self.of = lru_cache(1)(self._make)
        self._undrawn = lru_cache(1)(self._make_undrawn)
        self._loaded = lru_cache(1)(Material.task)
        self._pool = lru_cache(1)(Material.seed_pool)

    def _make(self, material: Material, seeding: Seeding) -> Task:
        task = self._undrawn(material, replace(seeding, draw=None))
        if seeding.draw is None:
            return task
        return redrawn(task, self._pool(material, task), seeding.draw)

    def _make_undrawn(self, material: Material, seeding: Seeding) -> Task:
        """Closed tasks share their words, and differ in where seeds end and the test begins."""
        if seeding.protocol == "closed" and (count := seeding.seeds):
            task = self._loaded(material, replace(seeding, seeds=0))
            if count < len(task.gold):
                seeds, gold = np.split(task.gold, [count])
                return replace(
                    task, seeds=seeds, gold=gold, recipe=replace(task.recipe, seeds=count)
                )
        return self._loaded(material, seeding)


@dataclass(frozen=True)
class Situation:
    """A pair and a seed count. `names` is the columns that describe the pair."""

    material: Material
    names: Row
    seeding: Seeding
    tasks: Tasks


class Series:
    """`columns` is what all its rows have in common, and `seconds` an estimate for one repeat.

    `refusal` says why it cannot be run. Unless it is to run `here`, that is for workers to say.
    """

    def __init__(self, situation: Situation, choice: MethodChoice, grid: Grid, here: bool) -> None:
        self.material, self.choice = situation.material, choice
        self.lookups = {lookup.text: lookup for lookup in grid.lookups}
        self._situation, self._repeated = situation, grid.repeats > 1
        self._settings = Settings(choice.name, dict(choice.options)).settled()
        seeds = situation.seeding.seeds
        self.columns = situation.names | {
            "seeds": ALL_SEEDS if seeds is None else seeds,
            "method": choice.name,
            "options": choice.options_text or None,
        }
        self.refusal, self.seconds, self._has_task = "", 0.0, False
        try:
            task = situation.tasks.of(self.material, situation.seeding)
            self._has_task, self.seconds = True, self._expected_seconds(task)
            self.columns |= {"test_words": len(task.test_rows), "seed_pairs": len(task.seeds)}
            self.columns |= {"candidates": len(task.target)}
            if here:
                check_runnable(task, self._settings)
        except InputError as error:
            self.refusal = str(error)

    def identify(self, rows: list[Row]) -> None:
        """Give one repeat's rows their keys."""
        seeding, settings = self._repeat_of(rows[0])
        run: object = (self._situation.names, seeding, settings)
        if self._has_task:
            run = settings.run_id(self._situation.tasks.of(self.material, seeding))
        for row in rows:
            row["key"] = row_key(run, row["data"], self.lookups[row["retrieval"]])

    def cell(self, rows: list[Row]) -> MethodCell:
        """The work that fills in these rows of one repeat."""
        self.identify(rows)
        row, method = rows[0], method_named(self.choice.name)
        label = f"{row['source']} to {row['target']}, {row['seeds']} seeds, {method.label}"
        label += f", repeat {row['repeat']}" * self._repeated
        return MethodCell(label, tuple(rows), self.seconds, *self._repeat_of(row), method.version)

    def _expected_seconds(self, task: Task) -> float:
        lookups = self.lookups.values()
        slowest = max(
            expected_seconds(task, replace(self._settings, retrieval=each))
            for each in {lookup.retrieval for lookup in lookups}
        )
        return slowest * (2 if any(lookup.tuned for lookup in lookups) else 1)

    def _repeat_of(self, row: Row) -> tuple[Seeding, Settings]:
        draw = row["random_seed"] if row["draw"] == "random" else None
        settings = replace(self._settings, random_seed=row["random_seed"])
        return replace(self._situation.seeding, draw=draw), settings
