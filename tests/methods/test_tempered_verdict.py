"""The judge, on spaces whose state is known."""

import numpy as np
import pytest

from bli_core import load_task, run_method
from bli_core.mapping import best_rotation
from bli_core.methods.tempered.verdict import judge
from bli_core.retrieval.space import SharedSpace

SHAPES = [(150, 10), (300, 300), (1000, 30), (1000, 500)]


def draw(words, dimension, seed):
    """Rows with a falling spectrum, as word vectors have."""
    rows = np.random.default_rng(seed).standard_normal((words, dimension))
    return (rows / np.sqrt(np.arange(1, dimension + 1))).astype(np.float32)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_noisy_copy_is_sound(shape):
    source = draw(*shape, seed=0)
    target = np.random.default_rng(2).permutation(source + 0.2 * draw(*shape, seed=1))
    assert judge(SharedSpace.of(source, target)).sound


@pytest.mark.parametrize("shape", SHAPES)
def test_unrelated_spaces_fail_even_when_a_rotation_was_fitted_to_them(shape):
    source, target = draw(*shape, seed=0), draw(*shape, seed=1)
    rotation = best_rotation(source, target, np.random.default_rng(0)).astype(np.float32)
    assert not judge(SharedSpace.of(source, target)).sound
    assert not judge(SharedSpace.of(source @ rotation, target)).sound


def test_related_spaces_that_are_not_aligned_fail():
    source = draw(1000, 30, seed=0)
    rotation = np.linalg.qr(draw(30, 30, seed=1))[0]
    assert not judge(SharedSpace.of(source @ rotation, source)).sound


def test_identical_vectors_prove_nothing():
    same = np.ones((200, 10), np.float32)
    assert not judge(SharedSpace.of(same, same)).sound


@pytest.mark.parametrize(("seeds", "sound"), [(10, False), (1000, True)])
def test_procrustes_on_real_words(seeds, sound):
    run = run_method(load_task("en", "de", seeds=seeds, vocabulary=1500), "procrustes")
    assert (run.accuracy.percent > 30) == sound
    assert judge(run.space).sound == sound
