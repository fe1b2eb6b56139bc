"""The CSLS penalty r: each word's mean cosine to its nearest words of the other language."""

from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import map_row_blocks
from bli_core.kernels.topk import block_top_k, like_rows_together, top_k

NEIGHBOURS = 10
GROUP_WORDS = 512
# A group's bounds come from this share of the other language.
SEARCHED_SHARE = 0.03


def mean_of_nearest(cosines: Floats, neighbours: int = NEIGHBOURS) -> Floats:
    """The penalties of words whose greatest cosines are given, in falling order."""
    penalties: Floats = cosines[:, :neighbours].mean(axis=1)
    return penalties


class CSLSPenalty:
    """The penalties of `words` among `others`, each computed when it is first asked for."""

    def __init__(self, words: Floats, others: Floats, neighbours: int = NEIGHBOURS) -> None:
        self.words, self.others, self.neighbours = words, others, min(neighbours, len(others))
        self.known = np.full(len(words), np.nan, words.dtype)

    def __getitem__(self, rows: Indices | slice) -> Floats:
        wanted = np.arange(len(self.words))[rows]
        missing = np.unique(wanted[np.isnan(self.known[wanted])])
        if len(missing):
            cosines = Scores.product(self.words[missing], self.others)
            self.known[missing] = mean_of_nearest(
                top_k(cosines, self.neighbours)[1], self.neighbours
            )
        return self.known[rows]

    def lower_bounds(self) -> Floats:
        """The penalty where it is known; elsewhere that among fewer others, which is no greater."""
        return np.where(np.isnan(self.known), self._by_likely_neighbours, self.known)

    @cached_property
    def _by_likely_neighbours(self) -> Floats:
        """Each group of like words is compared with the others that lie nearest to its mean."""
        order, bounds = like_rows_together(self.words, GROUP_WORDS), np.empty_like(self.known)
        searched = max(int(SEARCHED_SHARE * len(self.others)), self.neighbours)
        starts = np.arange(0, len(order), GROUP_WORDS)
        sums = np.add.reduceat(self.words[order], starts)
        likely = np.concatenate(
            Scores.product(sums, self.others).map(
                lambda _, block: np.argpartition(block, -searched)[:, -searched:].copy()
            )
        )

        def bound(group: slice) -> None:
            cosines = self.words[order[group]] @ self.others[likely[group.start // GROUP_WORDS]].T
            bounds[order[group]] = mean_of_nearest(
                block_top_k(cosines, self.neighbours, None)[1], self.neighbours
            )

        map_row_blocks(bound, len(order), GROUP_WORDS)
        return bounds
