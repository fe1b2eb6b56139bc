"""Every CSLS search gives the answers of the dense definition."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bli_core import InputError, Procrustes, SharedSpace, load_task, run_method
from bli_core.lexicon.features import find_candidates
from bli_core.progress import silent
from bli_core.retrieval import space as spaces


def dense_csls(source, target):
    cosines = source @ target.T
    penalties = [np.sort(side)[:, -10:].mean(axis=1) for side in (cosines, cosines.T)]
    return 2 * cosines - penalties[0][:, None] - penalties[1]


def hubby_space(seed, rows, columns, dimension=6):
    rng = np.random.default_rng(seed)
    return SharedSpace.of(*(rng.exponential(size=(n, dimension)) ** 2 for n in (rows, columns)))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 700), st.integers(1, 300), st.integers(1, 12))
def test_one_pass_finds_every_words_best(seed, rows, columns, k):
    space = hubby_space(seed, rows, columns)
    scores = dense_csls(space.source, space.target)
    found, values = space.nearest_of_all(k)
    assert np.array_equal(found, np.argsort(-scores, kind="stable")[:, :k])
    np.testing.assert_allclose(values, -np.sort(-scores)[:, :k], atol=1e-9)


def test_of_equal_words_the_first_wins():
    axes = np.eye(4, dtype=np.float32)
    space = SharedSpace.of(axes.repeat(50, axis=0), np.tile(axes, (50, 1)))
    assert np.array_equal(space.nearest_of_all(3)[0][::50], np.arange(12).reshape(3, 4).T)
    assert space.mutual_neighbours().tolist() == [[0, 0], [50, 1], [100, 2], [150, 3]]


@pytest.mark.parametrize("pruning_pairs", [spaces.PRUNING_PAIRS, 0], ids=["whole", "pruned"])
@pytest.mark.parametrize("words", [None, 120])
def test_mutual_neighbours_among_the_first_words(words, pruning_pairs, monkeypatch):
    monkeypatch.setattr(spaces, "PRUNING_PAIRS", pruning_pairs)
    space = hubby_space(0, 900, 700)
    scores = dense_csls(space.source, space.target)
    mutual = (scores == scores.max(axis=0)) & (scores == scores.max(axis=1, keepdims=True))
    assert np.array_equal(space.mutual_neighbours(words), np.argwhere(mutual[:words, :words]))


def test_a_long_pass_reports_and_can_be_cancelled():
    space, shares = hubby_space(0, 40_000, 30), []
    space.nearest_of_all(1, lambda share, _: shares.append(share))
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] < 1
    with pytest.raises(ZeroDivisionError):
        space.nearest_of_all(1, lambda *_: 1 / 0)


def test_an_unknown_similarity_is_refused():
    with pytest.raises(InputError, match="cosine or csls"):
        hubby_space(0, 5, 5).nearest([0], 1, "euclidean")


@pytest.mark.parametrize(("k", "columns"), [(0, 5), (-1, 5), (1, 0)])
def test_a_search_for_nothing_is_refused(k, columns):
    space = hubby_space(0, 5, columns)
    for search in (lambda: space.nearest([0], k), lambda: space.nearest_of_all(k)):
        with pytest.raises(InputError, match="at least 1"):
            search()


@pytest.mark.parametrize("rows", [[True, False], [1.7], [None]])
def test_rows_that_are_no_numbers_are_refused(rows):
    with pytest.raises(InputError, match="whole numbers"):
        hubby_space(0, 5, 5).nearest(rows, 1)


def test_whole_numbers_and_a_single_row_are_taken():
    source, target = np.random.default_rng(0).integers(-5, 5, (2, 30, 6))
    whole, real = SharedSpace.of(source, target), SharedSpace.of(1.0 * source, 1.0 * target)
    np.testing.assert_allclose(whole.nearest(3, 5), real.nearest([3], 5))


def test_a_lexicon_and_a_run_rank_by_the_same_csls():
    task = load_task("es", "pt", seeds=400, vocabulary=1500, protocol="open")
    run = run_method(task, Procrustes())
    candidates = find_candidates(run.result.alignment.space(task.source, task.target), silent)
    found = candidates.scores[task.test_rows]
    np.testing.assert_allclose(found, run.result.scores[:, :10], atol=1e-5)
    assert np.array_equal(candidates.columns[task.test_rows, 0], run.result.candidates[:, 0])
