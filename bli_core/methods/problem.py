"""What a method is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import Mapping, unit_centre_unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.matching.trace import Trace


@dataclass(frozen=True, eq=False)
class Problem:
    """Two raw float32 spaces in frequency order and (s, 2) seed rows: no word, no test pair.

    In a `closed` problem, every source row has exactly one partner among the target rows.
    """

    source: Floats
    target: Floats
    seeds: Indices
    closed: bool

    @cached_property
    def normalisers(self) -> tuple[Mapping, Mapping]:
        return unit_centre_unit(self.source), unit_centre_unit(self.target)

    @cached_property
    def normalised(self) -> tuple[Floats, Floats]:
        return self.normalisers[0](self.source), self.normalisers[1](self.target)

    def rotation_maps(self, pairs: Indices, rng: np.random.Generator) -> tuple[Mapping, Mapping]:
        """Maps that normalise both sides and rotate the source so that `pairs` lie closest."""
        source, target = self.normalised
        rotation = orthogonal_procrustes(source[pairs[:, 0]], target[pairs[:, 1]], rng)
        return self.normalisers[0].then("multiply", rotation), self.normalisers[1]


@dataclass(frozen=True, eq=False)
class Round:
    """One stage of an iterative system, such as "GOAT" or "Procrustes".

    `passed` is the (k, 2) pairs that it handed on. `predictions` is its forward answer for every
    source row, or -1 where it gave none.
    """

    stage: str
    passed: Indices
    predictions: Indices


@dataclass(frozen=True, eq=False)
class Alignment:
    """Maps of both sides into a shared space.

    A method that matches the words of a closed problem itself also gives `permutation`, the target
    row of every source row. That is then its answer, and the maps only serve to draw it.
    `collapsed` is None until the alignment has been judged: ask `Run.collapsed`.
    """

    source_map: Mapping
    target_map: Mapping
    permutation: Indices | None = None
    trace: Trace | None = None
    rounds: tuple[Round, ...] = ()
    converged: bool = True
    notes: tuple[str, ...] = ()
    collapsed: bool | None = None
