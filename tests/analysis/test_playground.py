from itertools import permutations

import numpy as np
import pytest

from bli_core.analysis.noisy_graphs import DENSITY, Reruns, correlated_graphs, shuffle_trial
from bli_core.analysis.polytope import (
    CORNERS,
    PAPER_GRADIENT,
    PERMUTATION_MATRICES,
    PERMUTATIONS,
    REGULARISATIONS,
    choose_directions,
    project,
)
from bli_core.errors import InputError


def test_the_papers_example_has_its_two_permutations_and_their_mean():
    found = choose_directions(PAPER_GRADIENT)
    q1, q2 = PERMUTATION_MATRICES[list(found.best)]
    assert q1.tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert q2.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 1]]
    assert found.scores.max() == 5
    assert found.soft_plans[-1] == pytest.approx((q1 + q2) / 2, abs=1e-3)
    assert all(found.solved)


def test_the_projection_is_orthogonal_and_keeps_mixes():
    assert sorted(PERMUTATIONS) == list(permutations(range(3)))
    weights = np.random.default_rng(0).dirichlet(np.ones(6), 20)
    assert project(np.tensordot(weights, PERMUTATION_MATRICES, 1)) == pytest.approx(
        weights @ CORNERS
    )
    axes = project(np.eye(9).reshape(9, 3, 3))
    assert axes.T @ axes == pytest.approx(np.eye(2) * (axes[:, 0] ** 2).sum())


@pytest.mark.parametrize("regularisation", [0.5, 3, 10])
def test_the_soft_step_agrees_with_pot(regularisation):
    ot = pytest.importorskip("ot")
    gradient = np.random.default_rng(1).normal(0, 7, (3, 3))
    cost = -gradient / np.abs(gradient).max()
    expected = ot.sinkhorn(np.ones(3), np.ones(3), cost, 1 / regularisation, numItermax=100_000)
    found = choose_directions(tuple(map(tuple, gradient)))
    place = REGULARISATIONS.index(regularisation)
    assert found.soft_plans[place] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("gradient", "ties"),
    [
        (((0, 0, 0),) * 3, 6),
        (((0.1, 0.3, -1), (0, 0.2, -1), (-1, -1, 0)), 2),
        (((1e300, 0, 0), (0, 1, 0), (0, 0, 0)), 1),
        (((5e-324, 0, 0), (0, 0, 0), (0, 0, 0)), 2),
        (((-1e300, 1e300, 0),) * 3, 6),
    ],
)
def test_odd_gradients_give_exact_ties_and_doubly_stochastic_steps(gradient, ties):
    found = choose_directions(gradient)
    assert len(found.best) == ties
    for axis in (1, 2):
        assert found.soft_plans.sum(axis=axis) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize(
    ("cell", "reason"), [(None, "nine cells"), (np.nan, "nine cells"), (1e308, "too large")]
)
def test_unusable_cells_get_a_reason(cell, reason):
    with pytest.raises(InputError, match=reason):
        choose_directions(((cell, 0, 0), *PAPER_GRADIENT[1:]))


@pytest.mark.parametrize("correlation", [0, 0.6, 1])
def test_graphs_have_the_asked_correlation(correlation):
    graphs = correlated_graphs(correlation, np.random.default_rng(0), 400)
    a, b = (graph[np.triu_indices(400, 1)] for graph in graphs)
    assert np.corrcoef(a, b)[0, 1] == pytest.approx(correlation, abs=0.015)
    assert [a.mean(), b.mean()] == pytest.approx([DENSITY] * 2, abs=0.01)
    assert all((graph == graph.T).all() for graph in graphs)


def test_reruns_count_free_nodes_answers_and_fractional_steps():
    permutations = np.array([[0, 1, 2, 3, 4], [0, 2, 1, 3, 4], [0, 1, 2, 3, 4]])
    runs = Reruns(permutations, 1, (np.array([1, 0.4, 0]), np.array([1.0]), np.array([0.9])))
    assert runs.percent_right.tolist() == [100, 50, 100]
    assert (runs.distinct_answers, runs.fractional_steps, runs.steps) == (2, 2, 5)


def test_node_order_moves_faq_and_not_goat():
    faq, goat = shuffle_trial(0.8, 2, 1).reruns.values()
    assert faq.distinct_answers > goat.distinct_answers == 1
    assert faq.fractional_steps > 0
