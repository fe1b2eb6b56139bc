"""A task whose spaces have had their strongest directions turned down."""

from dataclasses import replace

import numpy as np

from bli_core.arrays import Floats
from bli_core.evaluation.task import Task
from bli_core.kernels.whitening import PrincipalAxes

POWERS = (1.0, 0.85, 0.7, 0.55, 0.4)


def flattened_task(task: Task, power: float) -> Task:
    """Both spaces with their singular values raised to `power`. At 1 they are left alone."""
    if power == 1:
        return task
    spectra = map(PrincipalAxes.of, task.problem().normalised)
    source, target = (
        replace(side, matrix=spectrum.whitened(slice(None), spectrum.rank, power))
        for side, spectrum in zip((task.source, task.target), spectra, strict=True)
    )
    return replace(task, source=source, target=target)


def objective_shares(state: Floats) -> Floats:
    """The percentage of the objective ‖M‖² in M's strongest 1, 2, 3, ... directions."""
    squares = np.linalg.svd(state.astype(np.float64), compute_uv=False) ** 2
    shares: Floats = 100 * np.cumsum(squares) / squares.sum()
    return shares
