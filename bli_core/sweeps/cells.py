"""The unit of work: one alignment with all its retrievals, or one pair's isomorphism."""

import logging
import math
import time
from dataclasses import asdict, dataclass, replace
from functools import cache

import numpy as np

from bli_core.analysis.isomorphism import measure_isomorphism
from bli_core.errors import InputError
from bli_core.evaluation.run import Settings, align, check_runnable
from bli_core.evaluation.task import Task
from bli_core.evaluation.tuning import held_out_task
from bli_core.inputs.coverage import covered_rows
from bli_core.methods.alignment import Alignment
from bli_core.methods.registry import method_named
from bli_core.progress import Progress, part, silent
from bli_core.sweeps.choices import Lookup
from bli_core.sweeps.material import Material, Seeding
from bli_core.sweeps.reading_off import Reader
from bli_core.sweeps.rows import FAILED, OK, SKIPPED, Row

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Cell:
    """`rows` are the ones to fill in, with their settings and keys. `seconds` is an estimate."""

    label: str
    rows: tuple[Row, ...]
    seconds: float

    def measure(self, material: Material, progress: Progress) -> list[Row]:
        """What was found, for each of `rows`."""
        raise NotImplementedError

    def ended(self, status: str, error: str) -> list[Row]:
        return [row | {"status": status, "error": error} for row in self.rows]


@dataclass(frozen=True, eq=False)
class IsomorphismCell(Cell):
    def measure(self, material: Material, progress: Progress) -> list[Row]:
        started = time.perf_counter()
        sides = (material.source, material.target)
        found = asdict(measure_isomorphism(*sides, material.dictionary, progress))
        notes = " ".join(found.pop("notes")) or None
        values = {name: round(value, 4) for name, value in found.items() if math.isfinite(value)}
        return [values | {"notes": notes, "seconds": round(time.perf_counter() - started, 3)}]


@dataclass(frozen=True, eq=False)
class MethodCell(Cell):
    seeding: Seeding
    settings: Settings
    version: int

    def measure(self, material: Material, progress: Progress) -> list[Row]:
        method, task = method_named(self.settings.method), material.task(self.seeding)
        if method.version != self.version:
            raise RuntimeError(
                f"The worker has version {method.version} of {method.label}, not {self.version}."
            )
        check_runnable(task, self.settings)
        lookups = [Lookup.parse(row["retrieval"]) for row in self.rows]
        share = 0.45 if any(lookup.tuned for lookup in lookups) else 0.9
        started = time.perf_counter()
        alignment = align(task, self.settings, part(progress, 0, share))
        aligning = time.perf_counter() - started
        collapsed = alignment.has_collapsed(task.source, task.target)
        reader = Reader(task, alignment)

        @cache
        def held_out() -> Reader:
            return self._held_out(material, task, alignment, part(progress, share, 0.9))

        def read(lookup: Lookup) -> Row:
            started = time.perf_counter()
            reranking = lookup.retrieval.reranking if lookup.retrieval else None
            if lookup.tuned and reranking:
                try:
                    reranking = held_out().best(lookup, reranking)
                except InputError as error:
                    return {"status": SKIPPED, "error": str(error)}
            progress(0.9, "Translating")
            return reader.scores(lookup, reranking) | {
                "seconds": round(aligning + time.perf_counter() - started, 3),
                "converged": bool(alignment.converged),
                "collapsed": collapsed,
                "notes": " ".join((*task.notes, *alignment.notes)) or None,
            }

        return [read(lookup) for lookup in lookups]

    def _held_out(
        self, material: Material, task: Task, alignment: Alignment, progress: Progress
    ) -> Reader:
        """Training pairs that the alignment has not seen. No test word is among them."""
        if len(task.seeds) or task.closed:
            task = held_out_task(task)
            check_runnable(task, self.settings)
            return Reader(task, align(task, self.settings, progress))
        # Without seeds the whole training dictionary is unseen, so no second fit is needed.
        pairs = covered_rows(material.dictionary, task.source, task.target)[0]
        pairs = pairs[~np.isin(pairs[:, 0], task.test_rows)]
        return Reader(held_out_task(replace(task, seeds=pairs)), alignment)


def compute(material: Material, cell: Cell, progress: Progress = silent) -> list[Row]:
    """The cell's rows. Whatever goes wrong is said in them, unless `progress` raised it."""
    cancellations: list[Exception] = []

    def report(share: float, message: str) -> None:
        try:
            progress(share, message)
        except Exception as error:
            cancellations.append(error)
            raise

    try:
        found = cell.measure(material, report)
    except Exception as error:
        if cancellations:
            raise
        if isinstance(error, InputError):
            return cell.ended(SKIPPED, str(error))
        _log.debug("%s failed.", cell.label, exc_info=True)
        return cell.ended(FAILED, describe(error))
    return [row | {"status": OK} | values for row, values in zip(cell.rows, found, strict=True)]


def describe(error: BaseException) -> str:
    """An OSError's own text would give a path away."""
    text = error.strerror if isinstance(error, OSError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
