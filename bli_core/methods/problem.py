"""What a method is given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices, brief_repr
from bli_core.errors import InputError
from bli_core.inputs.conversion import as_matrix
from bli_core.kernels.mapping import UNIT, Mapping, unit_centre_unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods.seeds import as_seed_rows

# Unless every row is matched, this many frequent words of each side are, beside the seeds.
OPEN_GRAPH_WORDS = 4000
MOST_ROWS_MATCHED_UNASKED = 10_000
# How many of each side's words the mapping baselines search, by preset.
SEARCHED_WORDS = {"fast": 20_000, "paper": 200_000}


@dataclass(frozen=True)
class Size:
    """What a method's cost depends on: words a side, dimensions, seeds and the words to match."""

    words: int
    dimensions: tuple[int, int]
    seeds: int
    nodes: int

    @property
    def dimension(self) -> int:
        return max(self.dimensions)

    def cut_to(self, words: int) -> "Size":
        return replace(self, words=words, nodes=min(self.nodes, words))

    def product_seconds(self, rows: int, columns: int) -> float:
        """About how long a pass over a (rows, columns) block of cosines takes on two cores."""
        return rows * columns * (self.dimension + 100) / 1.3e11

    def induction_seconds(self, ranked: int, searched: int) -> float:
        """The same for the best matches of `ranked` words a side among `searched` words."""
        words = min(self.words, searched)
        return self.product_seconds(words, min(words, 2 * (30_000 + ranked)))


@dataclass(frozen=True, eq=False)
class Problem:
    """Two raw float32 matrices in frequency order and (k, 2) seed rows: no word, no test pair.

    `closed` is that of `Method.fit`.
    """

    source: Floats
    target: Floats
    seeds: Indices
    closed: bool | None
    notes: tuple[str, ...] = ()

    __repr__ = brief_repr

    @classmethod
    def of(cls, X: object, Y: object, seeds: object, closed: bool | None) -> "Problem":
        """The one place where a method's input is converted and checked."""
        source, target = as_matrix(X, "X"), as_matrix(Y, "Y")
        counts = len(source), len(target)
        if not min(counts):
            raise InputError("X and Y must each have at least one row.")
        if closed and counts[0] != counts[1]:
            raise InputError(
                f"A closed problem has equally many rows, not {counts[0]:,} and {counts[1]:,}."
            )
        rows, notes = as_seed_rows(seeds, X, Y, counts)
        return cls(source, target, rows, closed, tuple(notes))

    @property
    def wants_permutation(self) -> bool:
        """Whether a method that matches words should match every row."""
        if self.closed is None:
            return len(self.source) == len(self.target) <= MOST_ROWS_MATCHED_UNASKED
        return self.closed

    @property
    def size(self) -> Size:
        words = max(len(self.source), len(self.target))
        dimensions = self.source.shape[1], self.target.shape[1]
        seeds = len(self.seeds)
        nodes = max(words - seeds, 0) if self.wants_permutation else min(words, OPEN_GRAPH_WORDS)
        return Size(words, dimensions, seeds, nodes)

    @cached_property
    def normalisers(self) -> tuple[Mapping, Mapping]:
        return unit_centre_unit(self.source), unit_centre_unit(self.target)

    @cached_property
    def normalised(self) -> tuple[Floats, Floats]:
        return self.normalisers[0](self.source), self.normalisers[1](self.target)

    def prepared(
        self, centred: bool, otherwise: Mapping = UNIT
    ) -> tuple[tuple[Mapping, Mapping], Floats, Floats]:
        """Both sides' preprocessing, and their vectors after it."""
        if centred:
            return self.normalisers, *self.normalised
        return (otherwise, otherwise), otherwise(self.source), otherwise(self.target)

    def procrustes(self, pairs: Indices, rng: np.random.Generator) -> Floats:
        """The orthogonal map of the normalised source that brings `pairs` closest."""
        source, target = self.normalised
        rotation = orthogonal_procrustes(source[pairs[:, 0]], target[pairs[:, 1]], rng)
        return rotation.astype(np.float32)

    def too_few_words(self, words: int, purpose: str) -> tuple[str, ...]:
        """A note, if a side has fewer than the `words` that a preset takes for `purpose`."""
        if (fewest := min(len(self.source), len(self.target))) >= words:
            return ()
        return (
            f"The preset takes {words:,} words {purpose}; a side has only {fewest:,}, all used.",
        )
