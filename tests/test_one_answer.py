"""Every page gives a word the same answer, and a target the same rank."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from drawn_pages import drawn, figures, printed

from bli_app.sections.asymmetry.all_words import BACK_RANK_BINS
from bli_app.sections.asymmetry.round_trip import trip_table
from bli_app.sections.errors.word_card import method_table
from bli_app.sections.spaces.word_map import neighbour_table, pair_table
from bli_core import Reranking, Retrieval, Settings, load_task, run_method
from bli_core.analysis.asymmetry import WordTrip, survey, survey_word
from bli_core.analysis.projection import Frame
from bli_core.analysis.word_answer import word_candidates
from bli_core.analysis.word_surroundings import surroundings

RERANKING = Reranking("brtr", 0.7, 6, 4)
SETTINGS = {
    "matching": Settings("goat"),
    "csls": Settings("procrustes"),
    "reranked": Settings("sgm", retrieval=Retrieval("cosine", RERANKING)),
}


@pytest.fixture(scope="module")
def runs():
    task = load_task("en", "de", seeds=40, vocabulary=300)
    return {name: run_method(task, settings) for name, settings in SETTINGS.items()}


@pytest.fixture(params=SETTINGS)
def run(runs, request):
    return runs[request.param]


def listed(app, column):
    """By source word, from the first table that has the column, whose name may be marked."""
    frame = next(each.value for each in app.dataframe if "Source" in each.value)
    name = next(name for name in frame if name.startswith(column))
    return frame.set_index("Source")[name].astype(str).str.removesuffix(" ✓").sort_index()


def said(app):
    return " ".join(each.value for each in [*app.subheader, *app.markdown, *app.caption])


def test_all_test_words_have_one_answer_and_one_gold_rank(run):
    task, label = run.task, run.label
    answers = listed(drawn("compare", [run], 0), label)
    errors = drawn("errors", [run], 0, kind="All")
    assert len(answers) == len(task.test_rows) and listed(errors, label).equals(answers)
    by_back_rank = [
        listed(drawn("asymmetry", [run], 0, "Mutual pairs", back_rank=each), "Answer")
        for each in BACK_RANK_BINS
    ]
    assert pd.concat(by_back_rank).to_dict() == answers.to_dict()

    gold_ranks, on_map = listed(errors, "Gold rank"), pair_table(run)["Answer"]
    found, picture = survey(run, run.retrieval.similarity), Frame.of(task).pca(run, 2)
    for place, (row, column) in enumerate(task.gold[task.gold[:, 0].argsort()]):
        word, gold = task.source.words[row], task.target.words[column]
        candidates = word_candidates(run, row)[0]
        around = surroundings(run, picture, row, 10, np.array([column, candidates[0]]))
        card = method_table({label: run}, place).iloc[0]
        trip = trip_table(task, WordTrip.of(found, row, RERANKING), "csls").set_index("Target")
        near = neighbour_table(task, around, candidates, ("a", "b")).dropna().set_index("Word")
        assert {card["Answer"], trip.index[0], near.index[0], on_map[row]} == {answers[word]}
        rank = gold_ranks[word] if int(gold_ranks[word]) <= 20 else "over 20"
        assert card["Gold rank"] == gold_ranks[word]
        assert near["Rank"][gold] == trip["Rank"].get(gold, rank) == rank


def test_the_answer_leads_where_another_target_is_nearer(runs):
    run = runs["matching"]
    task, found = run.task, survey(run, "csls")
    far = found.trips.candidates[:, 0] != run.result.candidates[:, 0]
    row = int(task.test_rows[far][0])
    word, answer = task.source.words[row], task.target.words[run.result.candidates[far][0, 0]]
    assert f"{word} → {answer}" in said(drawn("errors", [run], row, "One word"))
    trip = drawn("asymmetry", [run], row, n="1")
    for app in (
        trip,
        drawn("spaces", [run], row, "Around one word"),
        drawn("trajectories", [run], row, "Player"),
    ):
        assert f"*{word}* → *{answer}*" in said(app)
    assert trip.dataframe[0].value["Target"][0] == answer and "fitted space" in said(trip)
    assert "Answer" in map(str.strip, printed(figures(trip)[0]))


def test_a_word_outside_the_test_has_the_matchings_answer_too(runs):
    run = runs["matching"]
    permutation = run.result.alignment.permutation.copy()
    rows = run.task.seeds[:2, 0]
    permutation[rows] = permutation[rows[::-1]]
    alignment = replace(run.result.alignment, permutation=permutation)
    run = replace(run, result=replace(run.result, alignment=alignment))
    trip = WordTrip.of(survey_word(run, rows[0], "csls"), rows[0], RERANKING)
    assert (
        word_candidates(run, rows[0])[0][0] == trip.answer == permutation[rows[0]] != trip.nearest
    )


def test_every_page_gives_the_runs_own_score(run):
    score = f"{run.accuracy.percent:.1f}%"
    assert f"scores {score}" in said(drawn("asymmetry", [run], 0, "Reranking"))
    assert score in " ".join(printed(figures(drawn("asymmetry", [run], 0, "Mutual pairs"))[1]))
    hubness = drawn("asymmetry", [run], 0, "Hubs").dataframe[-1].value
    assert f"{hubness['P@1 (%)'][0]}%" == score
    if run.result.alignment.trace:
        assert score in printed(figures(drawn("trajectories", [run], 0))[1])


def test_an_agreement_cells_words_can_be_filtered_by_kind(runs):
    pair = [runs["matching"], runs["csls"]]
    kinds = listed(drawn("errors", pair, 0, method="Procrustes"), "Kind")
    cell = listed(drawn("errors", pair, 0, "Agreement"), "Kind")
    assert cell.equals(kinds[cell.index]) and cell.nunique() > 1
    near = listed(drawn("errors", pair, 0, "Agreement", error="Near miss"), "Kind")
    assert near.equals(cell[cell == "Near miss"])
