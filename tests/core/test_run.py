from dataclasses import replace

import numpy as np
import pytest
from planted import planted_languages, planted_task
from scipy import linalg

from bli_core import Dictionary, InputError, Retrieval, Settings, load_task, run_method
from bli_core.evaluation.protocols import closed_task
from bli_core.evaluation.report import gold_words
from bli_core.inputs import limits
from bli_core.kernels.procrustes import orthogonal_procrustes

METHODS = ["procrustes", "sgm", "goat"]


def answers(run):
    task = run.task
    chosen = zip(task.test_rows, run.result.candidates[:, 0], strict=True)
    return {task.source.words[row]: task.target.words[column] for row, column in chosen}


@pytest.mark.parametrize("method", METHODS)
def test_a_planted_dictionary_is_recovered(method):
    run = run_method(planted_task(), method)
    assert answers(run) == {f"s{i}": f"t{i}" for i in range(25, 200)}
    assert (run.accuracy.right, run.accuracy.total) == (175, 175)
    assert (run.precision(5) is None) == (method != "procrustes")


@pytest.mark.parametrize("similarity", ["cosine", "csls"])
def test_procrustes_ranks_as_scipy_and_brute_force_do(similarity):
    task = planted_task(seeds=40, noise=0.9)
    source, target = (side.astype(float) for side in task.problem().normalised)
    rotation, _ = linalg.orthogonal_procrustes(source[task.seeds[:, 0]], target[task.seeds[:, 1]])
    scores = source @ rotation @ target.T
    if similarity == "csls":
        by_row, by_column = (np.sort(s, axis=1)[:, -10:].mean(axis=1) for s in (scores, scores.T))
        scores = 2 * scores - by_row[:, None] - by_column
    scores = scores[task.test_rows]
    run = run_method(task, Settings("procrustes", retrieval=Retrieval(similarity)))
    assert np.allclose(run.result.scores, -np.sort(-scores, axis=1)[:, :20], atol=1e-5)
    ranked = np.array(task.target.words)[np.argsort(-scores, axis=1)]
    for k in (1, 5, 10):
        right = sum(gold[0] in row[:k] for gold, row in zip(gold_words(task), ranked, strict=True))
        assert 0 < run.precision(k).right == right < 160


def test_an_underdetermined_rotation_is_still_optimal_and_orthogonal():
    source, target = np.random.default_rng(0).standard_normal((2, 4, 12))
    rotation = orthogonal_procrustes(source, target, np.random.default_rng(0))
    assert np.allclose(rotation @ rotation.T, np.eye(12))
    assert np.allclose(source @ rotation, source @ linalg.orthogonal_procrustes(source, target)[0])


@pytest.mark.parametrize("method", METHODS)
def test_results_do_not_depend_on_the_order_of_seeds_or_words(method):
    source, target, dictionary = planted_languages(words=300, dimension=30, noise=1.0)
    rng = np.random.default_rng(1)
    order = [*rng.permutation(10), *(10 + rng.permutation(290))]
    shuffled = (
        source.take(rng.permutation(300)),
        target.take(rng.permutation(300)),
        Dictionary("shuffled", tuple(dictionary.pairs[place] for place in order)),
    )
    run = run_method(closed_task(source, target, dictionary, 10), method)
    assert run.accuracy.percent < 90, "the task must be hard enough for ties and noise to matter"
    assert answers(run) == answers(run_method(closed_task(*shuffled, 10), method))


@pytest.mark.parametrize("method", ["sgm", "goat"])
def test_unrelated_spaces_in_the_same_order_score_at_chance_without_seeds(method):
    source, _, dictionary = planted_languages(words=400)
    unrelated = planted_languages(words=400, seed=1)[0]
    target = replace(unrelated, words=tuple(word for _, word in dictionary.pairs))
    assert run_method(closed_task(source, target, dictionary, 0), method).accuracy.right <= 6


@pytest.mark.parametrize("method", METHODS)
def test_the_answers_have_no_influence_on_a_result(method):
    task = planted_task(seeds=8, noise=0.6)
    wrong = np.column_stack([task.gold[:, 0], np.roll(task.gold[:, 1], 1)])
    misled = replace(task, gold=wrong, listed=wrong)
    assert answers(run_method(task, method)) == answers(run_method(misled, method))


@pytest.mark.parametrize("regularisation", [1, 1e5])
def test_extreme_regularisation_gives_a_one_to_one_answer(regularisation):
    run = run_method(planted_task(), Settings("goat", {"regularisation": regularisation}))
    assert len(set(answers(run).values())) == 175 and np.isfinite(run.result.scores).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings("goat", {"regularisation": 0}), "from 1 to"),
        (Settings("goat", {"max_steps": 2.5}), "whole number"),
        (Settings("sgm", {"start": "middle"}), "barycentre or random"),
        (Settings("sgm", {"regularisation": 5}), "no option regularisation"),
        (Settings("guess"), "no method guess"),
        (Settings("procrustes"), "at least 1 seed"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        run_method(planted_task(seeds=0), settings)


def test_a_run_that_would_not_fit_in_memory_is_refused_with_a_size_that_would(monkeypatch):
    task = planted_task(words=2000)
    monkeypatch.setattr(limits, "free_memory", lambda: 6_000_000)
    with pytest.raises(InputError, match=r"only 6 MB is free.* about ([\d,]+) words") as refusal:
        run_method(task, "goat")
    fitting = int(str(refusal.value).split("about ")[-1].split()[0].replace(",", ""))
    assert run_method(planted_task(words=fitting), "goat").accuracy.percent > 90


def test_the_id_changes_with_whatever_changes_a_result():
    task = planted_task()
    ids = {
        Settings("goat").run_id(task),
        Settings("goat", {"regularisation": 100}).run_id(task),
        Settings("goat", random_seed=1).run_id(task),
        Settings("goat", retrieval=Retrieval()).run_id(task),
        Settings("goat").run_id(planted_task(noise=0.06)),
        Settings("goat").run_id(planted_task(seeds=26)),
    }
    assert len(ids) == 6
    assert Settings("goat", {"regularisation": "500"}).run_id(planted_task()) in ids


def test_real_vectors_tell_the_papers_story():
    task = load_task("en", "de", seeds=25, vocabulary=1500)
    procrustes, sgm, goat = (run_method(task, method).accuracy.percent for method in METHODS)
    assert 3 * procrustes < sgm < goat
