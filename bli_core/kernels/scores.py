"""A score matrix that is never held whole unless it is small."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.threads import BLOCK_ROWS, map_row_blocks

T = TypeVar("T")

BLOCK_ENTRIES = 2**22
TILE_COLUMNS = 2048
HELD_ENTRIES = 2**27
# A sparse plan keeps about this many entries at most.
PLAN_ENTRIES = 2**25


@dataclass(frozen=True, eq=False)
class Scores:
    """A matrix that yields its rows on request, as C-ordered arrays that must not be written to.

    `form` is `(left, middle, right)` if it is computed as `left @ middle @ right.T`.
    """

    shape: tuple[int, int]
    rows: Callable[[slice | Indices], Floats]
    form: tuple[Floats, Floats | None, Floats] | None = None

    @classmethod
    def of(cls, matrix: Floats) -> "Scores":
        return cls((matrix.shape[0], matrix.shape[1]), np.ascontiguousarray(matrix).__getitem__)

    @classmethod
    def product(cls, left: Floats, right: Floats, middle: Floats | None = None) -> "Scores":
        """`left @ middle @ right.T`, for one pass: each block is computed when it is asked for."""

        def rows(part: slice | Indices) -> Floats:
            return (left[part] if middle is None else left[part] @ middle) @ right.T

        return cls((len(left), len(right)), rows, (left, middle, right))

    def held(self) -> "Scores":
        """The same scores for many passes: a product is computed once, if it fits."""
        if self.form is None:
            return self
        left, middle, right = self.form
        left = left if middle is None else multiply(left, middle)
        if len(left) * len(right) > HELD_ENTRIES:
            return Scores.product(left, right)
        return Scores.of(multiply(left, right.T))

    def take(self, rows: Indices) -> "Scores":
        return Scores((len(rows), self.shape[1]), lambda part: self.rows(rows[part]))

    @property
    def dtype(self) -> np.dtype[np.floating]:
        return self.rows(slice(0, 0)).dtype

    def tiles(self, rows: slice) -> Iterator[tuple[int, Floats]]:
        """Some rows in pieces, each with its first column. A product's pieces fit the cache."""
        if self.form is None or self.form[1] is not None:
            yield 0, self.rows(rows)
            return
        left, _, right = self.form
        for first in range(0, len(right), TILE_COLUMNS):
            yield first, left[rows] @ right[first : first + TILE_COLUMNS].T

    def map(self, work: Callable[[slice, Floats], T]) -> list[T]:
        """`work(rows, block)` for each block of rows, on all cores."""
        block_rows = min(max(BLOCK_ENTRIES // self.shape[1], 64), BLOCK_ROWS)
        return map_row_blocks(lambda rows: work(rows, self.rows(rows)), self.shape[0], block_rows)

    def extremes(self) -> tuple[float, float]:
        """The smallest and the largest score."""
        lows, highs = zip(*self.map(lambda _, block: (block.min(), block.max())), strict=True)
        return float(min(lows)), float(max(highs))


def multiply(left: Floats, right: Floats) -> Floats:
    """`left @ right`, on the threads of `map_row_blocks`."""
    product = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    map_row_blocks(lambda rows: np.matmul(left[rows], right, out=product[rows]), len(left))
    return product
