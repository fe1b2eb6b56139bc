"""How many neighbours a word shares with its translation. No alignment takes part."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.neighbour_spectrum import nearest_others
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.task import Task, among
from bli_core.progress import Progress, silent

NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Overlap:
    """For each of `pairs`, the nearest words of both its sides, each in its own language.

    `links[pair, i, j]` is whether the dictionary pairs source neighbour i with target neighbour j.
    """

    pairs: Indices
    sources: Indices
    targets: Indices
    links: Mask

    @property
    def shared(self) -> Indices:
        """How many of each word's neighbours have a translation among its translation's."""
        counts: Indices = self.links.any(axis=2).sum(axis=1)
        return counts

    def places(self, rows: Indices) -> Indices:
        """Where source rows that have a translation stand in `pairs`."""
        return np.searchsorted(self.pairs[:, 0], rows)


def overlap(task: Task, progress: Progress = silent) -> Overlap:
    """Of every word that has a translation, with the first that `translations` gives.

    Only words of the dictionary count as neighbours, since no other could be seen to be shared.
    """
    known = np.concatenate([task.gold, task.seeds, task.listed])
    pairs = known[np.unique(known[:, 0], return_index=True)[1]]
    neighbours = []
    for side, vectors in enumerate((task.source, task.target)):
        progress(side / 2, "Finding neighbours")
        pool = np.unique(known[:, side])
        normalised = task.problem().normalisers[side](vectors.matrix[pool])
        places = pool.searchsorted(pairs[:, side])
        neighbours.append(pool[nearest_others(normalised, places, NEIGHBOURS)])
    sources, targets = neighbours
    links = among(known, sources.ravel(), np.repeat(targets, sources.shape[1], axis=0))
    return Overlap(pairs, sources, targets, links.reshape(*sources.shape, targets.shape[1]))
