"""Orthogonal Procrustes."""

import numpy as np

from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.problem import Problem
from bli_core.progress import Progress


class Procrustes(Method):
    """Rotates one space onto the other so that the seeds lie closest.

    The orthogonal W minimises ‖XW - Y‖ over the seeds, after both sides are scaled to unit length,
    centred and scaled again. It needs at least as many seeds as dimensions to determine W.
    """

    name, label, paper = "procrustes", "Procrustes", "Schönemann, 1966"
    fewest_seeds = 1
    needs_equal_dimensions = True

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        progress(0.0, "Fitting the rotation")
        seeds, dimension = len(problem.seeds), problem.source.shape[1]
        note = f"The seeds fix at most {seeds} of the rotation's {dimension} directions."
        matrices = problem.procrustes(problem.seeds, rng), None
        return Alignment.linear(problem.normalisers, matrices, notes=(note,) * (seeds < dimension))
