"""Nearest neighbours across two aligned vocabularies, by cosine or CSLS (Conneau et al., 2018)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.mapping import unit

NEIGHBOURS = 10
# Past this many word pairs, crowding is computed only for the targets that can win.
PRUNING_PAIRS = 2**30
BOUND_STRIDE = 12


class Crowding:
    """CSLS's r: each word's mean cosine to its nearest `others`, computed when first asked for."""

    def __init__(self, words: Floats, others: Floats) -> None:
        self.words, self.others = words, others
        self.known = np.full(len(words), np.nan, words.dtype)

    def __getitem__(self, rows: Indices | slice) -> Floats:
        wanted = np.arange(len(self.words))[rows]
        missing = np.unique(wanted[np.isnan(self.known[wanted])])
        if len(missing):
            self.known[missing] = _mean_of_nearest(self.words[missing], self.others)
        return self.known[rows]

    @cached_property
    def _from_sample(self) -> Floats:
        return _mean_of_nearest(self.words, np.ascontiguousarray(self.others[::BOUND_STRIDE]))

    def lower_bounds(self) -> Floats:
        """The crowding where it is known; elsewhere that by a sample, which cannot be greater."""
        return np.where(np.isnan(self.known), self._from_sample, self.known)


def _mean_of_nearest(words: Floats, others: Floats) -> Floats:
    means: Floats = top_k(Scores.product(words, others), NEIGHBOURS)[1].mean(axis=1)
    return means


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """Unit rows of both languages in one space."""

    source: Floats
    target: Floats
    source_crowding: Crowding
    target_crowding: Crowding

    @classmethod
    def of(cls, source: Floats, target: Floats) -> "SharedSpace":
        source, target = unit(source), unit(target)
        return cls(source, target, Crowding(source, target), Crowding(target, source))

    def reversed(self) -> "SharedSpace":
        return SharedSpace(self.target, self.source, self.target_crowding, self.source_crowding)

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
            columns, values = top_k(
                Scores.product(doubled, self.target), k, self.target_crowding[:]
            )
        else:
            columns, values = self._pruned_nearest(doubled, k)
        return columns, values - self.source_crowding[rows][:, None]

    def similarities(self, rows: Indices, columns: Indices, similarity: str = "csls") -> Floats:
        """The similarity of each source row to the target in the same place of `columns`."""
        cosines: Floats = np.einsum("ij,ij->i", self.source[rows], self.target[columns])
        if similarity == "cosine":
            return cosines
        return 2 * cosines - self.source_crowding[rows] - self.target_crowding[columns]

    def _pruned_nearest(self, doubled: Floats, k: int) -> tuple[Indices, Floats]:
        """Search with optimistic scores, and make the winners' exact, until the exact ones win."""
        k = min(k, len(self.target))
        best, values = (
            np.empty((len(doubled), k), np.int32),
            np.empty((len(doubled), k), np.float32),
        )
        pending = np.arange(len(doubled))
        while len(pending):
            exact = ~np.isnan(self.target_crowding.known)
            scores = Scores.product(doubled[pending], self.target)
            columns, found = top_k(scores, 2 * k, self.target_crowding.lower_bounds())
            best[pending], values[pending] = columns[:, :k], found[:, :k]
            unsettled = ~exact[columns[:, :k]].all(axis=1)
            self.target_crowding[columns[unsettled]]
            pending = pending[unsettled]
        return best, values
