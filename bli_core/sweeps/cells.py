"""The unit of work: one fit with all its retrievals, or one pair's isomorphism."""

import logging
import math
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import asdict, dataclass
from functools import cache
from typing import TypeAlias

from bli_core.analysis.isomorphism import measure_isomorphism
from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData
from bli_core.evaluation.run import Settings, align
from bli_core.evaluation.scoring import Scorer
from bli_core.evaluation.tuning import held_out_scorer, unsupervised_scorer
from bli_core.methods.registry import method_label
from bli_core.progress import Progress, part, silent
from bli_core.sweeps.choices import RetrievalChoice, parse_method
from bli_core.sweeps.rows import FAILED, ISOMORPHISM, OK, SKIPPED, Row
from bli_core.sweeps.tasks import TaskMaker

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Cell:
    """Rows to fill in, which differ only in their retrieval. `seconds` is an estimate.

    `version` is their method's, which a worker on another machine must have too.
    """

    rows: list[Row]
    seconds: float
    version: int = 0

    @property
    def label(self) -> str:
        row = self.rows[0]
        pair = f"{row['source']} to {row['target']}"
        if row["method"] == ISOMORPHISM:
            return f"{pair}, isomorphism"
        repeat = f", repeat {row['repeat']}" if row["repeat"] > 1 else ""
        return f"{pair}, {row['seeds']} seeds, {method_label(row['method'])}{repeat}"

    def ended(self, status: str, error: str) -> list[Row]:
        return [row | {"status": status, "error": error} for row in self.rows]


Work: TypeAlias = Iterable[tuple[TaskData, Cell]]
Results: TypeAlias = Generator[list[Row], None, None]
# Yields each cell's rows, in any order. The progress that it reports is of the cell under way.
Runner: TypeAlias = Callable[[Work, Progress], Results]


def in_this_process(work: Work, progress: Progress) -> Results:
    def computed(data: TaskData, cell: Cell) -> list[Row]:
        progress(0.0, cell.label)
        return compute(data, cell, lambda share, _: progress(share, cell.label))

    return (computed(data, cell) for data, cell in work)


def compute(data: TaskData, cell: Cell, progress: Progress = silent) -> list[Row]:
    """The cell's rows. Whatever goes wrong is said in them, unless `progress` raised it."""
    cancellations: list[Exception] = []

    def report(share: float, message: str) -> None:
        try:
            progress(share, message)
        except Exception as error:
            cancellations.append(error)
            raise

    try:
        is_run = cell.rows[0]["method"] != ISOMORPHISM
        found = _run(data, cell, report) if is_run else [_isomorphism(data, report)]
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


def settings_of(row: Row) -> Settings:
    method = parse_method(f"{row['method']}:{row['options'] or ''}")
    return Settings(method.name, method.option_values, random_seed=row["random_seed"])


def _isomorphism(data: TaskData, progress: Progress) -> Row:
    started = time.perf_counter()
    found = asdict(measure_isomorphism(data.source, data.target, data.dictionary, progress))
    notes = " ".join(found.pop("notes")) or None
    values = {name: round(value, 4) for name, value in found.items() if math.isfinite(value)}
    return values | {"notes": notes, "seconds": round(time.perf_counter() - started, 3)}


def _run(data: TaskData, cell: Cell, progress: Progress) -> list[Row]:
    settings, task = settings_of(cell.rows[0]), TaskMaker().task(data, cell.rows[0])
    if (method := settings.estimator()).version != cell.version:
        raise RuntimeError(
            f"The worker has version {method.version} of {method.label}, not {cell.version}."
        )
    choices = [RetrievalChoice.parse(row["retrieval"]) for row in cell.rows]
    share = 0.45 if any(choice.tuned for choice in choices) else 0.9
    started = time.perf_counter()
    alignment = align(task, settings, part(progress, 0, share))
    tested = Scorer.of(task, alignment)
    aligning = time.perf_counter() - started
    shared = {
        "converged": bool(alignment.converged),
        "collapsed": bool(alignment.has_collapsed(task.source, task.target)),
        "notes": " ".join((*task.notes, *alignment.notes)) or None,
    }

    @cache
    def held_out() -> Scorer:
        if len(task.seeds) or task.closed:
            return held_out_scorer(task, settings, part(progress, share, 0.9))
        return unsupervised_scorer(tested, data.dictionary)

    def scored(choice: RetrievalChoice) -> Row:
        started, retrieval = time.perf_counter(), choice.retrieval
        if retrieval and choice.tuned:
            try:
                tuning = held_out().with_neighbours(choice.neighbours)
            except InputError as error:
                return {"status": SKIPPED, "error": str(error)}
            retrieval = tuning.tuned(retrieval, weight_only=choice.tuned == "lambda")
        progress(0.9, "Translating")
        precisions = tested.with_neighbours(choice.neighbours).precisions(retrieval)
        row = {f"p_at_{k}": round(score.percent, 3) for k, score in precisions.items()}
        row["p_at_1_low"], row["p_at_1_high"] = (round(end, 3) for end in precisions[1].interval)
        if retrieval and (reranking := retrieval.reranking):
            row |= {"lambda": reranking.weight, "n": reranking.n, "m": reranking.m}
        return shared | row | {"seconds": round(aligning + time.perf_counter() - started, 3)}

    return list(map(scored, choices))
