"""From grids to rows, and to the cells that are left to compute. All is checked before any work.

A row's key digests the seeds that its repeat draws. Drawing them takes a hundred times longer than
listing the row, so all repeats share one check, and keys are made only when they are needed.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from bli_core.analysis.isomorphism import ISOMORPHISM_VERSION
from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData
from bli_core.evaluation.run import Settings, check_runnable, expected_seconds
from bli_core.methods.base import Method
from bli_core.sweeps.cells import Cell, IsomorphismCell, MethodCell
from bli_core.sweeps.choices import RetrievalChoice, options_text
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.rows import ALL_SEEDS, ISOMORPHISM, SKIPPED, Row
from bli_core.sweeps.tasks import TaskMaker, TaskSettings, trimmed

# Raise this when a row would come out differently for the same alignment.
ROW_VERSION = 1
ISOMORPHISM_SECONDS = 3


def row_key(*parts: object, retrieval: RetrievalChoice | None = None) -> str:
    """Equal for rows that come out equal. The letter keeps a spreadsheet from reading a number."""
    spelled = list(map(repr, parts))
    if retrieval:
        # Saved keys digest this spelling, so it cannot follow the class.
        spelled.append(
            f"Lookup(retrieval={retrieval.retrieval!r}, tuned={retrieval.tuned!r}, "
            f"neighbours={retrieval.neighbours})"
        )
    return (
        "k" + hashlib.sha256(f"({ROW_VERSION}, ({', '.join(spelled)}))".encode()).hexdigest()[:20]
    )


class SweepPlan:
    """`rows` is the whole table, in order, and `work` the cells of the rows that have no status.

    `finished` holds rows to reuse, by key. Unless the cells are to run `here`, it is for their
    workers to say whether they can.
    """

    def __init__(self, finished: Mapping[str, Row], here: bool = True) -> None:
        self.rows: list[Row] = []
        self.work: list[tuple[TaskData, Cell]] = []
        self._finished, self._here, self._tasks = finished, here, TaskMaker()
        self._finished_repeats = set(map(_repeat, finished.values()))
        self._listed: set[tuple[object, ...]] = set()

    @property
    def seconds(self) -> float:
        """A rough estimate of the work, on two cores."""
        return sum(cell.seconds for _, cell in self.work)

    def cells(self) -> Iterator[tuple[TaskData, Cell]]:
        """`work`, with keys in its rows."""
        for data, cell in self.work:
            self._give_keys(data, cell)
            yield data, cell

    def add(self, grid: Grid, data: TaskData, origin: str, tick: Callable[[], object]) -> None:
        """List the grid's rows for one pair. `tick` is called often, and may raise to cancel."""
        names: Row = {
            "source": data.source.name,
            "target": data.target.name,
            "dictionary": data.dictionary.name,
            "test": data.test and data.test.name,
            "data": origin,
        }
        if grid.isomorphism:
            measured = (data.source.digest, data.target.digest, data.dictionary.pairs)
            key = row_key(names, *measured, ISOMORPHISM_VERSION)
            rows = [names | {"method": ISOMORPHISM, "key": key}]
            label = f"{data.source.name} to {data.target.name}, isomorphism"
            self._add_cell(data, IsomorphismCell(label, rows, ISOMORPHISM_SECONDS), key)
        if not grid.methods:
            return
        # What is wrong even without seeds is wrong with the input, not with one cell.
        protocol = data.task(0, grid.protocol, grid.vocabulary).recipe.protocol
        data = trimmed(data, protocol, grid.vocabulary)
        names |= {"protocol": protocol, "vocabulary": grid.vocabulary}
        lists = (data.dictionary.pairs, data.test and data.test.pairs)
        digest = row_key(names, data.source.digest, data.target.digest, lists)
        methods, retrievals = grid.estimators, grid.retrieval_choices
        for seeds in grid.seed_counts:
            task = TaskSettings(protocol, grid.vocabulary, seeds)
            firsts = [self._checked_cell(data, names, task, each, retrievals) for each in methods]
            for repeat in range(grid.repeats):
                for method, first in zip(methods, firsts, strict=True):
                    tick()
                    cell = _repeated(first, grid, repeat)
                    self._add_cell(
                        data, cell, (digest, cell.task, method, grid.random_seed + repeat)
                    )

    def _checked_cell(
        self,
        data: TaskData,
        names: Row,
        task_settings: TaskSettings,
        method: Method,
        retrievals: list[RetrievalChoice],
    ) -> MethodCell:
        """What a method's repeats have in common. Its rows are skipped if it cannot be run."""
        settings = Settings(method.name, method.option_values)
        seeds = ALL_SEEDS if task_settings.seeds is None else task_settings.seeds
        row = names | {
            "seeds": seeds,
            "method": method.name,
            "options": options_text(method) or None,
        }
        seconds = 0.0
        try:
            task = self._tasks.task(data, task_settings)
            row |= {"test_words": len(task.test_rows), "seed_pairs": len(task.seeds)}
            row |= {"candidates": len(task.target)}
            rules = {each.retrieval for each in retrievals}
            seconds = max(expected_seconds(task, replace(settings, retrieval=r)) for r in rules)
            seconds *= 2 if any(each.tuned for each in retrievals) else 1
            if self._here:
                check_runnable(task, settings)
        except InputError as error:
            row |= {"status": SKIPPED, "error": str(error)}
        label = f"{data.source.name} to {data.target.name}, {seeds} seeds, {method.label}"
        rows = [row | {"retrieval": each.text} for each in retrievals]
        return MethodCell(label, rows, seconds, task_settings, settings, method.version)

    def _add_cell(self, data: TaskData, cell: Cell, identity: object) -> None:
        """`identity` is equal for equal cells: grids may overlap, and a pair be given twice."""
        cell.rows = [
            row for row in cell.rows if (identity, row.get("retrieval")) not in self._listed
        ]
        self._listed.update((identity, row.get("retrieval")) for row in cell.rows)
        self.rows += cell.rows
        if any("status" in row or _repeat(row) in self._finished_repeats for row in cell.rows):
            self._give_keys(data, cell, identity)
            for row in cell.rows:
                if stored := self._finished.get(row["key"]):
                    row |= stored | row | {"status": stored["status"], "error": None}
            cell.rows = [row for row in cell.rows if "status" not in row]
        if cell.rows:
            self.work.append((data, cell))

    def _give_keys(self, data: TaskData, cell: Cell, identity: object = None) -> None:
        """`identity` stands in for the run's identifier where there is not even a task."""
        if isinstance(cell, MethodCell) and "key" not in cell.rows[0]:
            if "test_words" in cell.rows[0]:
                identity = cell.settings.run_id(self._tasks.task(data, cell.task))
            for row in cell.rows:
                retrieval = RetrievalChoice.parse(row["retrieval"])
                row["key"] = row_key(identity, row["data"], retrieval=retrieval)


def _repeated(cell: MethodCell, grid: Grid, repeat: int) -> MethodCell:
    """The cell of one repeat, counted from 0."""
    random_seed, drawn = grid.random_seed + repeat, bool(repeat and cell.task.seeds)
    place = {"repeat": repeat + 1, "draw": "random" if drawn else "first"}
    return replace(
        cell,
        label=cell.label + f", repeat {repeat + 1}" * (grid.repeats > 1),
        rows=[{**row, **place, "random_seed": random_seed} for row in cell.rows],
        task=replace(cell.task, draw=random_seed if drawn else None),
        settings=replace(cell.settings, random_seed=random_seed),
    )


def _repeat(row: Row) -> tuple[object, ...]:
    """Rows that differ in this differ in their keys."""
    return row["method"], row.get("seeds"), row.get("random_seed")
