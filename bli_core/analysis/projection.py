"""Both languages in two or three dimensions, in a frame that the target language alone fixes.

Since no method moves the frame, a word that moves in the picture has been moved by the method.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.kernels.whitening import PrincipalAxes

# The frame is fitted to this many of the most frequent target words.
FRAME_WORDS = 5000
PLACING_NEIGHBOURS = 5
PLACING_INVERSE_TEMPERATURE = 25


@dataclass(frozen=True, eq=False)
class Positions:
    """Every word of both languages, by row: as unit vectors, or as points of a picture."""

    source: Floats
    target: Floats

    def towards(self, other: "Positions", share: float) -> "Positions":
        return Positions(
            self.source + share * (other.source - self.source),
            self.target + share * (other.target - self.target),
        )


def principal_axes(vectors: Floats, count: int) -> tuple[Floats, float]:
    """(dimension, count) axes, each pointing to its largest entry, and the variance they keep."""
    found = PrincipalAxes.of(vectors)
    axes, variances = _with_columns(found.axes, count), found.coordinates.var(axis=0)
    axes *= np.where(axes.max(axis=0) >= -axes.min(axis=0), 1, -1)
    return axes, float(variances[:count].sum() / (variances.sum() or 1))


def _with_columns(matrix: Floats, count: int) -> Floats:
    return np.pad(matrix[:, :count], [(0, 0), (0, max(count - matrix.shape[1], 0))])


@dataclass(frozen=True, eq=False)
class Frame:
    """A task's normalised vectors as they are before any alignment."""

    before: Positions

    @classmethod
    def of(cls, task: Task) -> "Frame":
        source, target = task.problem().normalised
        return cls(Positions(_with_columns(source, target.shape[1]), target))

    @property
    def landmarks(self) -> Floats:
        return self.before.target[:FRAME_WORDS]

    @cached_property
    def principal(self) -> dict[int, tuple[Floats, float]]:
        return {count: principal_axes(self.landmarks, count) for count in (2, 3)}

    def pca(self, run: Run | None, dimensions: int) -> Positions:
        """On the target's principal axes: a run's shared space, or with None the raw spaces."""
        axes = self.principal[dimensions][0]
        if run is None:
            return Positions(self.before.source @ axes, self.before.target @ axes)
        # A method may move the target too. Turning its space back changes no cosine.
        space, rng = run.space, np.random.default_rng(0)
        turned = orthogonal_procrustes(space.target[:FRAME_WORDS], self.landmarks, rng) @ axes
        turned = turned.astype(np.float32)
        return Positions(space.source @ turned, space.target @ turned)

    def placed(self, run: Run | None, layout: Floats) -> Positions:
        """On a `layout` of the landmarks, with every other word amid its nearest landmarks."""
        space = self.before if run is None else run.space
        rest = _interpolated(self.before.target[len(layout) :], self.landmarks, layout)
        source = _interpolated(space.source, space.target[: len(layout)], layout)
        return Positions(source, np.concatenate([layout, rest]))


def _interpolated(vectors: Floats, landmarks: Floats, layout: Floats) -> Floats:
    nearest, cosines = top_k(Scores.product(vectors, landmarks), PLACING_NEIGHBOURS)
    weights = np.exp(PLACING_INVERSE_TEMPERATURE * (cosines - cosines[:, :1]))
    weights /= weights.sum(axis=1, keepdims=True)
    points: Floats = np.einsum("nk,nkd->nd", weights, layout[nearest])
    return points


@dataclass(frozen=True, eq=False)
class WordPairs:
    """Each seed and test word once, most frequent first, with a right translation.

    `outcomes` is "seed", "right" or "wrong". `answers` is the method's target, or -1 for a seed.
    """

    rows: Indices
    columns: Indices
    answers: Indices
    outcomes: np.typing.NDArray[np.str_]

    @classmethod
    def of(cls, run: Run) -> "WordPairs":
        task = run.task
        pairs = np.concatenate([task.seeds, task.gold])
        rows, firsts = np.unique(pairs[:, 0], return_index=True)
        tested, answers = np.searchsorted(rows, task.test_rows), np.full(len(rows), -1)
        answers[tested] = run.result.candidates[:, 0]
        outcomes = np.full(len(rows), "seed", "U5")
        outcomes[tested] = np.where(run.hits[:, 0], "right", "wrong")
        columns = np.where(outcomes == "right", answers, pairs[firsts, 1])
        return cls(rows, columns, answers, outcomes)

    def sample(self, count: int) -> Indices:
        """Up to `count` places, even over frequency, with a tenth at least for the seeds."""
        seeds, tested = (np.flatnonzero((self.outcomes == "seed") == side) for side in (1, 0))
        for_seeds = min(len(seeds), max(count // 10, count * len(seeds) // len(self.rows)))
        return np.concatenate([_spread(seeds, for_seeds), _spread(tested, count - for_seeds)])


def _spread(items: Indices, count: int) -> Indices:
    places: Indices = np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)
    return items[places]
