"""What a method gives back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bli_core.arrays import Floats, Indices, brief_repr
from bli_core.errors import InputError
from bli_core.inputs.conversion import MatrixLike, as_matrix
from bli_core.kernels.mapping import Mapping
from bli_core.matching.trace import Trace
from bli_core.methods.problem import Problem
from bli_core.retrieval.criterion import CRITERION_WORDS, unsupervised_criterion
from bli_core.retrieval.space import SharedSpace


@dataclass(frozen=True, eq=False)
class Round:
    """One stage of an iterative method, such as "GOAT" or "Procrustes".

    `passed` is the (k, 2) pairs that it handed on. `predictions` is its answer for every source
    row, or -1 where it gave none.
    """

    stage: str
    passed: Indices
    predictions: Indices

    __repr__ = brief_repr

    @classmethod
    def of(cls, stage: str, passed: Indices, answers: Indices, source_words: int) -> "Round":
        predictions = np.full(source_words, -1, np.int32)
        predictions[answers[:, 0]] = answers[:, 1]
        return cls(stage, passed.astype(np.int32), predictions)


@dataclass(frozen=True, eq=False)
class Alignment:
    """The result of `Method.fit`: maps of both languages into one space.

    Attributes
    ----------
    source_map, target_map : callable
        Each takes one side's raw float32 rows, preprocesses them and maps them.
    permutation : int array of shape (n,), or None
        The row of Y for each row of X, from a method that matched them all. Nearest neighbours
        under the maps can differ from it.
    trace : Trace or None
        The Frank-Wolfe steps of a graph method, with the objective after each.
    rounds : tuple of Round
        The pairs and the answers of each stage of an iterative method.
    converged : bool
        False if the method stopped at its limit, or failed the unsupervised criterion.
    notes : tuple of str
        Warnings and remarks.
    collapsed : bool or None
        The unsupervised criterion's verdict, if it is known. `has_collapsed` always gives it.

    Examples
    --------
    >>> from bli_core import Procrustes
    >>> X = np.random.default_rng(0).standard_normal((100, 4))
    >>> alignment = Procrustes().fit(X, -X, seeds="all")
    >>> np.allclose(*alignment.transform(X, -X), atol=1e-5)
    True
    """

    source_map: Mapping
    target_map: Mapping
    permutation: Indices | None = None
    trace: Trace | None = None
    rounds: tuple[Round, ...] = ()
    converged: bool = True
    notes: tuple[str, ...] = ()
    collapsed: bool | None = None

    @classmethod
    def linear(
        cls,
        preprocessing: tuple[Mapping, Mapping],
        matrices: tuple[Floats, Floats | None],
        **fields: Any,
    ) -> "Alignment":
        # Each side's preprocessing, followed by its matrix if it has one.
        source_map, target_map = (
            first if matrix is None else first.then("multiply", matrix)
            for first, matrix in zip(preprocessing, matrices, strict=True)
        )
        return cls(source_map, target_map, **fields)

    def __repr__(self) -> str:
        matched = "None" if self.permutation is None else f"<{len(self.permutation):,} rows>"
        return (
            f"Alignment(dimensions={self._dimensions}, permutation={matched}, "
            f"converged={self.converged}, notes=<{len(self.notes)}>)"
        )

    def with_notes(self, *notes: str) -> "Alignment":
        return replace(self, notes=(*self.notes, *notes))

    def transform(self, X: MatrixLike, Y: MatrixLike) -> tuple[Floats, Floats]:
        """Both sides in the shared space, as float32 rows of unit length.

        X and Y are raw vectors of the two languages. They may hold other words than `fit` saw.
        """
        source, target = self._checked(X, Y)
        return self.source_map.then("unit")(source), self.target_map.then("unit")(target)

    def space(self, X: MatrixLike, Y: MatrixLike) -> SharedSpace:
        """The result of `transform` as a `SharedSpace`, which finds translations by CSLS."""
        return SharedSpace.unscaled(*self.transform(X, Y))

    def preprocess(self, X: MatrixLike, Y: MatrixLike) -> tuple[Floats, Floats]:
        """Both sides as the method normalises them, before `matrices` are applied."""
        source, target = self._checked(X, Y)
        return self.source_map.split()[0](source), self.target_map.split()[0](target)

    @property
    def matrices(self) -> tuple[Floats, Floats] | None:
        """The source's and the target's matrix, or None if a map is not linear.

        They multiply the rows of `preprocess` from the right. An unmapped side has the identity.
        """
        (before, source), (other_before, target) = self.source_map.split(), self.target_map.split()
        operations = {layer.operation for layer in before.layers + other_before.layers}
        if source is None or not operations <= {"unit", "add"}:
            return None
        return source, np.eye(source.shape[1], dtype=np.float32) if target is None else target

    def has_collapsed(self, X: MatrixLike, Y: MatrixLike) -> bool:
        """Whether the fit of X and Y failed, by the unsupervised criterion. It needs no pairs."""
        if self.collapsed is not None:
            return self.collapsed
        problem = Problem.of(X, Y, None, None)
        source, target = problem.source[:CRITERION_WORDS], problem.target[:CRITERION_WORDS]
        normalised = problem.normalisers[0](source), problem.normalisers[1](target)
        return unsupervised_criterion(*normalised, self.space(source, target)).collapsed

    @property
    def _dimensions(self) -> tuple[int | None, int | None]:
        source = self.source_map.dimension
        return source, self.target_map.dimension or source

    def _checked(self, X: MatrixLike, Y: MatrixLike) -> tuple[Floats, Floats]:
        sides = as_matrix(X, "X", allow_zeros=True), as_matrix(Y, "Y", allow_zeros=True)
        for name, side, fitted in zip("XY", sides, self._dimensions, strict=True):
            if fitted not in (None, side.shape[1]):
                raise InputError(f"{name} has {side.shape[1]} dimensions; the fit had {fitted}.")
        return sides
