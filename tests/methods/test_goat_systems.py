"""The iterative and combination systems, on planted rotations and against plain versions."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from planted import planted_languages, planted_task

from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.run import Settings, expected_seconds, run_method
from bli_core.loading import load_task
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.common import stages
from bli_core.methods.common.stochastic_add import round_count
from bli_core.retrieval.space import SharedSpace

GRAPH_ENDING = [
    Settings("iter-sgm"),
    Settings("iter-goat"),
    Settings("combo-eg"),
    Settings("combo-eg", {"graph": "sgm"}),
]
PROCRUSTES_ENDING = [
    Settings("iter-procrustes"),
    Settings("combo-ep"),
    Settings("combo-ep", {"graph": "sgm"}),
]


def each_of(systems):
    names = ["-".join([system.method, *system.options.values()]) for system in systems]
    return pytest.mark.parametrize("settings", systems, ids=names)


every_system = each_of(GRAPH_ENDING + PROCRUSTES_ENDING)
planted = partial(planted_languages, words=150, dimension=16, disorder=8)


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


def plain_csls(source, target):
    cosines = source @ target.T
    source_penalty = np.sort(cosines, axis=1)[:, -10:].mean(axis=1)
    target_penalty = np.sort(cosines, axis=0)[-10:].mean(axis=0)
    return 2 * cosines - source_penalty[:, None] - target_penalty


def plain_procrustes(source, target, pairs):
    rows, columns = np.array(sorted(pairs)).T
    left, _, right = np.linalg.svd(source[rows].T.astype(float) @ target[columns])
    return plain_csls(source @ left @ right, target).argmax(axis=1)


def library_sgm(source, target, pairs):
    rng = np.random.default_rng(0)
    return FrankWolfe().match_vectors(source, target, np.array(sorted(pairs)), rng).permutation


def plain_round(translate, task, forward, reverse):
    """The forward predictions, and the pairs of both directions that share no word with a seed."""
    source, target = task.problem().normalised
    seeds = as_set(task.seeds)
    there = translate(source, target, seeds | forward)
    back = translate(target, source, {(y, x) for x, y in seeds | reverse})
    agreed = set(enumerate(there.tolist())) & {(x, y) for y, x in enumerate(back.tolist())}
    return there, {(x, y) for x, y in agreed if not (task.seeds == (x, y)).any()}


@every_system
def test_recovers_a_planted_rotation_in_the_closed_protocol(settings):
    task = closed_task(*planted(), seeds=12)
    run = run_method(task, settings)
    assert run.accuracy.percent == 100
    last = run.result.alignment.rounds[-1]
    assert as_set(last.passed) == as_set(task.gold)
    assert run.result.matched == (settings in GRAPH_ENDING)
    assert (run.result.alignment.trace is not None) == (settings in GRAPH_ENDING)


@every_system
def test_extends_from_the_frequent_words_in_the_open_protocol(settings, monkeypatch):
    monkeypatch.setattr("bli_core.methods.common.nodes.OPEN_GRAPH_WORDS", 120)
    source, target, dictionary = planted(words=400)
    task = open_task(source, target.head(390), dictionary, seeds=20)
    run = run_method(task, settings)
    assert run.accuracy.percent >= 98
    assert run.result.alignment.permutation is None
    last = run.result.alignment.rounds[-1]
    assert (last.predictions[:140] >= 0).all()
    assert (last.predictions[task.test_rows] == -1).all()
    assert len(as_set(last.passed) & as_set(task.listed)) >= 100


@every_system
def test_no_hypothesis_shares_a_word_with_a_seed_of_many_translations(settings):
    source, target, dictionary = planted()
    training = replace(dictionary, pairs=(*dictionary.pairs[:20], ("s0", "t30"), ("s31", "t1")))
    test = replace(dictionary, pairs=dictionary.pairs[100:])
    task = open_task(source, target, training, seeds=None, test=test)
    for each in run_method(task, settings).result.alignment.rounds:
        assert len(each.passed) > 50
        assert not np.isin(each.passed[:, 0], task.seeds[:, 0]).any()
        assert not np.isin(each.passed[:, 1], task.seeds[:, 1]).any()


@every_system
def test_answers_with_its_last_forward_round_and_repeats_itself(settings):
    task = closed_task(*planted(noise=1.0), seeds=8)
    first, second = run_method(task, settings).result, run_method(task, settings).result
    last = first.alignment.rounds[-1]
    assert np.array_equal(first.candidates[:, 0], last.predictions[task.test_rows])
    assert np.array_equal(first.scores, second.scores)
    for one, other in zip(first.alignment.rounds, second.alignment.rounds, strict=True):
        assert np.array_equal(one.passed, other.passed)


@every_system
def test_copes_with_a_single_word_to_translate(settings):
    run = run_method(closed_task(*planted(words=6, dimension=3, noise=0), seeds=5), settings)
    assert run.accuracy.right == run.accuracy.total == 1


@pytest.mark.parametrize("method", ["combo-ep", "combo-eg"])
def test_the_combination_follows_the_plain_rules(method):
    task = closed_task(*planted(noise=0.9), seeds=20)
    cycle = [("SGM", library_sgm, 1), ("Procrustes", plain_procrustes, 5)]
    rounds = run_method(task, Settings(method, {"graph": "sgm"})).result.alignment.rounds
    expected = 10 * (cycle if method == "combo-ep" else cycle[::-1])
    passed = set()
    for found, (label, translate, repeats) in zip(rounds, expected, strict=True):
        for _ in range(repeats):
            predictions, passed = plain_round(translate, task, passed, passed)
        assert found.stage == label
        assert np.array_equal(found.predictions, predictions)
        assert as_set(found.passed) == passed
    assert len({len(each.passed) for each in rounds}) > 2


@pytest.mark.parametrize(
    ("settings", "translate"),
    [
        (Settings("iter-procrustes"), plain_procrustes),
        (Settings("iter-sgm", {"preset": "paper", "start": "barycentre"}), library_sgm),
    ],
    ids=["procrustes", "sgm"],
)
def test_stochastic_add_follows_the_plain_rules(settings, translate, monkeypatch):
    task = closed_task(*planted(words=400, noise=0.7), seeds=20)
    given, agree = [], stages.Stage.agreed

    def spy(stage, forward, reverse, rng, progress):
        given.append([as_set(stage.nodes.in_rows(pairs)) for pairs in (forward, reverse)])
        return agree(stage, forward, reverse, rng, progress)

    monkeypatch.setattr(stages.Stage, "agreed", spy)
    rounds = run_method(task, settings).result.alignment.rounds
    assert len(rounds) == 48
    agreed = set()
    for done, (found, (forward, reverse)) in enumerate(zip(rounds, given, strict=True)):
        assert forward | reverse <= agreed
        assert len(forward) == len(reverse) == min(100 * done, len(agreed))
        assert done == 0 or as_set(rounds[done - 1].passed) == forward
        predictions, agreed = plain_round(translate, task, forward, reverse)
        assert np.array_equal(found.predictions, predictions)
    assert given[1][0] != given[1][1]


def test_too_few_seeds_give_each_direction_its_own_rotation():
    task = closed_task(*planted(words=300, dimension=64), seeds=2)
    # One rotation for both would make about half of the words each other's nearest.
    assert len(run_method(task, "iter-procrustes").result.alignment.rounds[0].passed) < 20


def test_round_counts():
    assert [round_count(100, seeds, 500, closed=True) for seeds in (0, 25, 2000)] == [49, 48, 29]
    assert round_count(100, 5000, 500, closed=True) == 1
    assert round_count(100, 5000, 4000, closed=False) == 41


@pytest.mark.parametrize("method", ["iter-sgm", "iter-goat"])
def test_the_fast_preset_takes_fewer_rounds(method):
    task = closed_task(*planted(words=40), seeds=12)
    fast, paper = Settings(method), Settings(method, {"preset": "paper"})
    counts = [len(run_method(task, each).result.alignment.rounds) for each in (fast, paper)]
    assert counts[0] < counts[1] == 48
    assert expected_seconds(task, fast) < expected_seconds(task, paper)


@pytest.mark.parametrize("words", [1, 7, 550])
@pytest.mark.parametrize("real", [False, True])
def test_one_product_gives_both_directions(real, words):
    task = load_task("en", "de", seeds=1, vocabulary=600) if real else planted_task(1, words=600)
    source, target = task.problem().normalised
    scores = plain_csls(source.astype(float), target[:words])
    targets, sources = SharedSpace.unscaled(source, target[:words]).best_both_ways()
    assert np.array_equal(targets, scores.argmax(axis=1))
    assert np.array_equal(sources, scores.argmax(axis=0))
