"""Doubly stochastic matrices: the points that Frank-Wolfe moves between."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bli_core.arrays import Floats, Indices
from bli_core.kernels.assignment import assign, assign_sparse
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import map_row_blocks

BALANCE_TOLERANCE = 1e-3
# Slicing a sparse matrix has a fixed cost, which large blocks spread.
SPARSE_BLOCK_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Plan:
    """`matrix + uniform * J`, where every entry of the barycentre J is 1 / size."""

    matrix: csr_array | Floats
    uniform: float = 0.0

    @classmethod
    def barycentre(cls, size: int) -> "Plan":
        return cls(csr_array((size, size), dtype=np.float32), 1.0)

    @classmethod
    def random(cls, size: int, rng: np.random.Generator) -> "Plan":
        """Halfway between the barycentre and a balanced uniform random matrix."""
        matrix = rng.random((size, size), np.float32)
        sums = matrix.sum(axis=0)
        while True:
            matrix /= sums
            matrix /= matrix.sum(axis=1, keepdims=True)
            sums = matrix.sum(axis=0)
            if np.abs(sums - 1).max() < BALANCE_TOLERANCE:
                matrix /= 2
                return cls(matrix, 0.5)

    @classmethod
    def permutation(cls, columns: Indices) -> "Plan":
        size = len(columns)
        ones = np.ones(size, np.float32)
        return cls(csr_array((ones, columns, np.arange(size + 1)), (size, size)))

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0])

    def rows(self, rows: slice | Indices = slice(None)) -> Floats:
        part = self.matrix[rows]
        dense: Floats = part if isinstance(part, np.ndarray) else part.toarray()
        return dense + self.uniform / self.size if self.uniform else dense

    def times(self, vectors: Floats) -> Floats:
        parts = map_row_blocks(
            lambda rows: self.matrix[rows] @ vectors, self.size, SPARSE_BLOCK_ROWS
        )
        product = np.concatenate(parts)
        if self.uniform:
            product += self.uniform * vectors.mean(axis=0, dtype=np.float64)
        return product

    def towards(self, other: "Plan", step_size: float) -> "Plan":
        if step_size in (0, 1):
            return other if step_size else self
        stay = np.float64(1 - step_size)
        return Plan(
            stay * self.matrix + (1 - stay) * other.matrix,
            float(stay * self.uniform + (1 - stay) * other.uniform),
        )

    def distance(self, other: "Plan") -> float:
        """The Frobenius distance over the root of the size."""
        uniform = self.uniform - other.uniform

        def squares(rows: slice) -> float:
            difference = self.matrix[rows] - other.matrix[rows]
            return float((difference**2).sum() + 2 * uniform * difference.sum() / self.size)

        squared = sum(map_row_blocks(squares, self.size, SPARSE_BLOCK_ROWS)) + uniform**2
        return float(np.sqrt(max(squared, 0) / self.size))

    def heaviest_columns(self) -> Indices:
        """Each row's largest entry, or -1 at the barycentre, where there is none."""
        if isinstance(self.matrix, np.ndarray):
            return np.asarray(self.matrix.argmax(axis=1), np.int32)
        heaviest = np.full(self.size, -1, np.int32)
        if self.matrix.nnz:
            weights, starts = self.matrix.data, self.matrix.indptr
            rows = np.repeat(np.arange(self.size), np.diff(starts))
            at_peak = weights == np.maximum.reduceat(weights, starts[:-1])[rows]
            heaviest[rows[at_peak]] = self.matrix.indices[at_peak]
        return heaviest

    def entropy(self) -> float:
        """The mean entropy of a row in bits: 0 for a permutation, log2(size) at the barycentre."""

        def bits(weights: Floats) -> float:
            return float(-(weights * np.log2(np.maximum(weights, 1e-30))).sum())

        if isinstance(self.matrix, np.ndarray):
            return sum(self._scores().map(lambda _, block: bits(block))) / self.size
        floor, absent = self.uniform / self.size, self.size**2 - int(self.matrix.nnz)
        return (bits(self.matrix.data + floor) + absent * bits(np.array([floor]))) / self.size

    def nearest_permutation(self) -> Indices:
        heaviest = self.heaviest_columns()
        if np.array_equal(np.sort(heaviest), np.arange(self.size)):
            return heaviest
        if isinstance(self.matrix, np.ndarray):
            return assign(self._scores()).columns
        return assign_sparse(self.matrix)

    def _scores(self) -> Scores:
        return Scores((self.size, self.size), self.rows)
