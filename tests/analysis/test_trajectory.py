from functools import partial

import numpy as np
import pytest
from planted import planted_task

from benchmarks.dense_reference import dense_steps, hungarian, lightspeed
from bli_core import Settings, run_method
from bli_core.analysis.coarse_words import CoarseWords
from bli_core.analysis.replay import leading_candidates, replay, watched_pairs
from bli_core.analysis.trajectory import (
    gold_objective,
    landscape,
    round_curves,
    step_curves,
    trace_of,
)


@pytest.fixture(scope="module")
def task():
    return planted_task(seeds=8, words=120, dimension=12, noise=0.5)


@pytest.fixture(scope="module")
def runs(task):
    return run_method(task, "sgm"), run_method(task, Settings("goat", {"regularisation": 40}))


@pytest.mark.parametrize(
    ("index", "direction"), [(0, hungarian), (1, partial(lightspeed, regularisation=40))]
)
def test_replayed_plans_are_those_of_the_dense_algorithm(task, runs, index, direction):
    trace, spaces = trace_of(runs[index]), task.problem().normalised
    nodes = (trace.source_nodes, trace.target_nodes)
    x, y = (spaces[i][np.concatenate([task.seeds[:, i], nodes[i]])].astype(float) for i in (0, 1))
    replayed = replay(runs[index], spaces, trace.source_nodes)
    assert np.allclose(replayed.plan[0], 1 / 112)
    for number, (expected, _) in enumerate(dense_steps(x @ x.T, y @ y.T, 8, direction, 3), 1):
        assert np.abs(replayed.plan[number] - expected).sum(axis=1).mean() < 0.08
    for step, plan in zip(trace.steps[1:], replayed.plan[1:], strict=True):
        assert np.array_equal(plan.argmax(axis=1), step.heaviest_columns)


def test_curves_climb_to_the_runs_own_score(task, runs):
    curves = step_curves(runs[0])
    assert (np.diff(curves.objective) >= 0).all()
    assert np.isnan(curves.p_at_1[0]) and curves.p_at_1[-1] == runs[0].accuracy.percent
    assert curves.entropy[0] == pytest.approx(np.log2(112)) and curves.entropy[-1] == 0
    assert curves.changed[2] > 0 == curves.changed[-1]


def test_the_gold_objective_is_the_edge_agreement_of_the_dictionary(task):
    pairs = np.concatenate([task.seeds, task.gold])
    x, y = (side[rows] for side, rows in zip(task.problem().normalised, pairs.T, strict=True))
    assert gold_objective(task) == pytest.approx(np.vdot(x @ x.T, y @ y.T), rel=1e-4)


def test_contours_are_exact_where_the_steps_lie_in_the_plane(task):
    two = [run_method(task, Settings(name, {"max_steps": 1})) for name in ("sgm", "goat")]
    for some in (two, two[:1]):
        land = landscape(some)
        assert land.kept == pytest.approx(1)
        for run, path in zip(some, land.paths, strict=True):
            assert np.allclose(land.objective(*path.T), step_curves(run).objective, rtol=1e-5)


def test_the_cast_starts_with_the_word_and_pairs_each_with_its_translation(task, runs):
    spaces, (row, right) = task.problem().normalised, task.gold[5]
    coarse = CoarseWords.in_task(task)
    cast = watched_pairs(runs[1], spaces, row, 10, coarse)
    assert cast[0].tolist() == [row, right] and task.is_gold(*cast.T).sum() == 10
    replayed = replay(runs[1], spaces, cast[:, 0])
    leading = leading_candidates(replayed, [right], 4, coarse.target)
    assert leading[0] == right and replayed.columns[replayed.plan[-1, 0].argmax()] in leading
    assert (
        task.seeds[0, 0] not in watched_pairs(runs[1], spaces, task.seeds[0, 0], 10, coarse)[:, 0]
    )


def test_rounds_end_at_the_systems_score(task):
    run = run_method(task, "combo-ep")
    curves, last = round_curves(run), run.result.alignment.rounds[-1]
    assert curves.p_at_1[-1] == run.accuracy.percent
    words = [(task.source.words[row], task.target.words[column]) for row, column in last.passed]
    assert curves.right[-1] == sum(source[1:] == target[1:] for source, target in words) > 0
