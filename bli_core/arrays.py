"""The array types that the core passes around, and a short `repr` for what holds them."""

from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def brief_repr(record: Any) -> str:
    """A dataclass on one line, with its arrays by their shape and its tuples by their length."""

    def brief(value: object) -> str:
        if isinstance(value, np.ndarray):
            return f"<array {value.shape}>"
        return f"<{len(value):,} items>" if isinstance(value, tuple) else repr(value)

    shown = (f"{each.name}={brief(getattr(record, each.name))}" for each in fields(record))
    return f"{type(record).__name__}({', '.join(shown)})"
