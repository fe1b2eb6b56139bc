"""The Asymmetry page's tab for one word."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.round_trip import back_rank_text, round_trip
from bli_app.sections.analysing import searched, selects_word
from bli_app.sections.asymmetry.reranking_controls import (
    pick_reranking,
    pick_similarity,
    similarity_text,
)
from bli_app.sections.word_tables import spelled, trip_table
from bli_app.server.memo import memoised
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, heading, plain, table
from bli_core.analysis.asymmetry import Survey, WordTrip, survey, trips_of_word
from bli_core.analysis.translations import place_in_test, translations
from bli_core.arrays import Indices
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.retrieval.settings import LABELS
from bli_core.run import Run


def surveyed(run: Run, similarity: str) -> Survey | None:
    return searched(survey, run, similarity, small=run.space.small, what="the round trips")


def draw_round_trip(view: View, run: Run, controls: DeltaGenerator) -> None:
    with controls:
        similarity, reranking = pick_similarity(run), pick_reranking(run)
    if (trips := _trips(run, view.row, similarity)) is None:
        return
    task, name = view.task, LABELS[similarity]
    trip, gold = WordTrip.of(trips, view.row, reranking), translations(task, view.row)
    n, m = trip.sources.shape
    chart(
        round_trip(task, trip, gold, reranking.rule, name),
        "round-trip",
        _verdict(view, trip, gold),
        f"Its {n} nearest targets by {similarity_text(run, similarity)}; a trip returns if the "
        f"word is among a target's {m} nearest sources.",
        selects_word(task),
        tall=True,
    )
    heading(
        "The score's parts",
        f"{LABELS[reranking.rule]} adds a forward part, weighted 1 − λ, to a backward part, "
        "weighted λ. The back rank is the word's place among a target's sources. Click a "
        "source in the diagram to select it.",
    )
    table(trip_table(task, trip, similarity), "round-trip-scores", rows=20)


def _trips(run: Run, row: int, similarity: str) -> RoundTrips | None:
    # By cosine, one word's trip is quick in any space. CSLS needs every word's crowding.
    if run.space.small or similarity == "cosine":
        with st.spinner("Finding the round trip"):
            return memoised(trips_of_word)(run, row, similarity)
    if place_in_test(run.task, row) is None:
        return searched(trips_of_word, run, row, similarity, small=False, what="this round trip")
    found = surveyed(run, similarity)
    return None if found is None else found.trips


def _verdict(view: View, trip: WordTrip, gold: Indices) -> str:
    words = view.task.target.words
    nearest, answer = (f"*{plain(words[column])}*" for column in (trip.targets[0], trip.answer))
    text = f"*{plain(view.word)}* goes to {nearest}, "
    if trip.back_ranks[0] == 1:
        text += "which points straight back."
    else:
        preferred = plain(view.task.source.words[trip.sources[0, 0]])
        text += f"which prefers *{preferred}* (back rank {back_rank_text(trip.back_ranks[0])})."
    text += (
        " Reranking keeps it." if trip.answer == trip.targets[0] else f" Reranking picks {answer}."
    )
    if not len(gold):
        return f"{text} It has no gold answer."
    if not set(gold) & set(trip.targets):
        return f"{text} The gold, *{plain(spelled(view.task.target, gold)[0])}*, is further away."
    return text
