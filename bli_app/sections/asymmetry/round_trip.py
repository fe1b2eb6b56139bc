"""The Asymmetry page's tab for one word."""

import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.round_trip import back_rank_text, round_trip
from bli_app.sections.analysing import searched, selects_word
from bli_app.sections.answers import answer_text, similarity_text
from bli_app.sections.asymmetry.controls import pick_reranking, pick_similarity
from bli_app.tables import rank_text, rounded, spelled
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, counted, heading, plain, table
from bli_core import Run, Task
from bli_core.analysis.asymmetry import Survey, WordTrip, survey, survey_word
from bli_core.analysis.word_answer import place_in_test, translations
from bli_core.arrays import Indices
from bli_core.retrieval.settings import LABELS


def surveyed(run: Run, similarity: str) -> Survey | None:
    return searched(survey, run, similarity, small=run.space.small, what="the round trips")


def draw_round_trip(view: View, label: str, run: Run, controls: DeltaGenerator) -> None:
    with controls:
        similarity, reranking = pick_similarity(run), pick_reranking(run)
    if (found := _survey_with(run, view.row, similarity)) is None:
        return
    task, nearness = view.task, similarity_text(run, similarity)
    trip, gold = WordTrip.of(found, view.row, reranking), translations(task, view.row)
    chart(
        round_trip(task, trip, gold, reranking.rule, LABELS[similarity]),
        "round-trip",
        answer_text(label, run, view.row, trip.answer) + _verdict(view, trip, gold, nearness),
        f"Its answer and its {counted(trip.places.max(), 'nearest target')} by {nearness}; a trip "
        f"returns if the word is among a target's "
        f"{counted(trip.sources.shape[1], 'nearest source')}.",
        selects_word(task),
        tall=True,
    )
    heading(
        "The score's parts",
        f"The rank is {label}'s own. {LABELS[reranking.rule]} gives the nearest targets new "
        "places, by a forward part, weighted 1 − λ, plus a backward part, weighted λ. The back "
        "rank is the word's place among a target's sources. Click a source in the diagram to "
        "select it.",
    )
    table(trip_table(task, trip, similarity), "round-trip-scores", rows=21)


def trip_table(task: Task, trip: WordTrip, similarity: str) -> pd.DataFrame:
    parts = {"Forward part": trip.forward, "Backward part": trip.backward, "Score": trip.scores}
    reranking = pd.DataFrame(
        {
            "Place": pd.array(trip.places, "Int64"),
            **{name: rounded(values) for name, values in parts.items()},
            "New place": pd.array(trip.new_places, "Int64"),
        }
    )
    columns = {
        "Target": spelled(task.target, trip.targets),
        "Rank": [rank_text(rank) for rank in trip.ranks],
        "Back rank": [back_rank_text(rank) for rank in trip.back_ranks],
        LABELS[similarity]: rounded(trip.similarities),
    }
    sources = [", ".join(spelled(task.source, rows)) for rows in trip.sources]
    frame = pd.DataFrame(columns).join(reranking[trip.places > 0])
    return frame.assign(**{"Its nearest sources": sources})


def _survey_with(run: Run, row: int, similarity: str) -> Survey | None:
    # By cosine, one word's trip is quick in any space. CSLS needs every word's penalty.
    tested = place_in_test(run.task, row) is not None
    by_cosine = similarity == "cosine" and (tested or run.retrieval.similarity == "cosine")
    quick = run.space.small or by_cosine
    if tested and not quick:
        return surveyed(run, similarity)
    return searched(survey_word, run, row, similarity, small=quick, what="this round trip")


def _verdict(view: View, trip: WordTrip, gold: Indices, nearness: str) -> str:
    """What follows the word and its answer."""

    def named(column: int) -> str:
        return f"*{plain(view.task.target.words[column])}*"

    if trip.back_ranks[0] == 1:
        text = ", which points straight back."
    else:
        preferred = plain(view.task.source.words[trip.sources[0, 0]])
        text = f", which prefers *{preferred}* (back rank {back_rank_text(trip.back_ranks[0])})."
    if trip.nearest != trip.answer:
        text += f" By {nearness}, {named(trip.nearest)} is nearer."
    if trip.reranked == trip.answer:
        text += " Reranking picks the answer."
    else:
        text += f" Reranking would pick {named(trip.reranked)}."
    if not len(gold):
        return f"{text} It has no gold answer."
    if not set(gold) & set(trip.targets):
        return f"{text} The gold, {named(gold[0])}, is further away."
    return text
