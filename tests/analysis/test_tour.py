"""The tour's experiments against plain NumPy and SciPy, and its claims against its data."""

import os
import re
from itertools import permutations

import numpy as np
import pytest
from drawn_pages import drawn_chapter, figures, printed
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment
from scipy.stats import pearsonr
from streamlit.testing.v1 import AppTest
from threadpoolctl import threadpool_limits

from bli_app.sections.learn import candidates as scores_chapter
from bli_app.sections.learn import few_seeds as seeds_chapter
from bli_app.sections.learn import hubs as hubs_chapter
from bli_app.sections.learn import shapes as shapes_chapter
from bli_app.sections.learn import soft_steps as steps_chapter
from bli_app.sections.learn import word_graph as graphs_chapter
from bli_app.sections.learn.tour import CHAPTERS
from bli_app.server.runs import computed
from bli_core import GOAT, SGM, Procrustes
from bli_core.analysis.tour import matching, rotation, shapes
from bli_core.analysis.tour.matching import whitened_fit
from bli_core.analysis.tour.words import PAIRS, SEEDS, TourWords
from bli_core.evaluation.run import run_method
from bli_core.inputs.bundled import bundled_languages, bundled_targets

DIRECTIONS = [("en", "de"), ("zh", "en"), ("es", "pt")]
if EVERY_DIRECTION := os.environ.get("BLI_EVERY_DIRECTION"):
    DIRECTIONS = [(a, b) for a in bundled_languages() for b in bundled_targets(a)]


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module", params=DIRECTIONS, ids="-".join)
def tour(request):
    return TourWords(*request.param)


@pytest.fixture(scope="module")
def example():
    return TourWords("en", "de")


def scipy_rotation(tour, seeds=SEEDS):
    return orthogonal_procrustes(*(side.astype(float) for side in tour.vectors(slice(seeds))))[0]


def csls(cosines):
    rows, columns = (np.sort(side)[:, -10:].mean(axis=1) for side in (cosines, cosines.T))
    return 2 * cosines - rows[:, None] - columns


def test_topics_start_at_the_asked_word_and_share_no_word(example):
    topics = example.topics("Water")
    assert example.words(topics[0])[0][0] == "water"
    assert len(np.unique(topics)) == topics.size
    assert (example.topics("no such word") == example.topics("")).all()


def test_the_best_turn_undoes_a_known_one():
    points = np.random.default_rng(0).normal(size=(9, 2))
    pictures = shapes.Pictures([], [], points, points[:, ::-1] * [-1, 1])
    assert pictures.best_angle == 90
    assert pictures.gap(90) == pytest.approx(0)
    assert pictures.gap(270) == pytest.approx(2 * np.linalg.norm(points, axis=1).mean())


def test_the_correlation_is_pearsons(example):
    apart = ~np.eye(PAIRS, dtype=bool)
    expected = pearsonr(*((side @ side.T)[apart].astype(float) for side in example.vectors()))[0]
    assert shapes.cosine_likeness(example).correlation == pytest.approx(expected, abs=1e-5)


def test_seed_fits_agree_with_scipy_and_least_squares(example):
    fits, (source, target) = rotation.seed_fits(example), example.vectors()
    right = csls(source @ scipy_rotation(example, 500) @ target.T).argmax(1) == np.arange(PAIRS)
    assert fits[500].on_seeds.right == right[:500].sum()
    assert fits[500].on_test.right == right[SEEDS:].sum()
    residuals = np.linalg.lstsq(source[:25].T, source[SEEDS:].T)[1]
    assert fits[25].spanned == pytest.approx(100 * (1 - residuals.mean()), abs=0.01)


def test_chance_is_the_mean_over_all_pairings():
    a, b = (side @ side.T for side in np.random.default_rng(0).normal(size=(2, 5, 3)))
    orders = map(list, permutations(range(5)))
    shared = [shapes.WordGraphs([], [], a, b[order][:, order]).shared(4) for order in orders]
    assert shapes.WordGraphs([], [], a, b).shared_by_chance(4) == pytest.approx(np.mean(shared))


def test_swapped_words_take_their_cosines_along(example):
    graphs = shapes.word_graphs(example, "water").swapped(3)
    vectors = example.target.matrix[[example.target.find(word) for word in graphs.target_words]]
    assert graphs.target == pytest.approx(vectors @ vectors.T, abs=1e-6)


def test_the_first_hard_step_is_the_best_assignment(example):
    task = example.small_task
    (x, y), (seed_rows, seed_columns) = task.problem().normalised, task.seeds.T
    rows, columns = task.gold.T
    start = x[seed_rows].T @ y[seed_columns] + np.outer(x[rows].sum(0), y[columns].mean(0))
    chosen = columns[linear_sum_assignment(x[rows] @ start @ y[columns].T, maximize=True)[1]]
    runs = [matching.small_run(example, each) for each in (SGM(), GOAT(regularisation=100))]
    for place in (10, 200, 600):
        step = matching.first_step(*runs, task.source.words[rows[place]])
        assert step.answer == task.target.words[columns[place]]
        assert step.candidates[step.hard.argmax()] == task.target.words[chosen[place]]


@pytest.mark.parametrize(("penalty", "similarity"), [(0, np.asarray), (1, csls)])
def test_the_penalty_runs_from_cosine_to_csls(example, penalty, similarity):
    space = rotation.frequent_space(example)
    scores = similarity(space.source @ space.target.T)
    choices = rotation.first_choices(example, penalty)
    assert (choices.forward == scores.argmax(axis=1)).all()
    assert (choices.backward == scores.argmax(axis=0)).all()
    mutual = scores.max(axis=1) == scores.max(axis=0)[scores.argmax(axis=1)]
    assert choices.accuracy(returning=True).total == (mutual & choices.tested).sum()


def test_list_scores_agree_with_scipy(example):
    rows, answers = example.pairs[SEEDS:].T
    cosines = example.source.matrix[rows] @ scipy_rotation(example) @ example.target.matrix.T
    scores, assignment = rotation.score_lists(example)
    assert scores[16_000].strict.right == (cosines.argmax(axis=1) == answers).sum()
    matched = np.equal(*linear_sum_assignment(cosines[:, answers], maximize=True))
    assert assignment.right == matched.sum()


@pytest.mark.parametrize(
    ("source", "expected"), [("fr", "fr-ru False"), ("my vectors", "en-de True")]
)
def test_the_example_stands_in_for_a_pair_that_is_not_bundled(source, expected):
    def script():
        import streamlit as st

        from bli_app.sections.learn.chapter import Lesson

        lesson = Lesson.on_view()
        st.text(f"{lesson.tour.source_code}-{lesson.tour.target_code} {lesson.stands_in}")

    page = AppTest.from_function(script, default_timeout=60)
    page.session_state["source"], page.session_state["target"] = source, "ru"
    assert page.run().text[0].value == expected


def test_claim_the_shapes_are_alike(tour):
    assert len(tour.pairs) == PAIRS
    correlation = shapes.cosine_likeness(tour).correlation
    assert correlation > 0.25
    for word in ["", *tour.words(np.arange(0, PAIRS, 150))[0]]:
        pictures = shapes.draw_apart(tour, word)
        best = pictures.best_angle
        assert pictures.gap(best) < 0.75 * pictures.chance_gap < pictures.gap(0)
        said = [d for d in shapes.ANGLES if "That is" in shapes_chapter.finding(pictures, d, 0)]
        assert said == [best]


def test_claim_few_seeds_fit_themselves_and_little_else(tour):
    fits = rotation.seed_fits(tour)
    assert fits[10].on_seeds.percent >= 80
    assert fits[10].on_test.percent < fits[SEEDS].on_test.percent / 4
    for seeds, fit in fits.items():
        assert ("pin down all" in seeds_chapter.finding(fits, seeds, 300)) == (fit.spanned > 99.99)


def test_claim_the_right_pairing_keeps_links(tour):
    for word in ["", *tour.words(np.arange(0, PAIRS, 150))[0]]:
        graphs = shapes.word_graphs(tour, word)
        assert graphs.shared(18) > max(graphs.shared_by_chance(18), graphs.swapped(3).shared(18))
        for links in graphs_chapter.LINKS:
            for swaps in range(1, len(shapes.SWAPS) + 1):
                fell = graphs.swapped(swaps).shared(links) < graphs.shared(links)
                assert ("down from" in graphs_chapter.finding(graphs, swaps, links)) == fell


def test_claim_hard_steps_commit_and_soft_ones_hedge(tour):
    hard, heaviest = matching.small_run(tour, SGM()), []
    for regularisation in matching.REGULARISATIONS:
        soft = matching.small_run(tour, GOAT(regularisation=regularisation))
        step = matching.first_step(hard, soft, "")
        assert sorted(step.hard) == [0] * (matching.CANDIDATES - 1) + [1]
        heaviest.append(step.soft.max())
        ahead = round(soft.accuracy.percent, 1) > round(hard.accuracy.percent, 1)
        assert ("ahead of" in steps_chapter.finding(step, hard, soft)) == ahead
    assert heaviest[0] < 0.5
    assert heaviest[-1] > 2 * heaviest[0]


def test_claim_many_words_choose_the_same_hub(tour):
    cosine, *others = (rotation.first_choices(tour, p) for p in hubs_chapter.PENALTIES)
    biggest = hubs_chapter.shown_hubs(tour, cosine)
    assert cosine.times_chosen[biggest].min() >= 5
    assert others[-1].times_chosen[biggest].sum() < cosine.times_chosen[biggest].sum()
    for now in (cosine, *others):
        text = hubs_chapter.finding(tour, cosine, now, "")
        back, lost = (round(now.accuracy(returning=side).percent) for side in (True, False))
        assert ("more often" in text, "less often" in text) == (back > lost, back < lost)
        rose = round(now.accuracy().percent) > round(cosine.accuracy().percent)
        assert ("rises" in text) == rose


def test_claim_a_closed_vocabulary_flatters(tour):
    scores, assignment = rotation.score_lists(tour)
    strict = [score.strict.right for score in scores.values()]
    assert strict == sorted(strict, reverse=True)
    assert assignment.right > strict[0] > strict[-1]
    full = scores[len(tour.target)]
    assert full.lenient.right < scores[rotation.TEST_WORDS].lenient.right
    assert f"**{full.strict.percent:.0f}%**" in scores_chapter.finding(scores, assignment, 16_000)


def test_claim_a_few_directions_rule_the_objective_until_they_are_whitened(tour):
    usual, whitened = (whitened_fit(tour, GOAT(), power) for power in (1.0, 0.4))
    before, after = usual.shares, whitened.shares
    assert usual.accuracy == run_method(tour.small_task, "goat").accuracy
    assert before[9] > 33 and after[9] < before[9] / 2 and before[-1] == pytest.approx(100)


def test_a_method_without_a_permutation_is_whitened_and_scored_too(example):
    fit, run = whitened_fit(example, Procrustes()), run_method(example.small_task, "procrustes")
    assert (fit.accuracy, fit.collapsed, len(fit.shares)) == (run.accuracy, run.collapsed, 0)


def test_a_fit_that_follows_a_slider_runs_in_another_process():
    assert computed(os.getpid) != os.getpid()


def numbers(text):
    """Not those in quoted words, nor the 1 of P@1."""
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub("“[^”]*”|P@1|,", "", text)))


@pytest.mark.parametrize("chapter", CHAPTERS)
@pytest.mark.parametrize("pair", DIRECTIONS if EVERY_DIRECTION else DIRECTIONS[-1:], ids="-".join)
def test_every_number_in_a_finding_is_printed_in_its_figures(pair, chapter):
    app = drawn_chapter(chapter, *pair)
    for slider in [None, *app.sidebar.select_slider, *app.sidebar.slider]:
        if slider is None:
            values = [None]
        elif slider.type == "slider":
            values = [type(slider.value)(end) for end in (slider.min, slider.max)]
        else:
            values = [type(slider.value)(slider.options[end]) for end in (0, -1)]
        for value in values:
            if slider is not None:
                app.session_state[slider.key] = value
                assert not app.run().exception
            *titles, finding = app.main.markdown
            shown = [each.value for each in (*titles, *app.main.caption)]
            shown += [text for figure in figures(app) for text in printed(figure)]
            assert set() < numbers(finding.value) <= numbers(" ".join(shown)), finding.value


def test_goats_curve_leads_to_the_score_in_the_sentence():
    app = drawn_chapter("Steps", "es", "pt")
    app.select_slider(key="tour_sharpness").set_value(10).run()
    said = re.search(r"GOAT scores ([\d.]+)%", app.main.markdown[-1].value)[1]
    before, after = figures(app)[1]["data"][-1]["y"]
    assert before + 10 < after == pytest.approx(float(said), abs=0.05)
