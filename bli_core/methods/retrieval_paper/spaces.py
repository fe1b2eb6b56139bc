"""Preparing both spaces for a linear method, and wrapping up its matrices."""

from bli_core.arrays import Floats
from bli_core.kernels.mapping import UNIT, Mapping
from bli_core.methods.problem import Alignment, Problem


def prepared(
    problem: Problem, centred: bool, otherwise: Mapping = UNIT
) -> tuple[tuple[Mapping, Mapping], Floats, Floats]:
    """Both sides' preprocessing, and their vectors after it."""
    if centred:
        return problem.normalisers, *problem.normalised
    return (otherwise, otherwise), otherwise(problem.source), otherwise(problem.target)


def linear_alignment(
    preprocessing: tuple[Mapping, Mapping],
    matrices: tuple[Floats, Floats | None],
    notes: tuple[str, ...],
    converged: bool = True,
) -> Alignment:
    """Each side's preprocessing followed by its matrix, if it has one."""
    source_map, target_map = (
        first if matrix is None else first.then("multiply", matrix)
        for first, matrix in zip(preprocessing, matrices, strict=True)
    )
    return Alignment(source_map, target_map, converged=converged, notes=notes)
