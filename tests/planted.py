"""Made-up languages whose right answers are known."""

from typing import Any, NamedTuple

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.evaluation.protocols import closed_task
from bli_core.evaluation.task import Task
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors


class Planted(NamedTuple):
    """Row i of X translates as row `permutation[i]` of Y."""

    X: Floats
    Y: Floats
    permutation: Indices

    def pairs(self, count: int) -> Indices:
        return np.column_stack([np.arange(count), self.permutation[:count]])


def planted(
    words: int = 200,
    dimension: int = 20,
    noise: float = 0.05,
    seed: int = 0,
    *,
    clusters: int = 0,
    turn: float | None = None,
    stretch: float = 1,
    disorder: float | None = None,
) -> Planted:
    """Y is X, rotated, jittered and shuffled.

    `clusters` of uneven sizes give X a shape that can be matched without seeds. `turn` keeps the
    rotation near the identity. `stretch` is the ratio by which Y's longest axis is lengthened
    against its shortest, so that no rotation fits. With `disorder`, a word moves only about that
    many rows, as in two lists by frequency.
    """
    rng = np.random.default_rng(seed)
    if clusters:
        sizes = np.arange(1, clusters + 1)
        centres = rng.standard_normal((clusters, dimension))
        X = rng.choice(centres, words, p=sizes / sizes.sum())
        X += 0.6 * rng.standard_normal(X.shape)
    else:
        X = rng.standard_normal((words, dimension))
    draw = rng.standard_normal((dimension, dimension))
    if turn is None:
        rotation = np.linalg.qr(draw)[0]
    else:
        left, _, right = np.linalg.svd(np.eye(dimension) + turn * draw)
        rotation = left @ right
    Y = X @ rotation + noise * rng.standard_normal(X.shape)
    Y *= np.geomspace(1, stretch, dimension)
    if disorder is None:
        order = rng.permutation(words)
    else:
        order = np.argsort(np.arange(words) + rng.normal(0, disorder, words))
    return Planted(X.astype(np.float32), Y[order].astype(np.float32), np.argsort(order))


def planted_languages(*shape: Any, **named: Any) -> tuple[Vectors, Vectors, Dictionary]:
    """The same with words: `s7` translates as `t7`."""
    X, Y, permutation = planted(*shape, **named)
    return (
        Vectors("s", tuple(f"s{i}" for i in range(len(X))), X),
        Vectors("t", tuple(f"t{i}" for i in np.argsort(permutation)), Y),
        Dictionary("planted", tuple((f"s{i}", f"t{i}") for i in range(len(X)))),
    )


def planted_task(seeds: int | None = 25, **shape: Any) -> Task:
    return closed_task(*planted_languages(**shape), seeds)
