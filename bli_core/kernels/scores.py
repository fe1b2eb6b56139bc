"""A score matrix that is never held whole unless it is small."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.threads import BLOCK_ROWS, map_row_blocks

T = TypeVar("T")

BLOCK_ENTRIES = 2**24
HELD_ENTRIES = 2**27


@dataclass(frozen=True, eq=False)
class Scores:
    """A matrix that yields its rows on request, as C-ordered arrays that must not be written to."""

    shape: tuple[int, int]
    rows: Callable[[slice | Indices], Floats]

    @classmethod
    def of(cls, matrix: Floats) -> "Scores":
        return cls((matrix.shape[0], matrix.shape[1]), np.ascontiguousarray(matrix).__getitem__)

    @classmethod
    def product(cls, left: Floats, right: Floats) -> "Scores":
        """`left @ right.T`, for one pass: each block is computed when it is asked for."""
        return cls((len(left), len(right)), lambda rows: left[rows] @ right.T)

    @classmethod
    def held_product(cls, left: Floats, right: Floats) -> "Scores":
        """`left @ right.T`, for many passes: computed once, if it fits in `HELD_ENTRIES`."""
        if len(left) * len(right) > HELD_ENTRIES:
            return cls.product(left, right)
        return cls.of(multiply(left, right.T))

    @property
    def block_rows(self) -> int:
        return min(max(BLOCK_ENTRIES // self.shape[1], 32), BLOCK_ROWS)

    def map(self, work: Callable[[slice, Floats], T]) -> list[T]:
        """`work(rows, block)` for each block of rows, on all cores."""
        return map_row_blocks(
            lambda rows: work(rows, self.rows(rows)), self.shape[0], self.block_rows
        )

    def extremes(self) -> tuple[float, float]:
        """The smallest and the largest score."""
        lows, highs = zip(*self.map(lambda _, block: (block.min(), block.max())), strict=True)
        return float(min(lows)), float(max(highs))


def multiply(left: Floats, right: Floats) -> Floats:
    """`left @ right`, on the threads of `map_row_blocks`."""
    product = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    map_row_blocks(lambda rows: np.matmul(left[rows], right, out=product[rows]), len(left))
    return product
