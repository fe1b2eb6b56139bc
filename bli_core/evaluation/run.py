"""Running a method on a task."""

import hashlib
import time
from dataclasses import dataclass, field, replace
from functools import cached_property

from bli_core.arrays import Floats, Indices, Mask, brief_repr
from bli_core.errors import InputError
from bli_core.evaluation.scoring import Score, Scorer
from bli_core.evaluation.task import Task
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.options import Value
from bli_core.methods.problem import Problem, Size
from bli_core.methods.registry import method_label, method_named
from bli_core.progress import Progress, part, silent
from bli_core.retrieval.settings import Retrieval
from bli_core.retrieval.space import SharedSpace


@dataclass(frozen=True)
class Settings:
    """A method by name, as a run saves it, with the way that its answers are read.

    Parameters
    ----------
    method : str
        A key of `METHODS`.
    options : dict
        Keywords of that method's class.
    retrieval : Retrieval, optional
        Without one, a method answers as in its paper: by its permutation, else by CSLS.
    random_seed : int

    Examples
    --------
    >>> Settings("goat", {"regularisation": 300}).estimator()
    GOAT(regularisation=300.0)
    """

    method: str
    options: dict[str, Value] = field(default_factory=dict)
    retrieval: Retrieval | None = None
    random_seed: int = 0

    def settled(self) -> "Settings":
        """The same settings, checked, with every option spelled out."""
        return replace(self, options=self.estimator().option_values)

    def estimator(self) -> Method:
        """The method's class, built with these options."""
        return method_named(self.method).with_options(self.options, self.random_seed)

    def run_id(self, task: Task) -> str:
        """Equal for runs that give equal results."""
        return _run_id(task, self.estimator(), self.retrieval)


def _run_id(task: Task, method: Method, retrieval: Retrieval | None) -> str:
    options = method.option_values
    for option in method.options:
        if option.added and options[option.name] == option.default:
            del options[option.name]
    settings = Settings(method.name, options, retrieval, method.random_seed)
    return hashlib.sha256(repr((task.digest, settings, method.version)).encode()).hexdigest()[:20]


def as_estimator(method: Method | Settings | str) -> Method:
    if isinstance(method, str):
        method = Settings(method)
    if isinstance(method, Settings):
        return method.estimator()
    if not isinstance(method, Method):
        raise InputError(f'Give a method such as "goat" or GOAT(), not {method!r:.60}.')
    return method


@dataclass(frozen=True, eq=False)
class Result:
    """`candidates` and `scores` are (test words, up to 20), best first.

    If `matched`, the first candidate comes from the method's permutation, and it ranks no others:
    those that follow are the nearest by CSLS, for inspection.
    """

    alignment: Alignment
    candidates: Indices
    scores: Floats
    matched: bool
    seconds: float

    __repr__ = brief_repr


@dataclass(frozen=True, eq=False)
class Run:
    """A method's answers on a task, with everything that led to them.

    Attributes
    ----------
    id : str
        A digest of the task, the settings and the method's version.
    task : Task
    settings : Settings
    result : Result
        `alignment`, `seconds`, and `candidates` and `scores` of shape (test words, up to 20), which
        hold the target rows for each of `task.test_rows`, best first.
    """

    id: str
    task: Task
    settings: Settings
    result: Result

    def __repr__(self) -> str:
        task, score = self.task, self.accuracy
        return (
            f"Run({self.settings.method!r}, {task.source.name!r} to {task.target.name!r}, "
            f"{task.recipe.protocol}, {len(task.seeds):,} seeds, "
            f"P@1 {score.percent:.1f} on {score.total:,} words)"
        )

    def __reduce__(self) -> tuple[type["Run"], tuple[str, Task, Settings, Result]]:
        """Without the cached space, which would double what is sent to another process."""
        return Run, (self.id, self.task, self.settings, self.result)

    @property
    def label(self) -> str:
        """The method's name for people."""
        return method_label(self.settings.method)

    @property
    def retrieval(self) -> Retrieval:
        return self.settings.retrieval or Retrieval()

    @cached_property
    def space(self) -> SharedSpace:
        """The task's vectors in the shared space."""
        return self.result.alignment.space(self.task.source, self.task.target)

    @cached_property
    def collapsed(self) -> bool:
        """Whether the alignment failed, by the unsupervised criterion, which sees no test pairs."""
        return self.result.alignment.has_collapsed(self.task.source, self.task.target)

    def with_verdict(self) -> "Run":
        # For saving or sending, so that the criterion is computed once.
        alignment = replace(self.result.alignment, collapsed=self.collapsed)
        return replace(self, result=replace(self.result, alignment=alignment))

    @cached_property
    def hits(self) -> Mask:
        """Which of `result.candidates` are right."""
        return self.task.is_gold(self.task.test_rows, self.result.candidates)

    def precision(self, k: int = 1) -> Score | None:
        """P@k, or None where the method gives one answer and k asks for more."""
        return None if self.result.matched and k > 1 else Score.at(k, self.hits)

    @property
    def accuracy(self) -> Score:
        """P@1, with `percent`, `right`, `total` and a 95% `interval`."""
        return Score.of(self.hits[:, 0])


def run_method(task: Task, settings: Method | Settings | str, progress: Progress = silent) -> Run:
    """Fit a method to a task's seeds, and translate its test words.

    Parameters
    ----------
    task : Task
    settings : Method, Settings or str
        An estimator, a method's name, or `Settings`, which can also choose the retrieval.
    progress : callable, optional
        Called with the share done and a message. It may raise to cancel.

    Examples
    --------
    >>> from bli_core import GOAT, load_task
    >>> task = load_task("es", "pt", seeds=25, vocabulary=1000)
    >>> run_method(task, GOAT(regularisation=300)).accuracy.percent > 80
    True
    """
    method = as_estimator(settings)
    retrieval = settings.retrieval if isinstance(settings, Settings) else None
    settings = Settings(method.name, method.option_values, retrieval, method.random_seed)
    started = time.perf_counter()
    alignment = align(task, method, part(progress, 0, 0.9))
    progress(0.9, "Translating")
    scorer = Scorer.of(task, alignment)
    candidates, scores = scorer.candidates(retrieval)
    matched = scorer.matches(retrieval) is not None
    result = Result(alignment, candidates, scores, matched, time.perf_counter() - started)
    return Run(_run_id(task, method, retrieval), task, settings, result)


def align(task: Task, method: Method | Settings | str, progress: Progress = silent) -> Alignment:
    """Fit a method to all that it may see of a task."""
    X, Y = task.source, task.target
    return as_estimator(method).fit(X, Y, task.seeds, closed=task.closed, progress=progress)


def check_runnable(task: Task, settings: Settings) -> None:
    """Raise `InputError`, before any work, if the method cannot do this task here."""
    settings.estimator().check(_size(task))


def expected_seconds(task: Task, settings: Settings) -> float:
    """A rough estimate for two cores."""
    size = _size(task)
    retrieval = size.product_seconds(size.words, min(size.words, 50_000) + 2 * len(task.test_rows))
    reranked = settings.retrieval is not None and settings.retrieval.reranking is not None
    return settings.estimator().expected_seconds(size) + retrieval * (3 if reranked else 1)


def _size(task: Task) -> Size:
    return Problem(task.source.matrix, task.target.matrix, task.seeds, task.closed).size
