"""The tempered method on planted languages and on a small real pair."""

from dataclasses import replace

import numpy as np
import pytest
from planted import planted_languages, planted_task

from bli_core import Settings, load_task, run_method
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.run import expected_seconds
from bli_core.methods.problem import Problem
from bli_core.methods.tempered.schedule import ATTEMPTS
from bli_core.methods.tempered.solver import solve
from bli_core.progress import silent
from bli_core.storage.run_check import check_run


def solved(problem, schedules=ATTEMPTS):
    return solve(problem, schedules, np.random.default_rng(0), silent)


def unrelated_task():
    source, _, dictionary = planted_languages(words=400)
    return closed_task(source, planted_languages(words=400, seed=1)[1], dictionary, 10)


@pytest.mark.parametrize("seeds", [0, 3, 10, 300])
def test_recovers_a_planted_matching(seeds):
    run = run_method(planted_task(seeds, words=400), "tempered")
    assert run.accuracy.percent > 98
    assert run.result.alignment.converged
    assert sorted(run.result.alignment.permutation) == list(range(400))


def test_wrong_seeds_do_not_mislead_it():
    task = planted_task(15, words=400, noise=0.2)
    seeds = task.seeds.copy()
    seeds[:5, 1] = np.roll(seeds[:5, 1], 1)
    assert run_method(replace(task, seeds=seeds), "tempered").accuracy.percent > 95


def test_real_words_need_no_seeds_where_goat_stalls():
    task = load_task("en", "es", seeds=0, vocabulary=1500)
    run = run_method(task, "tempered")
    assert run.result.alignment.converged
    assert run.accuracy.percent > 70 > 2 * run_method(task, "goat").accuracy.percent


def test_unrelated_spaces_are_tried_again_and_reported():
    messages = []
    run = run_method(unrelated_task(), "tempered", lambda *report: messages.append(report))
    alignment = run.result.alignment
    assert not alignment.converged
    assert f"after {len(ATTEMPTS)} attempts" in alignment.notes[0]
    assert "More correct seeds would help" in alignment.notes[0]
    shares = [share for share, _ in messages]
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1
    assert len(alignment.rounds) <= 40


def test_a_failed_start_is_replaced_by_a_sound_one():
    task, first = planted_task(5, words=400), ATTEMPTS[0]
    # The planted target is shuffled, so trusting the order of the words is bound to fail.
    misled = replace(first, phases=[replace(phase, rank_weight=500.0) for phase in first.phases])
    assert not solved(task.problem(), [misled]).converged
    alignment = solved(task.problem(), [misled, ATTEMPTS[2]])
    assert alignment.converged and alignment.notes == ("Found a sound alignment at attempt 2.",)
    assert task.is_gold(task.test_rows, alignment.permutation[task.test_rows]).mean() > 0.98


def test_open_sides_may_differ_in_size_and_dimension():
    source, target, dictionary = planted_languages(words=500)
    widening = np.linalg.qr(np.random.default_rng(2).standard_normal((32, 20)))[0].T
    target = replace(target, matrix=(target.matrix @ widening).astype(np.float32)).head(440)
    task = open_task(source, target, dictionary, 15)
    second_translation = [[task.seeds[0, 0], task.seeds[1, 1]]]
    run = run_method(replace(task, seeds=np.vstack([task.seeds, second_translation])), "tempered")
    assert run.accuracy.percent > 95
    assert run.result.alignment.converged and run.result.alignment.permutation is None
    assert run.result.alignment.rounds[-1].stage == "Refinement"
    check_run(run)


def test_a_closed_problem_too_large_to_anneal_is_matched_whole(monkeypatch):
    monkeypatch.setattr("bli_core.methods.tempered.solver.CLOSED_WORDS", 400)
    run = run_method(planted_task(20, words=460), "tempered")
    assert sorted(run.result.alignment.permutation) == list(range(460))
    assert run.accuracy.percent > 98


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(
    ("words", "dimension", "seeds"), [(1, 3, 0), (2, 1, 0), (2, 50, 1), (5, 50, 5), (12, 300, 3)]
)
def test_tiny_vocabularies_get_an_answer_but_no_trust(words, dimension, seeds, closed):
    source, target = np.random.default_rng(0).standard_normal((2, words, dimension), np.float32)
    pairs = np.repeat(np.arange(seeds), 2).reshape(-1, 2)
    alignment = solved(Problem(source, target, pairs, closed))
    assert np.isfinite(alignment.source_map(source) @ alignment.target_map(target).T).all()
    assert not alignment.converged
    assert not closed or sorted(alignment.permutation) == list(range(words))


def test_rounds_record_the_course_in_task_rows():
    task = planted_task(10, words=400)
    run = run_method(task, "tempered")
    rounds = run.result.alignment.rounds
    assert [rounds[0].stage, rounds[-1].stage] == ["Search", "Cooling"]
    for each in rounds:
        assert np.array_equal(each.predictions[each.passed[:, 0]], each.passed[:, 1])
    assert task.is_gold(*rounds[-1].passed.T).sum() > 0.95 * len(task.gold)
    check_run(run)


def test_the_estimate_grows_with_the_vocabulary():
    small, large = (planted_task(10, words=words) for words in (200, 4000))
    settings = Settings("tempered")
    assert 0 < expected_seconds(small, settings) < expected_seconds(large, settings) < 30
