from functools import partial
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import quadratic_assignment

from benchmarks.dense_reference import dense_match, dense_steps, hungarian, lightspeed
from bli_core.errors import InputError
from bli_core.kernels.mapping import unit
from bli_core.kernels.scores import Scores
from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.matching.plan import Plan

PAPER_GRADIENT = np.array([[0.0, 3, 0], [2, 1, 2], [0, 0, 0]])
Q1, Q2 = np.eye(3)[[1, 2, 0]], np.eye(3)[[1, 0, 2]]
RULES = {
    "faq": (hard_direction, hungarian),
    # Soft enough for POT to converge, or there would be no one right answer to compare with.
    "goat": (SoftDirection(15, 1e-10), partial(lightspeed, regularisation=15, rounds=10**5)),
}
BOTH = pytest.mark.parametrize("direction", [hard_direction, SoftDirection()], ids=["faq", "goat"])


def first(count):
    return np.repeat(np.arange(count), 2).reshape(-1, 2)


def noisy_copies(size, dimension, noise, seed):
    source, jitter = np.random.default_rng(seed).standard_normal((2, size, dimension))
    return unit(source), unit(source + noise * jitter)


def assert_same_steps(found, a, b, seeds, reference, state_of):
    expected = list(dense_steps(a, b, seeds, reference))
    assert len(found.trace.steps) - 1 == len(expected) >= 2
    for step, (plan, alpha) in zip(found.trace.steps[1:], expected, strict=True):
        assert np.allclose([plan.sum(axis=0), plan.sum(axis=1)], 1, rtol=0, atol=1e-8)
        whole = np.eye(len(a))
        whole[seeds:, seeds:] = plan
        fixed = np.vdot(a[:seeds, :seeds], b[:seeds, :seeds])
        assert step.objective == pytest.approx(np.vdot(a, whole @ b @ whole.T) - fixed, rel=1e-6)
        assert np.allclose(step.state, state_of(whole), atol=1e-4)
        assert step.entropy == pytest.approx(
            -(plan * np.log2(plan + 1e-300)).sum(axis=1).mean(), abs=1e-4
        )
        if step is not found.trace.steps[-1]:  # Between equal plans, any step size is right.
            assert step.step_size == pytest.approx(1 - alpha, abs=1e-4)
    assert np.array_equal(found.permutation[seeds:] - seeds, dense_match(a, b, seeds, reference))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("seeds", "draw"), [(0, 0), (3, 1), (3, 2), (20, 3)])
def test_vectors_follow_the_papers_algorithms_step_by_step(rule, seeds, draw):
    ours, reference = RULES[rule]
    source, target = noisy_copies(60, 8, 0.7, draw)
    found = FrankWolfe(ours).match_vectors(source, target, first(seeds), np.random.default_rng(0))
    graphs = source @ source.T, target @ target.T
    assert_same_steps(found, *graphs, seeds, reference, lambda plan: source.T @ plan @ target)
    assert {step.step_size for step in found.trace.steps} <= {0, 1}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seeds", [0, 2])
def test_directed_graphs_follow_the_papers_algorithms_step_by_step(rule, seeds):
    ours, reference = RULES[rule]
    a, b = np.random.default_rng(5).standard_normal((2, 25, 25))
    found = FrankWolfe(ours).match_graphs(a, b, first(seeds), np.random.default_rng(0))
    order = np.ix_(found.trace.source_nodes, found.trace.target_nodes)
    assert_same_steps(found, a, b, seeds, reference, lambda plan: plan[order])
    assert any(0 < step.step_size < 1 for step in found.trace.steps)


def test_float32_goat_at_the_papers_settings_agrees_with_the_dense_version():
    source, target = noisy_copies(300, 30, 0.9, 0)
    expected = dense_match(source @ source.T, target @ target.T, 20, lightspeed) + 20
    found = FrankWolfe(SoftDirection()).match_vectors(
        source.astype(np.float32), target.astype(np.float32), first(20), np.random.default_rng(0)
    )
    assert np.mean(found.permutation[20:] == expected) > 0.97


def test_sgm_agrees_with_scipy():
    source, target = noisy_copies(120, 12, 0.8, 0)
    options = {"maximize": True, "partial_match": first(6)}
    expected = quadratic_assignment(source @ source.T, target @ target.T, options=options)
    found = FrankWolfe().match_vectors(source, target, first(6), np.random.default_rng(0))
    assert np.array_equal(found.permutation, expected.col_ind)


def test_the_papers_example_has_two_hard_steps_and_one_soft_step():
    totals = {order: PAPER_GRADIENT[range(3), order].sum() for order in permutations(range(3))}
    assert {order for order, total in totals.items() if total == 5} == {(1, 2, 0), (1, 0, 2)}
    hard = hard_direction(Scores.of(PAPER_GRADIENT)).plan.rows()
    assert np.array_equal(hard, Q1) or np.array_equal(hard, Q2)
    soft = SoftDirection()(Scores.of(PAPER_GRADIENT)).plan.rows()
    assert np.allclose(soft, (Q1 + Q2) / 2, atol=1e-2)
    assert np.vdot(soft, PAPER_GRADIENT) == pytest.approx(5, abs=2e-2)


@BOTH
@pytest.mark.parametrize("start", ["barycentre", "random"])
def test_a_planted_permutation_is_recovered_across_unequal_dimensions(direction, start):
    rng = np.random.default_rng(0)
    source, target = noisy_copies(400, 24, 0.1, 0)
    order = rng.permutation(400)
    wider = target[order] @ np.linalg.qr(rng.standard_normal((40, 24)))[0].T
    truth = np.argsort(order)
    seeds = np.column_stack([np.arange(15), truth[:15]])
    found = FrankWolfe(direction, start).match_vectors(source, wider, seeds, rng)
    assert found.converged and np.array_equal(found.permutation, truth)


@BOTH
def test_ties_do_not_fall_towards_the_input_order(direction):
    flat = np.ones((200, 200))
    solver, rng = FrankWolfe(direction), np.random.default_rng(0)
    for match in (solver.match_graphs, solver.match_vectors):
        assert (match(flat, flat, first(0), rng).permutation == np.arange(200)).sum() < 8


@BOTH
@pytest.mark.parametrize("seeded", [3, 4])
def test_one_free_node_or_none(direction, seeded):
    source, target = noisy_copies(4, 3, 1, 0)
    seeds = np.array([[2, 0], [0, 3], [3, 1], [1, 2]])[:seeded]
    found = FrankWolfe(direction).match_vectors(source, target, seeds, np.random.default_rng(0))
    assert found.permutation.tolist() == [3, 2, 0, 1]


def test_the_callback_sees_each_step_and_can_cancel():
    source, target = noisy_copies(80, 8, 1, 0)
    seen = []

    def stop_at_two(number, step):
        seen.append((number, step.objective))
        if number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        FrankWolfe(on_step=stop_at_two).match_vectors(
            source, target, first(2), np.random.default_rng(0)
        )
    short = FrankWolfe(max_steps=2).match_vectors(
        source, target, first(2), np.random.default_rng(0)
    )
    assert seen == [(n, short.trace.steps[n].objective) for n in (1, 2)]
    assert not short.converged


@pytest.mark.parametrize(
    ("rows", "seeds", "message"),
    [(4, [], "one size"), (5, [[0, 0], [1, 0]], "one-to-one"), (5, [[0, 5]], "one-to-one")],
)
def test_bad_graphs_are_refused(rows, seeds, message):
    with pytest.raises(InputError, match=message):
        FrankWolfe().match_vectors(np.ones((rows, 2)), np.ones((5, 2)), np.array(seeds), None)


def test_plans_measure_as_their_dense_forms_do():
    rng = np.random.default_rng(0)
    corner = Plan.permutation(rng.permutation(30))
    plans = [Plan.barycentre(30), Plan.random(30, rng), corner]
    plans += [plan.towards(corner, 0.3) for plan in plans[:2]]
    for plan in plans:
        dense = plan.rows()
        assert np.allclose([dense.sum(axis=0), dense.sum(axis=1)], 1, atol=1e-3)
        expected = np.linalg.norm(dense - corner.rows()) / np.sqrt(30)
        assert plan.distance(corner) == pytest.approx(expected, abs=1e-5)
