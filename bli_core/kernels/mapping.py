"""Maps from a language's raw vectors into a shared space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile

import numpy as np

from bli_core.arrays import Floats
from bli_core.kernels.threads import map_row_blocks


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length one. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    real = np.result_type(vectors, np.float32)
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1).astype(real)[:, None]
    return scaled


OPERATIONS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "unit": lambda vectors, _: unit(vectors),
    "add": np.add,
    "multiply": np.matmul,
    "prelu": lambda vectors, slope: np.where(vectors > 0, vectors, slope * vectors),
    "tanh": lambda vectors, _: np.tanh(vectors),
}


@dataclass(frozen=True, eq=False)
class Layer:
    """One of `OPERATIONS`, with its vector or matrix."""

    operation: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Mapping:
    """Preprocessing and map in one, as layers applied in order to float32 rows."""

    layers: tuple[Layer, ...] = ()

    def __repr__(self) -> str:
        return f"Mapping({', '.join(layer.operation for layer in self.layers)})"

    def then(self, operation: str, values: Floats | None = None) -> "Mapping":
        layer = Layer(operation, np.array([] if values is None else values, np.float32, order="C"))
        return Mapping((*self.layers, layer))

    @property
    def dimension(self) -> int | None:
        """The dimension of the vectors that it takes, or None if it takes any."""
        return next((len(layer.values) for layer in self.layers if layer.values.size), None)

    def split(self) -> tuple["Mapping", Floats | None]:
        """The layers before the closing matrix products, and their one matrix, if there is any."""
        last = list(takewhile(lambda layer: layer.operation == "multiply", self.layers[::-1]))
        matrix = reduce(np.matmul, [layer.values for layer in last[::-1]]) if last else None
        return Mapping(self.layers[: len(self.layers) - len(last)]), matrix

    def __call__(self, vectors: Floats) -> Floats:
        """Each block of rows passes through all the layers while it is in the cache."""
        empty = self._of_block(vectors[:0])
        mapped = np.empty((len(vectors), empty.shape[1]), empty.dtype)
        map_row_blocks(
            lambda rows: np.copyto(mapped[rows], self._of_block(vectors[rows])), len(mapped)
        )
        return mapped

    def _of_block(self, vectors: Floats) -> Floats:
        for layer in self.layers:
            vectors = OPERATIONS[layer.operation](vectors, layer.values)
        return vectors


UNIT = Mapping().then("unit")


def unit_centre_unit(vectors: Floats) -> Mapping:
    """The papers' normalisation, with the mean of `vectors`: unit length, centred, unit again."""
    sums = map_row_blocks(lambda rows: unit(vectors[rows]).sum(0, np.float64), len(vectors))
    mean = np.sum(sums, axis=0) / len(vectors)
    return UNIT.then("add", -mean).then("unit")
