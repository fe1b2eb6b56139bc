"""The numbers of the Asymmetry and Errors pages, against brute force, SciPy and planted cases."""

from dataclasses import replace

import numpy as np
import pytest
from planted import planted_task
from scipy.stats import binomtest

from bli_core import Reranking, Retrieval, Settings, run_method
from bli_core.analysis.agreement import Agreement, holm, mcnemar
from bli_core.analysis.asymmetry import WordTrip, survey, tune
from bli_core.analysis.error_kinds import Kind, error_kinds
from bli_core.analysis.frequency_bands import Bands
from bli_core.analysis.gold_ranks import gold_ranks
from bli_core.analysis.hubs import hubness, largest_hubs
from bli_core.analysis.overlap import overlap
from bli_core.analysis.spelling import are_variants
from bli_core.analysis.word_answer import holder_of, seed_pulls, word_candidates
from bli_core.evaluation.tuning import held_out_scorer


@pytest.fixture(scope="module")
def run():
    return run_method(planted_task(seeds=25, words=600, noise=0.7), "procrustes")


def test_mutual_pairs_and_hubs(run):
    cosines, rows = run.space.source @ run.space.target.T, run.task.test_rows
    nearest = cosines[rows].argmax(axis=1)
    assert (survey(run, "cosine").mutual == (cosines.argmax(axis=0)[nearest] == rows)).all()
    found = hubness(run)["cosine"]
    hubs, _ = largest_hubs(found.counts, 3, np.zeros(len(found.counts), bool))
    assert found.counts[hubs].tolist() == sorted(np.bincount(nearest))[:-4:-1]
    shown, passed = largest_hubs(found.counts, 2, np.arange(len(found.counts)) == hubs[1])
    assert (shown.tolist(), passed.tolist()) == (hubs[::2].tolist(), [hubs[1]])


def test_the_effect_and_the_diagram_agree_with_a_reranked_run(run):
    reranking = Reranking("brtr-similarity", 0.3, 8, 5)
    again = run_method(run.task, Settings("procrustes", retrieval=Retrieval("csls", reranking)))
    found = survey(run, "csls")
    effect = found.effect(reranking)
    assert effect.fixed.sum() - effect.broken.sum() == again.accuracy.right - run.accuracy.right
    assert found.weight_curves(8, 5)[reranking.rule][6] == pytest.approx(again.accuracy.percent)
    place = effect.fixed.argmax()
    trip = WordTrip.of(found, run.task.test_rows[place], reranking)
    assert trip.reranked == again.result.candidates[place, 0] != trip.answer
    assert trip.scores[trip.new_places.argsort()] == pytest.approx(again.result.scores[place, :8])


def test_the_page_tunes_as_the_command_does(run):
    untuned = Retrieval("cosine", Retrieval.named("brsr").reranking)
    expected = held_out_scorer(run.task, run.settings).tuned(untuned)
    assert tune(run)["cosine"].best["brsr"] == expected.reranking


def test_overlap(run):
    assert (overlap(planted_task(noise=0)).shared == 10).all()
    assert (overlap(planted_task(seeds=1, words=3)).shared == 2).all()
    task, found = run.task, overlap(run.task)
    source, target = task.problem().normalised
    partner = dict(task.listed.tolist())
    for (row, column), shared in zip(found.pairs, found.shared, strict=True):
        near = {partner[other] for other in np.argsort(-source @ source[row])[1:11]}
        assert shared == len(near & set(np.argsort(-target @ target[column])[1:11]))


@pytest.mark.parametrize("similarity", ["cosine", "csls"])
def test_gold_ranks_with_several_gold_answers(similarity):
    task = planted_task(seeds=3, words=600, noise=1)
    others = np.column_stack([task.gold[:, 0], np.roll(task.gold[:, 1], 1)])
    task = replace(task, gold=np.concatenate([task.gold, others]))
    run = run_method(task, Settings("procrustes", retrieval=Retrieval(similarity)))
    everything = run.space.nearest(task.test_rows, 600, similarity)[0]
    assert (gold_ranks(run) == task.is_gold(task.test_rows, everything).argmax(axis=1) + 1).all()


@pytest.mark.parametrize(
    "pair", ["Haus häuser", "e-mail email", "книга книги", "食べる 食べ", "ＵＳＡ usa"]
)
def test_variants(pair):
    assert are_variants(*pair.split())


@pytest.mark.parametrize("pair", ["haus maus", "der dem", "1990 1991", "中国 中心", ". ,"])
def test_not_variants(pair):
    assert not are_variants(*pair.split())


@pytest.mark.parametrize("matched", [False, True])
def test_each_kind_of_planted_error(matched):
    run = run_method(planted_task(noise=0), "procrustes")
    task, candidates, scores = run.task, run.result.candidates.copy(), run.result.scores.copy()
    golds, spare = candidates[:, 0].copy(), task.seeds[:, 1]
    candidates[1:11] = spare[:20]
    candidates[1:11, 0] = spare[[1, 2, 3, 4, 5, 6, 6, 6, 6, 6]]
    candidates[[1, 2, 3, 4, 5], [1, 1, 1, 4, 5]] = golds[1:6]
    scores[3, 1] = scores[3, 0] + 1
    words = list(task.target.words)
    words[golds[2]], words[spare[2]] = "garden", "Gardens"
    listed = np.vstack([task.listed, [task.test_rows[1], spare[1]]])
    task = replace(task, listed=listed, target=replace(task.target, words=tuple(words)))
    result = replace(run.result, candidates=candidates, scores=scores, matched=matched)
    closer = Kind.TAKEN if matched else Kind.NEAR
    expected = [Kind.RIGHT, Kind.LISTED, Kind.VARIANT, closer, Kind.NEAR, Kind.FAR, Kind.HUB]
    assert error_kinds(replace(run, task=task, result=result))[:7].tolist() == expected


@pytest.mark.parametrize("split", [(0, 1), (3, 12), (7, 7), (224, 99), (0, 40)])
def test_mcnemar_is_the_exact_binomial_test(split):
    assert mcnemar(*split) == pytest.approx(binomtest(split[0], sum(split)).pvalue, rel=1e-9, abs=0)


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_agreement(run):
    goat = run_method(run.task, "goat")
    found = Agreement.of([run, goat, run])
    assert found.wins[1, 0] - found.wins[0, 1] == goat.accuracy.right - run.accuracy.right
    assert np.argwhere(found.better).tolist() == [[1, 0], [1, 2]]
    assert found.p_values[0, 2] == 1
    assert (np.sum(found.split(0, 1), axis=0) == 1).all()
    assert holder_of(goat, goat.result.candidates[9, 0]) == run.task.test_rows[9]
    assert holder_of(run, 0) is None


def test_bands_share_out_the_test_words(run):
    scores = Bands.of(run.task).scores(run.hits[:, 0])
    assert {score.total for score in scores} == {71, 72}
    assert sum(score.right for score in scores) == run.accuracy.right
    assert Bands.of(planted_task(seeds=1, words=3)).labels == ["2–3"]


def test_pulls_add_up_to_the_seeds_cross_covariance(run):
    task, (source, target) = run.task, run.task.problem().normalised
    covariance = source[task.seeds[:, 0]].T @ target[task.seeds[:, 1]]
    pulls = seed_pulls(task, task.problem().normalisers, 100, np.array([5, 9]), most=25)
    expected = source[100] @ covariance @ target[[5, 9]].T
    assert pulls.strengths.sum(axis=1) == pytest.approx(expected, abs=1e-5)
    assert (np.diff(pulls.strengths.max(axis=0)) <= 0).all()


def test_a_word_outside_the_test_is_translated_too():
    run = run_method(planted_task(), "procrustes")
    row, column = run.task.seeds[0]
    assert word_candidates(run, row)[0][0] == column
