"""What is particular to MUSE, VecMap, RCSLS, LNMap, L1 refinement and CLBLI."""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from planted import planted_languages

from bli_core.errors import InputError
from bli_core.evaluation.protocols import open_task
from bli_core.evaluation.run import Settings, run_method
from bli_core.methods import lnmap, muse
from bli_core.retrieval.settings import Retrieval
from bli_core.retrieval.space import SharedSpace

needs_jax = pytest.mark.skipif(not find_spec("jax"), reason="JAX is not installed")
NAMES = ("muse", "vecmap", "rcsls", pytest.param("lnmap", marks=needs_jax), "l1", "clbli")


def clustered(seeds, words=300, noise=0.01, **shape):
    return open_task(*planted_languages(words, 12, noise, clusters=8, **shape), seeds)


@pytest.mark.parametrize("name", ["muse", "rcsls", "l1", "clbli"])
def test_the_published_settings_recover_it(name):
    assert run_method(clustered(100), Settings(name, {"preset": "paper"})).accuracy.percent >= 95


@needs_jax
def test_lnmap_learns_it_from_random_weights(monkeypatch):
    short = replace(lnmap.PRESETS["paper"], pretraining_steps=60, rounds=2, epochs=80, rate=1e-3)
    monkeypatch.setitem(lnmap.PRESETS, "paper", short)
    assert run_method(clustered(120), Settings("lnmap", {"preset": "paper"})).accuracy.percent >= 90


@needs_jax
def test_lnmap_learns_from_target_codes_that_dropout_varies(monkeypatch):
    wanted = []

    def record(learner, mappers, rows, codes, *_):
        wanted.append(np.asarray(codes))
        return learner, mappers

    monkeypatch.setattr("bli_core.methods.lnmap.training.mapping_step", record)
    run_method(clustered(1, words=8), "lnmap")
    # The first batch is the one seed, repeated.
    assert np.ptp(wanted[0], axis=0).max() > 0.01


def test_l1_induces_its_pairs_by_dot_products(monkeypatch):
    spaces, induce = [], SharedSpace.mutual_neighbours
    monkeypatch.setattr(
        SharedSpace, "mutual_neighbours", lambda *given: spaces.append(given[0]) or induce(*given)
    )
    task = clustered(100, noise=0.5)
    run_method(task, "l1")
    start = run_method(task, "vecmap").result.alignment
    np.testing.assert_allclose(spaces[0].source, start.source_map(task.source.matrix), atol=1e-6)
    np.testing.assert_allclose(spaces[0].target, start.target_map(task.target.matrix), atol=1e-6)


def test_rcsls_can_keep_its_map_within_the_spectral_ball():
    run = run_method(clustered(100), Settings("rcsls", {"constraint": "spectral"}))
    assert run.accuracy.percent >= 95
    assert np.linalg.norm(run.result.alignment.source_map.layers[-1].values, 2) < 1 + 1e-5


@pytest.mark.parametrize("preset", ["fast", "paper"])
@pytest.mark.parametrize(
    ("seeds", "mode"), [(0, "unsupervised"), (8, "self-learning"), (100, "supervised")]
)
def test_vecmap_chooses_its_mode_by_the_seeds(seeds, mode, preset):
    run = run_method(clustered(seeds), Settings("vecmap", {"preset": preset}))
    assert f"Ran in {mode} mode." in run.result.alignment.notes
    assert run.accuracy.percent >= 95


@pytest.mark.parametrize(
    ("seeds", "mode", "reason"),
    [(0, "self-learning", "needs seeds"), (5, "supervised", "span all 12 dimensions")],
)
def test_a_vecmap_mode_that_cannot_work_says_why(seeds, mode, reason):
    with pytest.raises(InputError, match=reason):
        run_method(clustered(seeds), Settings("vecmap", {"mode": mode}))


def change_game(monkeypatch, preset, **changes):
    monkeypatch.setitem(muse.GAMES, preset, replace(muse.GAMES[preset], **changes))


def test_the_adversarial_game_finds_what_refinement_alone_cannot(monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    task, shares = clustered(0, turn=0.8), []
    change_game(monkeypatch, "fast", hidden=64, steps=200)
    run = run_method(task, "muse", lambda share, _: shares.append(share))
    assert run.accuracy.percent >= 95
    assert shares == sorted(shares)
    change_game(monkeypatch, "fast", steps=0)
    assert run_method(task, "muse").accuracy.percent < 50


def test_the_published_game_finds_it_in_vectors_of_unlike_lengths(monkeypatch):
    task = clustered(0, turn=0.8)
    task = replace(task, target=replace(task.target, matrix=6 * task.target.matrix))
    change_game(monkeypatch, "paper", hidden=64, steps=400)
    assert run_method(task, Settings("muse", {"preset": "paper"})).accuracy.percent >= 95


def test_the_adversarial_game_can_be_cancelled_within_an_epoch():
    def cancel(_, message):
        if message.endswith("epoch 1 of at most 50: Step 41"):
            raise TimeoutError

    with pytest.raises(TimeoutError):
        run_method(clustered(0), "muse", cancel)


@pytest.mark.parametrize("name", NAMES)
def test_one_seed_and_fewer_words_than_dimensions_give_scores_and_a_note(name):
    settings = Settings(name, retrieval=Retrieval.named("brsr"))
    result = run_method(clustered(1, words=8), settings).result
    assert np.isfinite(result.scores).all()
    assert any("a side has only 8" in note for note in result.alignment.notes)


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(InputError, match=r'pip install "\.\[neural\]"'):
        run_method(clustered(100), "lnmap")
