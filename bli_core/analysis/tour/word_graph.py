"""A dozen words as a graph in each language, and how well a pairing makes the two agree."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.tour.words import TourWords
from bli_core.arrays import Floats, Mask
from bli_core.kernels.threads import single_threaded_blas

WORDS_A_TOPIC = 4
# No node is in two swaps, and each crosses from one topic to another.
SWAPS = ((0, 4), (1, 8), (5, 9), (2, 6), (3, 10), (7, 11))


@dataclass(frozen=True, eq=False)
class WordGraphs:
    """Node i pairs `source_words[i]` with `target_words[i]`. The matrices hold cosines."""

    source_words: list[str]
    target_words: list[str]
    source: Floats
    target: Floats

    def swapped(self, count: int) -> "WordGraphs":
        """A wrong pairing, in which the first `count` of `SWAPS` exchange their translations."""
        order = np.arange(len(self.target))
        for first, second in SWAPS[:count]:
            order[[first, second]] = second, first
        words = [self.target_words[node] for node in order]
        return WordGraphs(self.source_words, words, self.source, self.target[np.ix_(order, order)])

    def links(self, count: int) -> tuple[Mask, Mask]:
        """Each language's `count` strongest links, above the diagonal."""
        return _strongest(self.source, count), _strongest(self.target, count)

    def shared(self, count: int) -> int:
        return int(np.logical_and(*self.links(count)).sum())

    def shared_by_chance(self, count: int) -> float:
        """The mean of `shared` over all pairings."""
        nodes = len(self.source)
        return count**2 / (nodes * (nodes - 1) / 2)


@single_threaded_blas()
def word_graphs(tour: TourWords, word: str) -> WordGraphs:
    places = tour.topics(word)[:, :WORDS_A_TOPIC].ravel()
    source, target = tour.vectors(places)
    return WordGraphs(*tour.words(places), source @ source.T, target @ target.T)


def _strongest(cosines: Floats, count: int) -> Mask:
    rows, columns = np.triu_indices(len(cosines), 1)
    kept = np.argsort(-cosines[rows, columns])[:count]
    links = np.zeros(cosines.shape, bool)
    links[rows[kept], columns[kept]] = True
    return links
