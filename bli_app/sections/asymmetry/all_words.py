"""The Asymmetry page's tabs for all test words: mutual pairs, hubs and neighbourhoods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.asymmetry import hub_bars, neighbour_links, outcome_histogram
from bli_app.figures.colours import ACCENT, NEUTRAL
from bli_app.figures.scores import score_bars
from bli_app.sections.analysing import on_click, searched, selects_word
from bli_app.sections.answers import similarity_text
from bli_app.sections.asymmetry.controls import pick_similarity
from bli_app.sections.asymmetry.round_trip import surveyed
from bli_app.tables import answers_of, gold_table, spelled, ticked
from bli_app.ui.screening import coarse_words
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, counted, follow, heading, linked, plain, table
from bli_core import Retrieval, Run, Task
from bli_core.analysis.error_kinds import HUB_WORDS
from bli_core.analysis.hubs import Hubness, hubness, largest_hubs
from bli_core.analysis.overlap import Overlap, overlap
from bli_core.arrays import Mask
from bli_core.evaluation.report import marked
from bli_core.evaluation.scoring import Score
from bli_core.retrieval.settings import DEPTH

# The last rank of each bin of back ranks but the last, which holds the rest.
BACK_RANK_ENDS = (1, 2, 3, 4, 5, 10, DEPTH)
BACK_RANK_BINS = ("1", "2", "3", "4", "5", "6–10", f"11–{DEPTH}", f"over {DEPTH}")
HUBS_SHOWN = 12


def draw_mutual_pairs(view: View, label: str, run: Run, controls: DeltaGenerator) -> None:
    with controls:
        similarity = pick_similarity(run)
        chosen = _pick("List back rank", BACK_RANK_BINS, "back_rank", 1)
    if (found := surveyed(run, similarity)) is None:
        return
    task, name, mutual = view.task, similarity_text(run, similarity), Score.of(found.mutual)
    bins, firsts = np.searchsorted(BACK_RANK_ENDS, found.back_ranks), found.firsts.candidates[:, 0]
    hits = task.is_gold(task.test_rows, firsts)
    noun = "answer" if found.as_run else "nearest target"
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(
            outcome_histogram(bins, hits, BACK_RANK_BINS, "Back rank", chosen),
            "back-ranks",
            f"{mutual.percent:.1f}% of words are their {noun}'s nearest source",
            f"Each test word's place among its {noun}'s sources, by {name}, with P@1 "
            "above each bar; click one to list its words.",
            on_click(lambda place: st.session_state.update(back_rank=BACK_RANK_BINS[place])),
        )
    with right:
        groups = {"Mutual": found.mutual, "One-sided": ~found.mutual}
        scores = {
            f"{group} ({words.sum():,})": Score.of(hits[words])
            for group, words in groups.items()
            if words.any()
        }
        colours = [ACCENT] * len(scores) + [NEUTRAL]
        bars = score_bars(scores | {f"All ({mutual.total:,})": Score.of(hits)}, colours, "P@1 (%)")
        whose = f"{label}'s answers" if found.as_run else f"the nearest target by {name}"
        guide = f"P@1 of {whose}, with 95% intervals; mutual is back rank 1."
        chart(bars, "mutual-accuracy", "Mutual against one-sided pairs", guide)
    kept = bins == chosen
    columns = {
        noun.capitalize(): ticked(task, firsts[kept], hits[kept]),
        "Its nearest source": spelled(task.source, found.firsts.sources[kept, 0, 0]),
    }
    _list_words(task, kept, f"back rank {BACK_RANK_BINS[chosen]}", "back-rank-words", **columns)


def draw_hubs(view: View, label: str, run: Run, controls: DeltaGenerator) -> None:
    with controls:
        similarity = pick_similarity(run)
    if (found := searched(hubness, run, small=run.space.small, what="the hubs")) is None:
        return
    task, own = view.task, found[similarity]
    hubs, passed = largest_hubs(own.counts, HUBS_SHOWN, coarse_words(task).target)
    offered = np.concatenate([hubs, passed])
    with controls:
        hub = offered[_pick("List hub", spelled(task.target, offered), "hub", 0)]
    guide = (
        "How many test words have each as their nearest target, by cosine and by CSLS, which "
        "penalises targets in dense regions; click one to list its words."
    )
    if len(passed):
        guide += f" {counted(len(passed), 'hub')} that may offend can be listed from the menu."
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(
            hub_bars(task, found, similarity, hubs, hub),
            "hubs",
            f"The largest hubs by {similarity_text(run, similarity)}",
            guide,
            on_click(lambda column: st.session_state.update(hub=task.target.words[column])),
        )
    with right:
        kept = own.targets == hub
        heading(
            f"*{plain(task.target.words[hub])}* is nearest to {counted(kept.sum(), 'word')}",
            f"It is right for {own.right[kept].sum():,}. Click one to select it.",
        )
        words = gold_table(task)[kept].assign(Answer=answers_of(run, kept))
        table(words, "hub-words", word_column="Source", rows=8)
    heading("Hubness", f"Of one target for each of the {len(task.test_rows):,} test words.")
    answers = Hubness.of(task, run.result.candidates[:, 0])
    choices = {f"The answer of {marked(label, run.collapsed)}": answers} | {
        f"Nearest by {similarity_text(run, name)}": each
        for name, each in found.items()
        if run.result.matched or run.retrieval != Retrieval(name)
    }
    table(pd.DataFrame(map(_hubness_row, choices, choices.values())), "hubness")


def _hubness_row(name: str, found: Hubness) -> dict[str, object]:
    counts = found.counts
    return {
        "Target": name,
        "P@1 (%)": round(Score.of(found.right).percent, 1),
        "Different targets": np.count_nonzero(counts),
        "Largest hub": counts.max(),
        f"Words that go to a hub of {HUB_WORDS} or more": counts[counts >= HUB_WORDS].sum(),
    }


def draw_neighbourhoods(view: View, label: str, run: Run, controls: DeltaGenerator) -> None:
    task = view.task
    found = searched(overlap, task, small=run.space.small, what="the shared neighbours")
    if found is None:
        return
    size = found.sources.shape[1]
    labels = [str(count) for count in range(size + 1)]
    with controls:
        chosen = _pick("List words sharing", labels, "shared", 0)
    shared, hits = found.shared[found.places(task.test_rows)], run.hits[:, 0]
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(
            outcome_histogram(shared, hits, labels, "Shared neighbours", chosen),
            "overlaps",
            f"On average a word shares {shared.mean():.1f} of {size} neighbours with its gold",
            "Neighbours are dictionary words, by cosine within each language; above each bar is "
            f"{label}'s P@1, and a click lists its words.",
            on_click(lambda place: st.session_state.update(shared=labels[place])),
        )
    with right:
        _draw_links(view, found)
    kept, trait = shared == chosen, counted(chosen, "shared neighbour")
    _list_words(task, kept, trait, "overlap-words", Answer=answers_of(run, kept))


def _list_words(task: Task, kept: Mask, trait: str, key: str, **columns: list[str]) -> None:
    """The test words in one bar of a histogram. `columns` hold those words only."""
    heading(f"{counted(kept.sum(), 'word')} with {trait}", "Click one to select it.")
    table(gold_table(task)[kept].assign(**columns), key, word_column="Source")


def _draw_links(view: View, found: Overlap) -> None:
    word = plain(view.word)
    if view.row not in found.pairs[:, 0]:
        st.info(f"The dictionary has no translation of *{word}* to compare it with.")
        return
    place = int(found.places(np.array([view.row]))[0])
    translation = plain(view.task.target.words[found.pairs[place, 1]])
    chart(
        neighbour_links(view.task, found, place),
        "neighbour-links",
        f"*{word}* and *{translation}* share {found.shared[place]}",
        "The neighbours of each by cosine, nearest first, joined where the dictionary lists them "
        "as translations.",
        selects_word(view.task),
    )


def _pick(label: str, options: Sequence[str], key: str, default: int) -> int:
    """The place of the chosen option. A click on a chart sets it too."""
    follow(key, options[default])
    chosen = st.selectbox(label, options, default, width=170, **linked(key, options[default]))
    return options.index(chosen)
