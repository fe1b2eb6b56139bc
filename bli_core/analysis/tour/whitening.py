"""What partial whitening of both spaces does to a method's objective and to its score."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.tour.words import TourWords
from bli_core.arrays import Floats
from bli_core.evaluation.scoring import Score
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.base import Method

POWERS = (1.0, 0.85, 0.7, 0.55, 0.4)


@dataclass(frozen=True, eq=False)
class WhitenedFit:
    """`shares` is the percentage of the last step's objective ‖M‖² in M's strongest 1, 2, 3, ...
    directions. It is empty for a method that records no steps."""

    accuracy: Score
    collapsed: bool
    shares: Floats


def whitened_fit(tour: TourWords, method: Method, power: float = 1) -> WhitenedFit:
    """On the small task, with each space's singular values raised to `power`. 1 changes nothing."""
    task = tour.small_task
    X, Y, rows = task.source.matrix, task.target.matrix, task.test_rows
    if power != 1:
        sides = map(PrincipalAxes.of, task.problem().normalised)
        X, Y = (side.whitened(slice(None), side.rank, power) for side in sides)
    alignment = method.fit(X, Y, task.seeds, closed=True)
    if alignment.permutation is None:
        answers = alignment.space(X, Y).nearest(rows, 1)[0][:, 0]
    else:
        answers = alignment.permutation[rows]
    squares = np.empty(0)
    if alignment.trace and alignment.trace.steps:
        state = alignment.trace.steps[-1].state.astype(np.float64)
        squares = np.linalg.svd(state, compute_uv=False) ** 2
    return WhitenedFit(
        Score.of(task.is_gold(rows, answers)),
        alignment.has_collapsed(X, Y),
        100 * np.cumsum(squares) / squares.sum(),
    )
