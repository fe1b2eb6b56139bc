"""Orthogonal Procrustes: one rotation, fitted to the seeds."""

import numpy as np

from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress


def procrustes(problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
    progress(0.0, "Fitting the rotation")
    seeds, dimension = len(problem.seeds), problem.source.shape[1]
    note = f"The seeds fix at most {seeds} of the rotation's {dimension} directions."
    return Alignment(
        *problem.rotation_maps(problem.seeds, rng), notes=(note,) if seeds < dimension else ()
    )
