"""Gromov-Wasserstein alignment, on planted rotations and against its definition."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from planted import planted_languages

from bli_core.errors import InputError
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.run import Settings, run_method
from bli_core.kernels.mapping import unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods import gromov
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.gromov import PRESETS
from bli_core.progress import silent

planted = partial(planted_languages, words=150, dimension=16, noise=0.01, clusters=8, disorder=8)


@pytest.mark.parametrize(("seeds", "extra_dimensions"), [(0, 0), (8, 0), (8, 5), (149, 0)])
def test_recovers_a_planted_rotation(seeds, extra_dimensions):
    source, target, dictionary = planted()
    wider = replace(target, matrix=np.pad(target.matrix, ((0, 0), (0, extra_dimensions))))
    run = run_method(closed_task(source, wider, dictionary, seeds), "gromov")
    assert run.accuracy.percent >= 98
    assert run.result.alignment.converged


def test_extends_from_the_frequent_words(monkeypatch):
    monkeypatch.setitem(PRESETS, "fast", replace(PRESETS["fast"], words=120))
    run = run_method(open_task(*planted(words=400), seeds=8), "gromov")
    assert run.task.test_rows.min() > 150
    assert run.accuracy.percent >= 95
    assert "120 words" in run.result.alignment.notes[0]


def test_a_step_is_that_of_the_whole_problem_with_the_seeds_coupled():
    ot = pytest.importorskip("ot")
    nodes = Nodes.of(closed_task(*planted(words=30, clusters=0), seeds=10).problem())
    a, b = (1 - side.astype(float) @ side.T for side in (nodes.source, nodes.target))
    losses = (a[:, None, :, None] - b[None, :, None, :]) ** 2
    whole = np.eye(30) / 30
    whole[10:, 10:] = 1 / (20 * 30)
    for _ in range(2):
        gradient = 2 * np.einsum("ijkl,kl->ij", losses, whole)[10:, 10:]
        whole[10:, 10:] = ot.sinkhorn(ot.unif(20), ot.unif(20), gradient, 0.05) * 20 / 30
    settings = replace(PRESETS["fast"], steps=2, entropy_weight=0.05, tolerance=1e-10)
    found, _ = gromov.couple(nodes, settings, silent)
    np.testing.assert_allclose(found, whole[10:, 10:] * 30, rtol=1e-4)


def test_the_paper_preset_has_the_entropy_weight_of_the_authors_code():
    ot = pytest.importorskip("ot")
    nodes = Nodes.of(closed_task(*planted(dimension=40, clusters=0), seeds=0).problem())
    # Cosine distances over the root of 2 make POT's loss the authors', which is half of it.
    a, b = ((1 - side.astype(float) @ side.T) / np.sqrt(2) for side in (nodes.source, nodes.target))
    wanted = ot.gromov.entropic_gromov_wasserstein(a, b, epsilon=5e-4, max_iter=2)
    found, _ = gromov.couple(nodes, replace(PRESETS["paper"], steps=2, tolerance=1e-10), silent)
    assert found.max() > 1.05 * found.min(), "a flat coupling would not show the weight"
    np.testing.assert_allclose(found, 150 * wanted, rtol=1e-3)


def test_the_paper_preset_rotates_the_centred_words_by_their_mutual_pairs(monkeypatch):
    rng = np.random.default_rng(0)
    plan = rng.random((150, 150))
    monkeypatch.setattr(gromov, "couple", lambda *_: (plan, True))
    task = closed_task(*planted(), seeds=0)
    alignment = run_method(task, Settings("gromov", {"preset": "paper"})).result.alignment
    x, y = (unit(side - side.mean(axis=0)) for side in (task.source.matrix, task.target.matrix))
    rows, columns = np.nonzero((plan == plan.max(axis=0)) & (plan == plan.max(axis=1)[:, None]))
    rotation = orthogonal_procrustes(x[rows], y[columns], rng)
    np.testing.assert_allclose(alignment.source_map(task.source.matrix), x @ rotation, atol=1e-4)


def test_runs_without_pot(monkeypatch):
    monkeypatch.setitem(sys.modules, "ot", None)
    assert run_method(closed_task(*planted(), 8), "gromov").accuracy.percent >= 98


def test_says_when_it_ran_out_of_steps(monkeypatch):
    monkeypatch.setitem(PRESETS, "fast", replace(PRESETS["fast"], steps=1))
    alignment = run_method(closed_task(*planted(), 8), "gromov").result.alignment
    assert not alignment.converged
    assert "Had not converged" in alignment.notes[-1]


def test_refuses_matrices_that_do_not_fit_in_memory(monkeypatch):
    monkeypatch.setattr("bli_core.inputs.limits.free_memory", lambda: 500_000)
    with pytest.raises(InputError, match="Gromov-Wasserstein on 142 words needs"):
        run_method(closed_task(*planted(), 8), "gromov")
