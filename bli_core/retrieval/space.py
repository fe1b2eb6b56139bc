"""Nearest neighbours across two aligned vocabularies, by cosine or CSLS (Conneau et al., 2018)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bli_core.arrays import Floats, Indices
from bli_core.errors import InputError
from bli_core.kernels.mapping import UNIT
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import Best, top_k, top_k_both_ways
from bli_core.progress import Progress, silent
from bli_core.retrieval.csls_penalty import NEIGHBOURS, CSLSPenalty, mean_of_nearest
from bli_core.retrieval.pairs import mutual_pairs
from bli_core.retrieval.settings import Retrieval
from bli_core.retrieval.shortlists import best_from_lists

# Past this many word pairs, the penalty is computed only for the targets that can win.
PRUNING_PAIRS = 2**30
# Cosine lists this much longer, for each answer, leave little for a second search.
LISTED_PER_ANSWER = 2


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """Two languages in one space, and the searches across them.

    CSLS is `2 cos(x, y) - r(x) - r(y)`, where the penalty r is a word's mean cosine to its 10
    nearest words of the other language. Every search is exact.

    Attributes
    ----------
    source, target : float32 arrays of shape (n, d) and (m, d)
        The mapped vectors, of unit length.

    Examples
    --------
    >>> from bli_core import Procrustes
    >>> X, Y = np.eye(3), np.eye(3)[::-1]
    >>> space = Procrustes().fit(X, Y, [(0, 2), (1, 1), (2, 0)]).space(X, Y)
    >>> space.nearest([0, 1], k=1)[0].tolist()
    [[2], [1]]
    """

    source: Floats
    target: Floats
    source_penalty: CSLSPenalty
    target_penalty: CSLSPenalty

    def __repr__(self) -> str:
        return f"SharedSpace(source={self.source.shape}, target={self.target.shape})"

    @classmethod
    def of(cls, source: Floats, target: Floats, neighbours: int = NEIGHBOURS) -> "SharedSpace":
        return cls.unscaled(UNIT(source), UNIT(target), neighbours)

    @classmethod
    def unscaled(
        cls, source: Floats, target: Floats, neighbours: int = NEIGHBOURS
    ) -> "SharedSpace":
        penalties = CSLSPenalty(source, target, neighbours), CSLSPenalty(target, source, neighbours)
        return cls(source, target, *penalties)

    def reversed(self) -> "SharedSpace":
        """The same space, searched from the target to the source."""
        return SharedSpace(self.target, self.source, self.target_penalty, self.source_penalty)

    @property
    def small(self) -> bool:
        # A pass over all pairs of words then takes a few seconds at most.
        return len(self.source) * len(self.target) <= PRUNING_PAIRS

    def nearest(self, rows: ArrayLike, k: int, similarity: str = "csls") -> Best:
        """The k best targets of some source rows, by "csls" or "cosine", and their similarities.

        Both are arrays of shape (len(rows), k), best first.
        """
        if (rows := np.ravel(rows)).size and rows.dtype.kind not in "iu":
            raise InputError(f"Give the rows as whole numbers, not as {rows.dtype}.")
        rows, k = rows.astype(np.intp), self._clamped(k)
        if Retrieval(similarity).similarity == "cosine":
            return top_k(Scores.product(self.source[rows], self.target), k)
        doubled = 2 * self.source[rows]
        if self.small:
            columns, values = top_k(Scores.product(doubled, self.target), k, self.target_penalty[:])
        else:
            columns, values = self._pruned_nearest(doubled, k)
        return columns, values - self.source_penalty[rows][:, None]

    def nearest_of_all(self, k: int, progress: Progress = silent) -> Best:
        """`nearest` by CSLS for every source word, computing most cosines only once."""
        k = self._clamped(k)
        return self._from_shortlists(*self._shortlists(k, progress), k)

    def best_both_ways(
        self, words: int | None = None, progress: Progress = silent
    ) -> tuple[Indices, Indices]:
        """By CSLS, each source's best target and each target's best source.

        `words` limits both to a side's first words. Their answers may still be any word.
        """
        if words is None or self.small:
            there, back = self._shortlists(self._clamped(1), progress)
            targets = self._from_shortlists(there, back, 1)[0]
            sources = self.reversed()._from_shortlists(back, there, 1)[0]
        else:
            progress(0.0, "Searching both ways")
            targets, sources = (
                side.nearest(np.arange(len(side.source))[:words], 1)[0]
                for side in (self, self.reversed())
            )
        return targets[:words, 0], sources[:words, 0]

    def mutual_neighbours(self, words: int | None = None, progress: Progress = silent) -> Indices:
        """The (k, 2) rows that are each other's best by CSLS, among each side's first `words`."""
        return mutual_pairs(*self.best_both_ways(words, progress))

    def similarities(self, rows: Indices, columns: Indices, similarity: str = "csls") -> Floats:
        """The similarity of each source row to the target in the same place of `columns`."""
        cosines: Floats = np.einsum("ij,ij->i", self.source[rows], self.target[columns])
        if Retrieval(similarity).similarity == "cosine":
            return cosines
        return 2 * cosines - self.source_penalty[rows] - self.target_penalty[columns]

    def _clamped(self, k: int) -> int:
        # The compiled search checks no bounds.
        if min(k, len(self.source), len(self.target)) < 1:
            raise InputError("A search needs k of at least 1, and a word on each side.")
        return min(k, len(self.target))

    def _shortlists(self, k: int, progress: Progress) -> tuple[Best, Best]:
        """Each side's nearest by cosine, from one pass, which also gives every penalty."""
        penalties = self.source_penalty, self.target_penalty
        length = max(penalty.neighbours for penalty in penalties) + LISTED_PER_ANSWER * k
        lists = top_k_both_ways(Scores.product(self.source, self.target), length, progress)
        for penalty, (_, cosines) in zip(penalties, lists, strict=True):
            penalty.known[:] = mean_of_nearest(cosines, penalty.neighbours)
        return lists

    def _from_shortlists(self, there: Best, back: Best, k: int) -> Best:
        columns, values = best_from_lists(
            self.source, self.target, there, back, self.target_penalty[:], k
        )
        return columns, values - self.source_penalty[:][:, None]

    def _pruned_nearest(self, doubled: Floats, k: int) -> tuple[Indices, Floats]:
        """Search with optimistic scores, and make the winners' exact, until the exact ones win."""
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
