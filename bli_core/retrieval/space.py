"""Nearest neighbours across two aligned vocabularies, by cosine or CSLS (Conneau et al., 2018)."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import UNIT
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.retrieval.csls_penalty import NEIGHBOURS, CSLSPenalty

# Past this many word pairs, crowding is computed only for the targets that can win.
PRUNING_PAIRS = 2**30


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """Unit rows of both languages in one space."""

    source: Floats
    target: Floats
    source_penalty: CSLSPenalty
    target_penalty: CSLSPenalty

    @classmethod
    def of(cls, source: Floats, target: Floats, neighbours: int = NEIGHBOURS) -> "SharedSpace":
        return cls.unscaled(UNIT(source), UNIT(target), neighbours)

    @classmethod
    def unscaled(
        cls, source: Floats, target: Floats, neighbours: int = NEIGHBOURS
    ) -> "SharedSpace":
        """The rows at their own lengths, so that dot products stand in for cosines."""
        crowding = CSLSPenalty(source, target, neighbours), CSLSPenalty(target, source, neighbours)
        return cls(source, target, *crowding)

    def reversed(self) -> "SharedSpace":
        return SharedSpace(self.target, self.source, self.target_penalty, self.source_penalty)

    @property
    def small(self) -> bool:
        """Whether a pass over all pairs of words takes a few seconds at most."""
        return len(self.source) * len(self.target) <= PRUNING_PAIRS

    def nearest(self, rows: Indices, k: int, similarity: str = "csls") -> tuple[Indices, Floats]:
        """The k best targets of each source row and their similarities, best first."""
        if similarity == "cosine":
            return top_k(Scores.product(self.source[rows], self.target), k)
        doubled = 2 * self.source[rows]
        if self.small:
            columns, values = top_k(Scores.product(doubled, self.target), k, self.target_penalty[:])
        else:
            columns, values = self._pruned_nearest(doubled, k)
        return columns, values - self.source_penalty[rows][:, None]

    def similarities(self, rows: Indices, columns: Indices, similarity: str = "csls") -> Floats:
        """The similarity of each source row to the target in the same place of `columns`."""
        cosines: Floats = np.einsum("ij,ij->i", self.source[rows], self.target[columns])
        if similarity == "cosine":
            return cosines
        return 2 * cosines - self.source_penalty[rows] - self.target_penalty[columns]

    def _pruned_nearest(self, doubled: Floats, k: int) -> tuple[Indices, Floats]:
        """Search with optimistic scores, and make the winners' exact, until the exact ones win."""
        k = min(k, len(self.target))
        best, values = (
            np.empty((len(doubled), k), np.int32),
            np.empty((len(doubled), k), np.float32),
        )
        pending = np.arange(len(doubled))
        while len(pending):
            exact = ~np.isnan(self.target_penalty.known)
            scores = Scores.product(doubled[pending], self.target)
            columns, found = top_k(scores, k + k // 4, self.target_penalty.lower_bounds())
            best[pending], values[pending] = columns[:, :k], found[:, :k]
            unsettled = ~exact[columns[:, :k]].all(axis=1)
            self.target_penalty[columns[unsettled]]
            pending = pending[unsettled]
        return best, values
