"""The unsupervised criterion, on spaces whose state is known."""

import numpy as np
import pytest

from bli_core import load_task, run_method
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods.problem import Problem
from bli_core.methods.tempered.verdict import judge
from bli_core.retrieval.criterion import SOUND_EVIDENCE
from bli_core.retrieval.space import SharedSpace

SHAPES = [(150, 10), (300, 300), (1000, 30), (1000, 500)]


def draw(words, dimension, seed):
    """Rows with a falling spectrum, as word vectors have."""
    rows = np.random.default_rng(seed).standard_normal((words, dimension))
    return (rows / np.sqrt(np.arange(1, dimension + 1))).astype(np.float32)


def is_sound(source, target):
    problem = Problem(source, target, np.empty((0, 2), int), closed=False)
    return judge(problem, SharedSpace.of(source, target)).sound


@pytest.mark.parametrize("shape", SHAPES)
def test_a_noisy_copy_is_sound(shape):
    source = draw(*shape, seed=0)
    target = np.random.default_rng(2).permutation(source + 0.2 * draw(*shape, seed=1))
    assert is_sound(source, target)


@pytest.mark.parametrize("shape", SHAPES)
def test_unrelated_spaces_fail_even_when_a_rotation_was_fitted_to_them(shape):
    source, target = draw(*shape, seed=0), draw(*shape, seed=1)
    rotation = orthogonal_procrustes(source, target, np.random.default_rng(0)).astype(np.float32)
    assert not is_sound(source, target)
    assert not is_sound(source @ rotation, target)


def test_related_spaces_that_are_not_aligned_fail():
    source = draw(1000, 30, seed=0)
    rotation = np.linalg.qr(draw(30, 30, seed=1))[0]
    assert not is_sound(source @ rotation, source)


def test_identical_vectors_prove_nothing():
    same = np.ones((200, 10), np.float32)
    assert not is_sound(same, same)


@pytest.mark.parametrize(("seeds", "sound"), [(10, False), (1000, True)])
def test_procrustes_on_real_words(seeds, sound):
    run = run_method(load_task("en", "de", seeds=seeds, vocabulary=1500), "procrustes")
    assert (run.accuracy.percent > 30) == sound
    assert judge(run.task.problem(), run.space).sound == sound


def test_a_poor_alignment_fails_though_one_refit_would_mend_it():
    run = run_method(load_task("en", "de", seeds=55, vocabulary=3000), "procrustes")
    verdict = judge(run.task.problem(), run.space)
    assert run.accuracy.percent < 25
    assert verdict.evidence > max(SOUND_EVIDENCE) and not verdict.sound
