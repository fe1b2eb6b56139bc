"""Running a method on a task."""

import hashlib
import pkgutil
import time
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.errors import InputError
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import Task
from bli_core.inputs import limits
from bli_core.kernels.scores import HELD_ENTRIES, PLAN_ENTRIES
from bli_core.kernels.threads import single_threaded_blas
from bli_core.methods.description import OPEN_GRAPH_WORDS, Method, Size, Value
from bli_core.methods.problem import Alignment
from bli_core.methods.registry import method_named
from bli_core.methods.tempered.verdict import has_collapsed
from bli_core.progress import Progress, part, silent
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.retrieval.settings import DEPTH, Retrieval
from bli_core.retrieval.space import SharedSpace


@dataclass(frozen=True)
class Settings:
    """A method by name, and all that steers it.

    Without a `retrieval`, a method answers as in its paper: with its own matching, else by CSLS.
    """

    method: str
    options: dict[str, Value] = field(default_factory=dict)
    retrieval: Retrieval | None = None
    random_seed: int = 0

    def settled(self) -> "Settings":
        """The same settings, checked, with every option spelled out."""
        if self.random_seed < 0:
            raise InputError(f"The random seed cannot be negative, and {self.random_seed} is.")
        return replace(self, options=method_named(self.method).settle(self.options))

    def run_id(self, task: Task) -> str:
        """Equal for runs that give equal results."""
        key = (task.digest, self.settled(), method_named(self.method).version)
        return hashlib.sha256(repr(key).encode()).hexdigest()[:20]


@dataclass(frozen=True, eq=False)
class Result:
    """`candidates` and `scores` are (test words, up to 20), best first.

    If `matched`, the first candidate is the method's own one-to-one answer and it ranks no others:
    those that follow are the nearest by CSLS, for inspection.
    """

    alignment: Alignment
    candidates: Indices
    scores: Floats
    matched: bool
    seconds: float


@dataclass(frozen=True, eq=False)
class Run:
    """A result with everything that led to it."""

    id: str
    task: Task
    settings: Settings
    result: Result

    def __reduce__(self) -> tuple[type["Run"], tuple[str, Task, Settings, Result]]:
        """Without the cached space, which would double what is sent to another process."""
        return Run, (self.id, self.task, self.settings, self.result)

    @property
    def method(self) -> Method:
        return method_named(self.settings.method)

    @property
    def retrieval(self) -> Retrieval:
        return self.settings.retrieval or Retrieval()

    @cached_property
    def space(self) -> SharedSpace:
        return shared_space(self.task, self.result.alignment)

    @cached_property
    def collapsed(self) -> bool:
        """Whether the method failed to align the two spaces, judged without the test pairs."""
        return has_collapsed(self.task.problem(), self.result.alignment)

    def judged(self) -> "Run":
        """The same run with `collapsed` inside its result, for saving or sending."""
        alignment = replace(self.result.alignment, collapsed=self.collapsed)
        return replace(self, result=replace(self.result, alignment=alignment))

    @cached_property
    def hits(self) -> Mask:
        """Which candidates are right."""
        return self.task.is_gold(self.task.test_rows, self.result.candidates)

    def precision(self, k: int = 1) -> Score | None:
        """P@k, or None where the method gives one answer and k asks for more."""
        return None if self.result.matched and k > 1 else Score.of(self.hits[:, :k].sum(axis=1) > 0)

    @property
    def accuracy(self) -> Score:
        """P@1."""
        return Score.of(self.hits[:, 0])


def run_method(task: Task, settings: Settings | str, progress: Progress = silent) -> Run:
    """Run a method, given by its name or its settings, and translate the test words."""
    settings = (Settings(settings) if isinstance(settings, str) else settings).settled()
    check_runnable(task, settings)
    started = time.perf_counter()
    alignment = align(task, settings, part(progress, 0, 0.9))
    progress(0.9, "Translating")
    space, rows = shared_space(task, alignment), task.test_rows
    candidates, scores = retrieve(space, rows, settings.retrieval or Retrieval())
    permutation = alignment.permutation if settings.retrieval is None else None
    if permutation is not None:
        candidates, scores = _put_first(space, rows, permutation[rows], candidates, scores)
    seconds = time.perf_counter() - started
    result = Result(
        alignment, candidates, scores.astype(np.float32), permutation is not None, seconds
    )
    return Run(settings.run_id(task), task, settings, result)


def align(task: Task, settings: Settings, progress: Progress = silent) -> Alignment:
    solver = pkgutil.resolve_name(method_named(settings.method).solver)
    rng = np.random.default_rng(settings.random_seed)
    with single_threaded_blas():
        alignment: Alignment = solver(task.problem(), rng, progress, **settings.settled().options)
    return alignment


def shared_space(task: Task, alignment: Alignment) -> SharedSpace:
    return SharedSpace.of(
        alignment.source_map(task.source.matrix), alignment.target_map(task.target.matrix)
    )


def retrieve(space: SharedSpace, rows: Indices, retrieval: Retrieval) -> tuple[Indices, Floats]:
    """The best targets of each source row and their scores, best first."""
    if retrieval.reranking is None:
        return space.nearest(rows, DEPTH, retrieval.similarity)
    trips = RoundTrips.of(space, rows, retrieval.similarity)
    order = trips.order(retrieval.reranking)
    scores = trips.scores(retrieval.reranking)
    return np.take_along_axis(trips.candidates, order, 1), np.take_along_axis(scores, order, 1)


def check_runnable(task: Task, settings: Settings) -> None:
    """Raise `InputError`, before any work, if the method cannot do this task here."""
    method, source, target = method_named(settings.method), task.source, task.target
    if len(task.seeds) < method.fewest_seeds:
        raise InputError(
            f"{method.label} needs at least {method.fewest_seeds} seed"
            f"{'s' * (method.fewest_seeds > 1)}, and has {len(task.seeds)}."
        )
    if method.needs_equal_dimensions and source.dimension != target.dimension:
        raise InputError(
            f"{method.label} rotates one space onto the other, so it needs equal dimensions, not "
            f"{source.dimension} and {target.dimension}. SGM and GOAT compare graphs and do not."
        )
    size = fitting = _size(task)
    while fitting.words > 10 and _bytes_needed(fitting, settings) > 0.9 * limits.free_memory():
        words = int(0.8 * fitting.words)
        fitting = replace(size, words=words, nodes=min(size.nodes, words))
    limits.require_memory(
        _bytes_needed(size, settings),
        f"{method.label} on {size.words:,} words",
        f"A vocabulary of about {fitting.words:,} words would fit."
        if fitting.words > 10
        else "Use fewer dimensions or steps.",
    )


def _bytes_needed(size: Size, settings: Settings) -> int:
    copies = 8 * size.words * size.dimension
    # The trace holds one d x d state a step, and an SVD about a dozen.
    states = (12 + int(settings.options.get("max_steps", 0))) * size.dimension**2
    dense_start = 4 * size.nodes**2 if settings.options.get("start") == "random" else 0
    # Scores are held whole, or else a few copies of a sparse plan are.
    working = min(size.nodes**2, max(HELD_ENTRIES, 10 * PLAN_ENTRIES))
    return 4 * (copies + states + working + dense_start)


def expected_seconds(task: Task, settings: Settings) -> float:
    """A rough estimate for two cores."""
    size = _size(task)
    retrieval = size.product_seconds(size.words, min(size.words, 50_000) + 2 * len(task.test_rows))
    reranked = settings.retrieval is not None and settings.retrieval.reranking is not None
    solving = method_named(settings.method).seconds(size, settings.settled().options)
    return solving + retrieval * (3 if reranked else 1)


def _size(task: Task) -> Size:
    words, seeds = max(len(task.source), len(task.target)), len(task.seeds)
    nodes = words - seeds if task.closed else min(words, OPEN_GRAPH_WORDS)
    return Size(words, max(task.source.dimension, task.target.dimension), seeds, nodes)


def _put_first(
    space: SharedSpace, rows: Indices, firsts: Indices, candidates: Indices, scores: Floats
) -> tuple[Indices, Floats]:
    others = np.argsort(candidates == firsts[:, None], axis=1, kind="stable")[:, :-1]
    return (
        np.column_stack([firsts, np.take_along_axis(candidates, others, 1)]).astype(np.int32),
        np.column_stack([space.similarities(rows, firsts), np.take_along_axis(scores, others, 1)]),
    )
