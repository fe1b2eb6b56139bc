"""Small made-up languages whose right answers are known."""

import numpy as np

from bli_core.evaluation.protocols import closed_task
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors


def planted_languages(words=200, dimension=20, noise=0.05, seed=0):
    """The target is the source rotated, jittered and shuffled. `s7` translates as `t7`."""
    rng = np.random.default_rng(seed)
    source = rng.standard_normal((words, dimension))
    rotation = np.linalg.qr(rng.standard_normal((dimension, dimension)))[0]
    target = source @ rotation + noise * rng.standard_normal(source.shape)
    order = rng.permutation(words)
    return (
        Vectors("s", tuple(f"s{i}" for i in range(words)), source.astype(np.float32)),
        Vectors("t", tuple(f"t{i}" for i in order), target[order].astype(np.float32)),
        Dictionary("planted", tuple((f"s{i}", f"t{i}") for i in range(words))),
    )


def planted_task(seeds=25, **shape):
    return closed_task(*planted_languages(**shape), seeds)
