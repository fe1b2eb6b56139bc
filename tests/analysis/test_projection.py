from dataclasses import replace

import numpy as np
import pytest
from planted import planted_languages, planted_task
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from bli_core import run_method
from bli_core.analysis import projection
from bli_core.analysis.projection import Frame, WordPairs, principal_axes
from bli_core.analysis.suggestions import suggest_words
from bli_core.analysis.word_surroundings import surroundings
from bli_core.evaluation.protocols import closed_task
from bli_core.storage.umap_cache import cached_layouts


def pair_gap(task, picture):
    return np.linalg.norm(
        picture.source[task.gold[:, 0]] - picture.target[task.gold[:, 1]], axis=1
    ).mean()


def test_principal_axes_are_the_svds():
    points = np.random.default_rng(0).standard_normal((200, 6)) * np.arange(1, 7)
    axes, kept = principal_axes(points, 2)
    _, values, directions = np.linalg.svd(points - points.mean(axis=0))
    assert np.allclose(np.abs(directions[:2] @ axes), np.eye(2), atol=1e-5)
    assert kept == pytest.approx((values[:2] ** 2).sum() / (values**2).sum())


def test_alignment_moves_the_source_onto_a_target_that_stays_put():
    task = planted_task()
    frame, run = Frame.of(task), run_method(task, "procrustes")
    turn = np.linalg.qr(np.random.default_rng(1).standard_normal((20, 20)))[0]
    alignment = run.result.alignment
    turned = replace(
        alignment,
        source_map=alignment.source_map.then("multiply", turn),
        target_map=alignment.target_map.then("multiply", turn),
    )
    before = frame.pca(None, 3)
    for each in (run, replace(run, result=replace(run.result, alignment=turned))):
        after = frame.pca(each, 3)
        assert np.allclose(after.target, before.target, atol=1e-4)
        assert pair_gap(task, after) < 0.15 * pair_gap(task, before)


def test_words_are_placed_on_a_layout_beside_their_translations(monkeypatch):
    monkeypatch.setattr(projection, "FRAME_WORDS", 190)
    task = planted_task()
    frame, layout = Frame.of(task), np.random.default_rng(0).random((190, 2), np.float32)
    before, after = frame.placed(None, layout), frame.placed(run_method(task, "goat"), layout)
    assert after.target.shape == (200, 2) and np.array_equal(after.target[:190], layout)
    assert pair_gap(task, after) < 0.1 * pair_gap(task, before)


def test_spaces_of_unequal_and_tiny_dimension_can_be_drawn():
    source, target, dictionary = planted_languages(words=30)
    task = closed_task(source, replace(target, matrix=target.matrix[:, :2].copy()), dictionary, 5)
    for run in (None, run_method(task, "sgm")):
        assert Frame.of(task).pca(run, 3).source.shape == (30, 3)


def test_a_sample_keeps_seeds_and_true_outcomes():
    run = run_method(planted_task(seeds=8, noise=0.8), "procrustes")
    pairs = WordPairs.of(run)
    assert (pairs.outcomes == "right").sum() == run.accuracy.right
    sample = pairs.sample(50)
    assert len(set(sample)) == 50 and (pairs.outcomes[sample] == "seed").sum() == 5
    assert len(set(pairs.sample(9999))) == 200


def test_surroundings_are_the_true_neighbours_and_distortion_is_spearmans():
    task = planted_task()
    run = run_method(task, "procrustes")
    picture, row = Frame.of(task).pca(run, 2), int(task.test_rows[3])
    order = np.argsort(-(run.space.target @ run.space.source[row]))
    around = surroundings(run, picture, row, 10, order[-1:])
    assert around.rows[0] == row and around.columns.tolist() == [*order[:10], order[-1]]
    assert around.places[11:].tolist() == [*range(1, 11), 200]
    drawn = np.argsort(np.linalg.norm(picture.target - picture.source[row], axis=1))
    assert around.kept(10) == len(set(drawn[:10]) & set(order[:10]))
    expected = spearmanr(pdist(around.vectors), pdist(around.map_points)).statistic
    assert around.fidelity(around.map_points) == pytest.approx(expected, abs=1e-3)


def test_a_damaged_layout_counts_as_absent(own_home):
    task = planted_task()
    folder = own_home / "cache" / "umap"
    folder.mkdir(parents=True)
    (folder / f"{task.target.digest}-1.npz").write_bytes(b"PK\x03\x04 cut off")
    assert cached_layouts(task) is None


def test_suggestions_are_what_they_say():
    task = planted_task(seeds=8, noise=0.3)
    runs = {"Procrustes": run_method(task, "procrustes"), "GOAT": run_method(task, "goat")}
    word, reason = suggest_words(runs)[0]
    place = list(task.test_rows).index(task.source.find(word))
    assert reason == "only GOAT is right"
    assert [run.hits[place, 0] for run in runs.values()] == [False, True]
