"""The baselines' gradients and searches, against their definitions on dense matrices."""

from dataclasses import replace

import numpy as np
import pytest

from bli_core.kernels.mapping import Mapping, unit
from bli_core.methods.clbli.contrastive import contrastive_loss
from bli_core.methods.l1 import l1_gradient, l1_loss, l1_rotation
from bli_core.methods.muse import GAMES
from bli_core.methods.muse.adversarial import adversarial_map
from bli_core.methods.muse.discriminator import Discriminator
from bli_core.methods.rcsls import rcsls_loss
from bli_core.methods.vecmap import noisy_matching
from bli_core.progress import silent
from bli_core.retrieval.space import SharedSpace

_rng = np.random.default_rng(0)
X, Y = unit(_rng.standard_normal((300, 5))), unit(_rng.standard_normal((280, 5)))
W, V = _rng.standard_normal((2, 5, 5))
PAIRS = np.array([[0, 3], [0, 4], [7, 4], [20, 9], [290, 270]])


def numerical_gradient(loss, at, step=1e-7):
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([loss(at + by) - loss(at - by) for by in nudges], at.shape) / (2 * step)


def mean_of_top_ten(scores):
    return np.sort(scores, axis=1)[:, -10:].mean(axis=1)


def test_rcsls_gradient():
    def loss(w):
        scores, (rows, columns) = X @ w @ Y.T, PAIRS.T
        near = mean_of_top_ten(scores[rows, :100]) + mean_of_top_ten(scores[:100, columns].T)
        return np.mean(near - 2 * scores[rows, columns])

    value, gradient = rcsls_loss(W, X, Y, PAIRS, 100)
    assert value == pytest.approx(loss(W))
    np.testing.assert_allclose(gradient, numerical_gradient(loss, W), atol=1e-6)


def test_contrastive_gradients():
    lengths = np.outer(np.linalg.norm(X @ W, axis=1), np.linalg.norm(Y @ V, axis=1))

    def loss(w, v):
        terms, losses = np.exp(X @ w @ (Y @ v).T / lengths), []
        for i, j in PAIRS:
            rivals = np.delete(terms[i], j), np.delete(terms[:, j], i)
            losses.append(np.log1p(sum(np.sort(r)[-150:].sum() for r in rivals) / terms[i, j]))
        return np.mean(losses)

    value, (for_w, for_v) = contrastive_loss((W, V), X, Y, PAIRS, 150, 300)
    assert value == pytest.approx(loss(W, V))
    np.testing.assert_allclose(for_w, numerical_gradient(lambda w: loss(w, V), W), atol=1e-6)
    np.testing.assert_allclose(for_v, numerical_gradient(lambda v: loss(W, v), V), atol=1e-6)


def test_discriminator_gradients():
    rows, labels = X[:6], np.repeat([0.9, 0.1], 3)
    drawn = Discriminator.random(5, 4, np.random.default_rng(0)).layers
    before = [each.astype(float) for layer in drawn for each in layer]

    def loss(rows, first, first_bias, second, second_bias, last, last_bias):
        for matrix, bias in (first, first_bias), (second, second_bias):
            rows = np.maximum(rows @ matrix + bias, 0.2 * (rows @ matrix + bias))
        logits = (rows @ last + last_bias)[:, 0]
        return np.sum(np.logaddexp(0, logits) - labels * logits)

    after = [each.copy() for each in before]
    network = Discriminator(list(zip(after[::2], after[1::2], strict=True)))
    found = [network.input_gradient(rows, labels)]
    network.learn(rows, labels, 0.5)
    found += [(old - new) / 0.5 for old, new in zip(before, after, strict=True)]
    given = [rows, *before]
    for i, gradient in enumerate(found):
        exact = numerical_gradient(lambda at, i=i: loss(*given[:i], at, *given[i + 1 :]), given[i])
        np.testing.assert_allclose(gradient, exact, atol=1e-6)


@pytest.mark.parametrize(
    ("scores", "epochs", "converged"),
    [
        ([0.4] * 50, 16, True),
        ([0.4] * 13 + [0.5, 0.6, 0.601] + [0.55] * 34, 30, True),
        ([0.6 + 0.0005 * epoch for epoch in range(50)], 16, True),
        (np.linspace(0.1, 0.9, 50).tolist(), 50, False),
    ],
    ids=["stuck", "late take-off", "creeping", "still rising"],
)
def test_the_game_ends_when_its_criterion_stops_rising(scores, epochs, converged):
    maps = []

    def criterion(matrix, _):
        maps.append(matrix.copy())
        return scores[len(maps) - 1]

    game = replace(GAMES["fast"], hidden=8, steps=2)
    outcome = adversarial_map(X, Y, game, criterion, np.random.default_rng(0), silent)
    assert (len(maps), outcome.converged) == (epochs, converged)
    assert np.array_equal(outcome.matrix, maps[np.argmax(scores[:epochs])])


def test_a_game_that_diverges_says_so_and_keeps_a_finite_map():
    game = replace(GAMES["fast"], hidden=8, map_rate=1e9)
    outcome = adversarial_map(X, Y, game, lambda *_: 0.0, np.random.default_rng(0), silent)
    assert "diverged" in outcome.note and not outcome.converged
    assert np.isfinite(outcome.matrix).all()


def test_l1_gradient():
    a, b = X[:280], Y

    def smoothed(h):
        return np.sum((a @ h - b) * np.tanh(3 * (a @ h - b)))

    exact = numerical_gradient(lambda h: l1_loss(h, a, b), W)
    np.testing.assert_allclose(l1_gradient(W, a, b), exact, atol=1e-4)
    np.testing.assert_allclose(l1_gradient(W, a, b, 3), numerical_gradient(smoothed, W), atol=1e-4)


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_l1_finds_a_small_rotation_despite_wrong_pairs(preset):
    left, _, right = np.linalg.svd(np.eye(5) + 0.01 * W)
    rng = np.random.default_rng(1)
    a = unit(rng.standard_normal((3000, 5)))
    # Without noise, whole columns of residuals reach zero at once, and VODE stops at that kink.
    b = a @ left @ right + 0.001 * rng.standard_normal(a.shape)
    b[:280] = Y
    found, _ = l1_rotation(a, b, preset, silent)
    assert np.abs(found - left @ right).max() < 0.05 * np.abs(np.eye(5) - left @ right).max()
    np.testing.assert_allclose(found @ found.T, np.eye(5), atol=1e-5)


def dense_csls():
    cosines = X @ Y.T
    return 2 * cosines - mean_of_top_ten(cosines)[:, None] - mean_of_top_ten(cosines.T)


def test_mutual_pairs_are_searched_among_all_words_and_kept_among_the_frequent():
    forward, backward = dense_csls().argmax(axis=1), dense_csls().argmax(axis=0)
    wanted = [[i, j] for i, j in enumerate(forward) if backward[j] == i and max(i, j) < 150]
    assert SharedSpace.of(X, Y).mutual_neighbours(150, silent).tolist() == wanted != []


@pytest.mark.parametrize("held", [0, 10**6])
def test_matches_without_noise_are_the_best_by_csls(held, monkeypatch):
    monkeypatch.setattr(noisy_matching, "HELD_ENTRIES", held)
    targets, sources, objective = noisy_matching.noisy_matches(X, Y, 1, np.random.default_rng(0))
    assert np.array_equal(targets, dense_csls().argmax(axis=1))
    assert np.array_equal(sources, dense_csls().argmax(axis=0))
    assert objective == pytest.approx(np.mean([(X @ Y.T).max(axis).mean() for axis in (0, 1)]))


def test_noisy_matches_are_spread_like_those_under_a_random_mask():
    rng, scores = np.random.default_rng(0), dense_csls()
    ranks = np.argsort(np.argsort(-scores, axis=1), axis=1)
    drawn = [noisy_matching.noisy_matches(X, Y, 0.2, rng)[0] for _ in range(30)]
    masked = np.where(rng.random((30, *scores.shape)) < 0.2, scores, -np.inf).argmax(axis=2)
    ours, theirs = (
        np.bincount(ranks[np.arange(len(X)), picks].ravel())[:10] / masked.size
        for picks in (np.array(drawn), masked)
    )
    np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_lnmap_layers_give_the_same_in_numpy_as_in_jax():
    pytest.importorskip("jax")
    from bli_core.methods.lnmap.networks import CODE, Coder, Mapper

    coder, rows = Coder.random(5, CODE, np.random.default_rng(0)), 9 * X.astype(np.float32)
    coder, mapper = coder._replace(slope=coder.slope + 0.35), Mapper.identity()
    exported = mapper.after(coder.after(Mapping()))
    slopes = [layer.values.tolist() for layer in exported.layers if layer.operation == "prelu"]
    assert slopes == [[pytest.approx(0.6)]] * 2
    np.testing.assert_allclose(exported(rows), mapper(coder(rows)), atol=1e-5)
