"""What two spaces share before any alignment: pictures of the same words, and their graphs."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.projection import principal_axes
from bli_core.analysis.tour.words import TourWords
from bli_core.arrays import Floats, Mask

ANGLES = range(0, 360, 5)
SAMPLE = 800
WORDS_A_TOPIC = 4
# No node is in two swaps, and each crosses from one topic to another.
SWAPS = ((0, 4), (1, 8), (5, 9), (2, 6), (3, 10), (7, 11))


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


def draw_apart(tour: TourWords, word: str) -> Pictures:
    """Each side's own two principal components, for the topics around `word`."""
    places = tour.topics(word).ravel()
    source, target = map(_in_a_plane, tour.vectors(places))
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


def cosine_likeness(tour: TourWords) -> CosineLikeness:
    upper = np.triu_indices(len(tour.pairs), 1)
    cosines = np.array([(side @ side.T)[upper] for side in tour.vectors()])
    sample = np.random.default_rng(0).choice(cosines, SAMPLE, replace=False, axis=1)
    return CosineLikeness(float(np.corrcoef(cosines)[0, 1]), sample)


def _in_a_plane(vectors: Floats) -> Floats:
    points = (vectors - vectors.mean(axis=0)) @ principal_axes(vectors, 2)[0]
    scaled: Floats = points / np.sqrt(np.square(points).sum(axis=1).mean())
    return scaled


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
