import multiprocessing
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from bli_core.kernels import scores as scores_module
from bli_core.kernels.assignment import assign, assign_sparse
from bli_core.kernels.scores import Scores
from bli_core.kernels.sinkhorn import transport
from bli_core.kernels.topk import top_k, top_k_both_ways

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32 - 1)


def low_rank(size, rank, seed=0, dtype=np.float32):
    left, right = np.random.default_rng(seed).standard_normal((2, size, rank))
    return left.astype(dtype), right.astype(dtype)


def assert_optimal(matrix, columns, slack):
    assert sorted(columns) == list(range(len(matrix)))
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum(dtype=float)
    assert matrix[np.arange(len(matrix)), columns].sum(dtype=float) >= best - slack


@quick
@given(seeds, st.integers(1, 600), st.integers(1, 90), st.integers(1, 100))
def test_top_k_is_a_stable_sort(seed, rows, columns, k):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, 9, (rows, columns)).astype(np.float32)
    penalty = rng.integers(0, 3, columns).astype(np.float32)
    found, values = top_k(Scores.of(matrix), k, penalty)
    expected = np.argsort(penalty - matrix, axis=1, kind="stable")[:, :k]
    assert np.array_equal(found, expected)
    assert np.array_equal(values, np.take_along_axis(matrix - penalty, expected, 1))


@quick
@given(seeds, st.integers(1, 900), st.integers(1, 90), st.integers(1, 40))
def test_one_pass_sorts_both_rows_and_columns(seed, rows, columns, k):
    matrix = np.random.default_rng(seed).integers(0, 200, (rows, columns)).astype(np.float32)
    both = top_k_both_ways(Scores.of(matrix), k)
    for (found, values), side in zip(both, (matrix, matrix.T), strict=True):
        expected = np.argsort(-side, axis=1, kind="stable")[:, :k]
        assert np.array_equal(found, expected)
        assert np.array_equal(values, np.take_along_axis(side, expected, 1))


def test_a_product_in_tiles_gives_the_same_lists(monkeypatch):
    monkeypatch.setattr(scores_module, "TILE_COLUMNS", 70)
    left, right = (side.round(1) * 10 // 1 for side in low_rank(600, 4))
    tiled, whole = Scores.product(left, right[:333]), Scores.of(left @ right[:333].T)
    assert np.array_equal(top_k(tiled, 9, right[:333, 0]), top_k(whole, 9, right[:333, 0]))
    for ours, expected in zip(top_k_both_ways(tiled, 9), top_k_both_ways(whole, 9), strict=True):
        assert np.array_equal(ours, expected)


@quick
@given(seeds, st.integers(1, 70), st.sampled_from([0, 0.02, 0.2, 1]))
def test_sparse_assignment_matches_scipy_even_without_a_full_matching(seed, size, density):
    rng = np.random.default_rng(seed)
    matrix = rng.random((size, size), np.float32) * (rng.random((size, size)) < density)
    assert_optimal(matrix, assign_sparse(csr_array(matrix)), 1e-5)


@quick
@given(seeds, st.integers(1, 70), st.sampled_from([2, 5, 10**6]), st.sampled_from([0, -1e6]))
def test_assignment_matches_scipy_with_and_without_ties(seed, size, levels, offset):
    matrix = np.random.default_rng(seed).integers(0, levels, (size, size)) + float(offset)
    assert_optimal(matrix, assign(Scores.of(matrix)).columns, 0)


@pytest.mark.parametrize("rank", [1, 5, 60])
def test_assignment_on_low_rank_scores_from_any_start(rank):
    left, right = low_rank(600, rank)
    matrix = left @ right.T
    for prices in (None, np.random.default_rng(1).random(600)):
        found = assign(Scores.product(left, right), prices)
        assert_optimal(matrix, found.columns, 2e-7 * np.ptp(matrix) * 600)


@quick
@given(seeds, st.integers(1, 40), st.floats(0.1, 8))
def test_transport_matches_pot(seed, size, inverse_temperature):
    matrix = np.random.default_rng(seed).random((size, size))
    ones = np.ones(size)
    ot = pytest.importorskip("ot")
    expected = ot.sinkhorn(
        ones, ones, -matrix, 1 / inverse_temperature, stopThr=1e-12, numItermax=10**5
    )
    found = transport(Scores.of(matrix), inverse_temperature, tolerance=1e-9)
    assert found.converged
    assert np.allclose(found.plan.toarray(), expected, atol=1e-6)


def test_truncated_transport_is_sparse_and_near_pot_at_goats_inverse_temperature():
    left, right = low_rank(500, 10)
    matrix = (left @ right.T).astype(float)
    inverse_temperature, ones = 500 / np.abs(matrix).max(), np.ones(500)
    ot = pytest.importorskip("ot")
    expected = ot.sinkhorn(
        ones, ones, -matrix, 1 / inverse_temperature, numItermax=3000, warn=False
    )
    found = transport(Scores.product(left, right), inverse_temperature)
    plan = found.plan.toarray()
    assert found.converged and found.plan.nnz < 0.05 * plan.size
    assert np.allclose(plan.sum(axis=1), 1, atol=1e-5)
    assert np.abs(plan.sum(axis=0) - 1).mean() < 1e-2
    assert np.abs(plan - expected).sum(axis=1).mean() < 0.1


@pytest.mark.parametrize("inverse_temperature", [1e-6, 1e3, 1e7])
def test_extreme_inverse_temperature_gives_a_finite_plan_and_an_honest_flag(inverse_temperature):
    found = transport(Scores.product(*low_rank(80, 3)), inverse_temperature)
    plan = found.plan.toarray()
    assert np.allclose(plan.sum(axis=1), 1, atol=1e-5)
    assert found.converged == (np.abs(plan.sum(axis=0) - 1).mean() < 1e-2)


def test_scores_too_large_to_hold_give_the_same_answers(monkeypatch):
    left, right = low_rank(400, 20, dtype=np.float64)
    held = Scores.product(left, right).held()
    monkeypatch.setattr(scores_module, "HELD_ENTRIES", 10)
    streamed = Scores.product(left, right).held()
    assert np.array_equal(assign(held).columns, assign(streamed).columns)
    assert np.allclose(transport(held, 2).plan.toarray(), transport(streamed, 2).plan.toarray())


def best_columns(_):
    return top_k(Scores.product(*low_rank(600, 4)), 1)[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default.")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_kernels_work_in_a_forked_child():
    expected = best_columns(None)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(best_columns, [None]).get(60), expected)
