"""The same words drawn in each language on its own, and the turn that lays one on the other."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.projection import principal_axes
from bli_core.analysis.tour.words import TourWords
from bli_core.arrays import Floats
from bli_core.kernels.threads import single_threaded_blas

ANGLES = range(0, 360, 5)
SAMPLE = 800


def turned(points: Floats, degrees: float) -> Floats:
    """Anticlockwise about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rotation: Floats = np.array([[cos, sin], [-sin, cos]])
    return points @ rotation


@dataclass(frozen=True, eq=False)
class Pictures:
    """Points for translation pairs, topic by topic, at a root mean square radius of one."""

    source_words: list[str]
    target_words: list[str]
    source: Floats
    target: Floats

    def gap(self, degrees: float) -> float:
        """The mean distance from a turned source word to its translation."""
        return float(np.linalg.norm(turned(self.source, degrees) - self.target, axis=1).mean())

    @property
    def best_angle(self) -> int:
        return min(ANGLES, key=self.gap)

    @property
    def chance_gap(self) -> float:
        """The mean distance from a source word to any target word, at the best angle."""
        offsets = turned(self.source, self.best_angle)[:, None] - self.target
        return float(np.linalg.norm(offsets, axis=2).mean())


@single_threaded_blas()
def draw_apart(tour: TourWords, word: str) -> Pictures:
    """Each side's own two principal components, for the topics around `word`."""
    places = tour.topics(word).ravel()
    source, target = map(_flattened, tour.vectors(places))
    # A principal axis has no sign, so one picture may come out as the other's mirror image.
    if np.linalg.det(source.T @ target) < 0:
        source = source * [1, -1]
    # Principal axes tend to line the pictures up, which would leave the reader nothing to turn.
    best = Pictures([], [], source, target).best_angle
    away = np.random.default_rng(places[0]).choice([angle for angle in ANGLES if 90 < angle < 270])
    return Pictures(*tour.words(places), turned(source, best - away), target)


@dataclass(frozen=True, eq=False)
class CosineLikeness:
    """Pearson's r between the cosine of two words and that of their translations.

    `sample` is (2, `SAMPLE`): both cosines for some of the pairs of words.
    """

    correlation: float
    sample: Floats


@single_threaded_blas()
def cosine_likeness(tour: TourWords) -> CosineLikeness:
    upper = np.triu_indices(len(tour.pairs), 1)
    cosines = np.array([(side @ side.T)[upper] for side in tour.vectors()])
    sample = np.random.default_rng(0).choice(cosines, SAMPLE, replace=False, axis=1)
    return CosineLikeness(float(np.corrcoef(cosines)[0, 1]), sample)


def _flattened(vectors: Floats) -> Floats:
    points = (vectors - vectors.mean(axis=0)) @ principal_axes(vectors, 2)[0]
    scaled: Floats = points / np.sqrt(np.square(points).sum(axis=1).mean())
    return scaled
