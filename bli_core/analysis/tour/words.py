"""The words that the tour's experiments share."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from bli_core.analysis.coarse_words import CoarseWords
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.protocols import closed_task
from bli_core.evaluation.task import Task
from bli_core.inputs.bundled import bundled_dictionary, bundled_vectors
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import one_to_one
from bli_core.inputs.vectors import Vectors
from bli_core.kernels.mapping import unit_centre_unit
from bli_core.methods.procrustes import Procrustes

# Every bundled dictionary has this many one-to-one pairs. Those after the seeds are the test.
PAIRS = 1500
SEEDS = 1000
TOPICS = 3
TOPIC_WORDS = 15
SMALL_PAIRS = 800
FEW_SEEDS = 25


@cache
def _normalised(code: str) -> Vectors:
    raw = bundled_vectors(code)
    return Vectors(code, raw.words, unit_centre_unit(raw.matrix)(raw.matrix))


@dataclass(frozen=True)
class TourWords:
    """Two bundled languages by code, normalised, with their first one-to-one pairs.

    A place is a pair's position in `pairs`.
    """

    source_code: str
    target_code: str

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        """A worker is sent the codes only, and keeps what it has worked out for them."""
        return tour_words, (self.source_code, self.target_code)

    @property
    def source(self) -> Vectors:
        return _normalised(self.source_code)

    @property
    def target(self) -> Vectors:
        return _normalised(self.target_code)

    @cached_property
    def listed(self) -> Indices:
        """Every translation in the dictionary, as (source row, target row)."""
        dictionary = bundled_dictionary(self.source_code, self.target_code)
        return coverage(dictionary, self.source, self.target).rows

    @cached_property
    def pairs(self) -> Indices:
        return self.listed[one_to_one(self.listed.tolist())[:PAIRS]]

    @cached_property
    def coarse(self) -> CoarseWords:
        return CoarseWords.of(self.source, self.target, self.pairs)

    def vectors(self, places: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        rows, columns = self.pairs[places].T
        return self.source.matrix[rows], self.target.matrix[columns]

    def words(self, places: Indices) -> tuple[list[str], list[str]]:
        rows, columns = self.pairs[places].T
        return [self.source.words[r] for r in rows], [self.target.words[c] for c in columns]

    def rotation(self, seeds: int = SEEDS) -> Floats:
        """Orthogonal Procrustes on the first pairs, as a map of `source` onto `target`."""
        X, Y = bundled_vectors(self.source_code), bundled_vectors(self.target_code)
        matrices = Procrustes().fit(X, Y, self.pairs[:seeds]).matrices
        assert matrices is not None
        return matrices[0]

    @cached_property
    def small_task(self) -> Task:
        """A closed task with few seeds, which a graph method solves in a moment."""
        codes = self.source_code, self.target_code
        source, target = map(bundled_vectors, codes)
        return closed_task(source, target, bundled_dictionary(*codes), FEW_SEEDS, SMALL_PAIRS)

    def topics(self, word: str) -> Indices:
        """(TOPICS, TOPIC_WORDS) places: close-knit groups, the first around `word` if it is here.

        Only source vectors choose them, so any likeness in the target language is a finding.
        """
        source = self.vectors()[0]
        cosines = source @ source.T
        closeness = np.partition(cosines, -TOPIC_WORDS)[:, -TOPIC_WORDS:].mean(axis=1)
        asked = np.flatnonzero(self.pairs[:, 0] == self.source.find(word))
        topics, coarse = [], self.coarse.source[self.pairs[:, 0]]
        centre = asked[0] if len(asked) else np.where(coarse, -np.inf, closeness).argmax()
        coarse[centre] = False
        taken = np.zeros(len(source), bool)
        for _ in range(TOPICS):
            distances = np.where(taken | coarse, np.inf, -cosines[centre])
            topics.append(np.argsort(distances)[:TOPIC_WORDS])
            taken[topics[-1]] = True
            apartness = closeness - cosines[taken].max(axis=0)
            centre = np.where(taken | coarse, -np.inf, apartness).argmax()
        return np.array(topics)


@lru_cache(8)
def tour_words(source_code: str, target_code: str) -> TourWords:
    return TourWords(source_code, target_code)
