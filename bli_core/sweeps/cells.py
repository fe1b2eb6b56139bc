"""The unit of work: one alignment with all its retrievals, or one pair's isomorphism."""

import logging
import math
import time
from dataclasses import asdict, dataclass
from functools import cache

from bli_core.analysis.isomorphism import measure_isomorphism
from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData
from bli_core.evaluation.run import Settings, align
from bli_core.evaluation.scoring import Scorer
from bli_core.evaluation.tuning import held_out_scorer
from bli_core.methods.registry import method_named
from bli_core.progress import Progress, part, silent
from bli_core.retrieval.settings import Retrieval
from bli_core.sweeps.choices import RetrievalChoice
from bli_core.sweeps.rows import FAILED, OK, SKIPPED, Row
from bli_core.sweeps.tasks import TaskMaker, TaskSettings

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Cell:
    """`rows` are the ones to fill in, with their settings and keys. `seconds` is an estimate."""

    label: str
    rows: list[Row]
    seconds: float

    def measure(self, data: TaskData, progress: Progress) -> list[Row]:
        """What was found, for each of `rows`."""
        raise NotImplementedError

    def ended(self, status: str, error: str) -> list[Row]:
        return [row | {"status": status, "error": error} for row in self.rows]


class IsomorphismCell(Cell):
    def measure(self, data: TaskData, progress: Progress) -> list[Row]:
        started = time.perf_counter()
        found = asdict(measure_isomorphism(data.source, data.target, data.dictionary, progress))
        notes = " ".join(found.pop("notes")) or None
        values = {name: round(value, 4) for name, value in found.items() if math.isfinite(value)}
        return [values | {"notes": notes, "seconds": round(time.perf_counter() - started, 3)}]


@dataclass(eq=False)
class MethodCell(Cell):
    """`version` is the method's, which a worker on another machine must have too."""

    task: TaskSettings
    settings: Settings
    version: int

    def measure(self, data: TaskData, progress: Progress) -> list[Row]:
        method, task = method_named(self.settings.method), TaskMaker().task(data, self.task)
        if method.version != self.version:
            raise RuntimeError(
                f"The worker has version {method.version} of {method.label}, not {self.version}."
            )
        choices = [RetrievalChoice.parse(row["retrieval"]) for row in self.rows]
        share = 0.45 if any(choice.tuned for choice in choices) else 0.9
        started = time.perf_counter()
        alignment = align(task, self.settings, part(progress, 0, share))
        aligning = time.perf_counter() - started
        shared = {
            "converged": bool(alignment.converged),
            "collapsed": bool(alignment.has_collapsed(task.source, task.target)),
            "notes": " ".join((*task.notes, *alignment.notes)) or None,
        }
        tested = Scorer.of(task, alignment)

        @cache
        def held_out() -> Scorer:
            refitting = part(progress, share, 0.9)
            return held_out_scorer(tested, self.settings, data.dictionary, refitting)

        def measured(choice: RetrievalChoice) -> Row:
            started, retrieval = time.perf_counter(), choice.retrieval
            if retrieval and choice.tuned:
                try:
                    tuning = held_out().with_neighbours(choice.neighbours)
                    retrieval = tuning.tuned(retrieval, weight_only=choice.tuned == "lambda")
                except InputError as error:
                    return {"status": SKIPPED, "error": str(error)}
            progress(0.9, "Translating")
            scores = _scores(tested.with_neighbours(choice.neighbours), retrieval)
            return shared | scores | {"seconds": round(aligning + time.perf_counter() - started, 3)}

        return list(map(measured, choices))


def _scores(scorer: Scorer, retrieval: Retrieval | None) -> Row:
    precisions = scorer.precisions(retrieval)
    row = {f"p_at_{k}": round(score.percent, 3) for k, score in precisions.items()}
    row["p_at_1_low"], row["p_at_1_high"] = (round(end, 3) for end in precisions[1].interval)
    if retrieval and (reranking := retrieval.reranking):
        row |= {"lambda": reranking.weight, "n": reranking.n, "m": reranking.m}
    return row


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
        found = cell.measure(data, report)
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
