"""Screened and sampled plans, against the dense softmax."""

import numpy as np
import pytest
from scipy.special import softmax

from bli_core.kernels import truncation
from bli_core.kernels.mapping import unit
from bli_core.kernels.scores import Scores
from bli_core.kernels.screening import Screening
from bli_core.kernels.sinkhorn import transport
from bli_core.kernels.truncation import truncated_plan

SIZE, DIMENSION = 700, 60


def gradient(decay, rank=DIMENSION, seed=0):
    """Scores whose axes weaken by the power `decay`, and the same as a dense matrix."""
    rng = np.random.default_rng(seed)
    left, right = map(unit, rng.standard_normal((2, SIZE, DIMENSION), np.float32))
    turns = np.linalg.qr(rng.standard_normal((2, DIMENSION, DIMENSION)))[0][:, :, :rank]
    middle = ((turns[0] / np.arange(1, rank + 1) ** decay) @ turns[1].T).astype(np.float32)
    return Scores.product(left, right, middle), left.astype(float) @ middle @ right.T


@pytest.mark.parametrize(("decay", "rank"), [(0, 60), (1, 60), (3, 60), (1, 5), (1, 1), (1, 0)])
def test_the_magnitude_is_the_largest_absolute_score(decay, rank):
    scores, dense = gradient(decay, rank)
    assert Screening(scores).magnitude() == pytest.approx(np.abs(dense).max(), rel=1e-5)


@pytest.mark.parametrize("slack", [0.5, 8, 200])
@pytest.mark.parametrize("decay", [0, 1, 2])
def test_a_screen_finds_every_entry_within_the_depth(decay, slack):
    scores, dense = gradient(decay)
    inverse_temperature, potentials = (
        200 / np.abs(dense).max(),
        np.random.default_rng(1).normal(0, 9, SIZE),
    )
    screen = Screening(scores).screen(slack / inverse_temperature, 1e-4 / inverse_temperature)
    plan = truncated_plan(screen, inverse_temperature, potentials, 9.0).toarray()
    exponents = inverse_temperature * dense + potentials
    gaps = exponents.max(axis=1, keepdims=True) - exponents
    assert plan[gaps < 8.99].all() and not plan[gaps > 9.01].any()
    assert np.abs(plan - softmax(np.where(plan > 0, exponents, -np.inf), axis=1)).max() < 1e-3


def test_a_steep_spectrum_is_screened_on_few_axes():
    screen = Screening(gradient(2)[0]).screen(0.01, 1e-9)
    assert screen.rough.form[0].shape[1] == 16 and screen.left.shape[1] == DIMENSION - 16


@pytest.mark.parametrize("warm", [False, True])
def test_the_potentials_balance_the_whole_kernel(warm):
    scores, dense = gradient(1.5)
    inverse_temperature = 500 / np.abs(dense).max()
    start = transport(scores, 0.995 * inverse_temperature).potentials if warm else None
    found = transport(scores, inverse_temperature, potentials=start)
    whole = softmax(inverse_temperature * dense + found.potentials, axis=1)
    assert found.converged and np.abs(whole.sum(axis=0) - 1).mean() < 1e-2
    assert np.abs(found.plan.toarray() - whole).sum(axis=1).mean() < 1e-2


def test_a_plan_with_too_many_entries_is_sampled_fairly(monkeypatch):
    scores, dense = gradient(1, rank=2)
    inverse_temperature = 30 / np.abs(dense).max()
    whole = transport(scores, inverse_temperature).plan
    monkeypatch.setattr(truncation, "PLAN_ENTRIES", 150 * SIZE)
    sampled = transport(scores, inverse_temperature)
    assert sampled.converged and sampled.plan.nnz <= 155 * SIZE < whole.nnz / 2
    assert np.allclose(sampled.plan.sum(axis=1), 1, atol=1e-4)
    left, _, right = scores.form
    state, expected = (left.T @ (plan @ right) for plan in (sampled.plan, whole))
    assert np.linalg.norm(state - expected) < 0.1 * np.linalg.norm(expected)
