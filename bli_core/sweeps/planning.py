"""From grids to rows, and to the cells that are left to compute. All is checked before any work.

A row's key digests the seeds that its repeat draws. Drawing them takes a hundred times longer than
listing the row, so all repeats share one check, and keys are made only when they are needed.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

from bli_core.analysis.isomorphism import ISOMORPHISM_VERSION
from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData
from bli_core.evaluation.run import Settings, check_runnable, expected_seconds
from bli_core.methods.base import Method
from bli_core.sweeps.cells import Cell, Work, settings_of
from bli_core.sweeps.choices import RetrievalChoice, options_text
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.rows import ALL_SEEDS, ISOMORPHISM, OK, SKIPPED, Row
from bli_core.sweeps.tasks import TaskMaker, trimmed

# Raise this when a row would come out differently for the same alignment.
ROW_VERSION = 1
ISOMORPHISM_SECONDS = 3
_PLACE = ("seeds", "method", "options", "retrieval", "draw", "random_seed")


def row_key(*parts: str) -> str:
    """Equal for rows that come out equal. The letter keeps a spreadsheet from reading a number."""
    return "k" + hashlib.sha256(f"({ROW_VERSION}, ({', '.join(parts)}))".encode()).hexdigest()[:20]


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

    def cells(self) -> Work:
        """`work`, with keys in its rows."""
        for data, cell in self.work:
            self._give_keys(data, cell.rows)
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
            key = row_key(*map(repr, (names, *measured, ISOMORPHISM_VERSION)))
            row = names | {"method": ISOMORPHISM, "key": key}
            self._add_cell(data, key, Cell([row], ISOMORPHISM_SECONDS))
        if not grid.methods:
            return
        # What is wrong even without seeds is wrong with the input, not with one cell.
        protocol = data.task(0, grid.protocol, grid.vocabulary).recipe.protocol
        data = trimmed(data, protocol, grid.vocabulary)
        names |= {"protocol": protocol, "vocabulary": grid.vocabulary}
        lists = (data.dictionary.pairs, data.test and data.test.pairs)
        digest = row_key(repr((names, lists)), data.source.digest, data.target.digest)
        methods, retrievals = grid.estimators, grid.retrieval_choices
        for seeds in grid.seed_counts:
            names["seeds"] = ALL_SEEDS if seeds is None else seeds
            checked = [self._checked_cell(data, names, each, retrievals) for each in methods]
            for repeat, cell in product(range(grid.repeats), checked):
                tick()
                place = {"repeat": repeat + 1, "random_seed": grid.random_seed + repeat}
                draw = {"draw": "random" if repeat and seeds else "first"}
                rows = [{**row, **place, **draw} for row in cell.rows]
                self._add_cell(data, digest, Cell(rows, cell.seconds, cell.version))

    def _checked_cell(
        self, data: TaskData, names: Row, method: Method, retrievals: list[RetrievalChoice]
    ) -> Cell:
        """What a method's repeats have in common. Its rows are skipped if it cannot be run."""
        row = names | {"method": method.name, "options": options_text(method) or None}
        settings, seconds = Settings(method.name, method.option_values), 0.0
        try:
            task = self._tasks.task(data, row)
            row |= {"test_words": len(task.test_rows), "seed_pairs": len(task.seeds)}
            row |= {"candidates": len(task.target)}
            rules = {each.retrieval for each in retrievals}
            seconds = max(expected_seconds(task, replace(settings, retrieval=r)) for r in rules)
            seconds *= 2 if any(each.tuned for each in retrievals) else 1
            if self._here:
                check_runnable(task, settings)
        except InputError as error:
            row |= {"status": SKIPPED, "error": str(error)}
        rows = [row | {"retrieval": each.text} for each in retrievals]
        return Cell(rows, seconds, method.version)

    def _add_cell(self, data: TaskData, digest: str, cell: Cell) -> None:
        """`digest` stands for the data, since grids may overlap and a pair be given twice."""
        rows = []
        for row in cell.rows:
            if (identity := (digest, *map(row.get, _PLACE))) not in self._listed:
                self._listed.add(identity)
                rows.append(row)
                if "status" in row and "test_words" not in row:  # No task, so no run to digest.
                    row["key"] = row_key(repr(identity))
        self.rows += rows
        if rows and ("status" in rows[0] or _repeat(rows[0]) in self._finished_repeats):
            self._give_keys(data, rows)
            for row in rows:
                if stored := self._finished.get(row["key"]):
                    row |= stored | row | {"status": OK, "error": None}
            rows = [row for row in rows if "status" not in row]
        if rows:
            cell.rows = rows
            self.work.append((data, cell))

    def _give_keys(self, data: TaskData, rows: list[Row]) -> None:
        if "key" not in rows[0]:
            run_id = settings_of(rows[0]).run_id(self._tasks.task(data, rows[0]))
            for row in rows:
                retrieval = RetrievalChoice.parse(row["retrieval"])
                row["key"] = row_key(repr(run_id), repr(row["data"]), retrieval.key_text)


def _repeat(row: Row) -> tuple[object, ...]:
    """Rows that differ in this differ in their keys."""
    return row["method"], row.get("seeds"), row.get("random_seed")
