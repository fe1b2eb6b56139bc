"""The Errors page's tab that explains one word."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from bli_app.figures.errors import candidate_bars, pull_bars
from bli_app.sections.analysing import searched, selects_word
from bli_app.sections.answers import explain_fitted_space
from bli_app.sections.errors.verdicts import KIND_NAMES, KIND_RULES, kinds_of, verdict_table
from bli_app.server.memo import remember
from bli_app.tables import rank_text, rounded, seed_table, spelled
from bli_app.ui.run_facts import pick_run
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, heading, plain, table
from bli_core import Run, Task
from bli_core.analysis.error_kinds import Kind, times_given
from bli_core.analysis.gold_ranks import UNLISTED
from bli_core.analysis.word_answer import (
    holder_of,
    place_in_test,
    seed_pulls,
    translations,
    word_candidates,
)
from bli_core.arrays import Indices
from bli_core.evaluation.report import marked
from bli_core.retrieval.settings import LABELS

CANDIDATES_SHOWN = 10
SEEDS_SHOWN = 8
GOLD_NAMED = 3


def draw_word_card(view: View) -> None:
    task, row = view.task, view.row
    with st.container(horizontal=True, gap="medium", vertical_alignment="top"):
        label, run = pick_run(view.runs)
        story = st.container(gap="xxsmall")
    place, gold = place_in_test(task, row), translations(task, row)
    at_hand = place is not None or run.space.small or run.retrieval.similarity == "cosine"
    found = searched(word_candidates, run, row, small=at_hand, what="its translation")
    if found is None:
        return
    columns, scores = found
    # The gold that came closest stands for them all.
    gold = np.concatenate([columns[np.isin(columns, gold)], gold[~np.isin(gold, columns)]])
    with story:
        st.subheader(_headline(view, run, place, columns[0]), anchor=False)
        st.markdown(_explanation(view, run, place, gold))

    left, right = st.columns(2, gap="medium")
    with left:
        shown, metric = slice(CANDIDATES_SHOWN), LABELS[run.retrieval.rule]
        guide = f"The best {len(columns[shown])} targets by {run.retrieval.label}"
        if run.result.matched:
            guide = "The matching's answer, then the nearest targets by CSLS in the fitted space"
        bars = candidate_bars(task, columns[shown], scores[shown], gold, metric)
        chart(bars, "word-candidates", f"The candidates of {label}, by rank", f"{guide}.")
        if place is not None:
            heading("Every method", f"Their answers for *{plain(view.word)}*.")
            with st.spinner("Ranking the gold answers"):
                methods = method_table(view.runs, place)
            table(methods, "word-methods", rows=15)
    with right:
        _draw_pulls(task, row, columns[0], gold)
    explain_fitted_space(label, run)


def method_table(runs: Mapping[str, Run], place: int) -> pd.DataFrame:
    """How every run fared on one test word."""
    rows = []
    for label, run in runs.items():
        rank, kind = verdict_table(run).fillna({"Gold rank": UNLISTED}).iloc[place]
        answer = run.task.target.words[run.result.candidates[place, 0]]
        rows.append((marked(label, run.collapsed), answer, rank_text(rank), kind))
    return pd.DataFrame(rows, columns=["Method", "Answer", "Gold rank", "Kind"])


def _draw_pulls(task: Task, row: int, answer: int, gold: Indices) -> None:
    title = "The seeds that pulled it most"
    if not len(task.seeds):
        heading(title, "This run has no seeds.")
        return
    towards = np.array(list(dict.fromkeys([answer, *gold[:1]])))
    normalisers = remember(("normalisers", task.digest), lambda: task.problem().normalisers)
    pulls = seed_pulls(task, normalisers, row, towards, SEEDS_SHOWN)
    guide = (
        f"For {len(pulls.seeds)} of {len(task.seeds):,} seeds, the cosine of its source to "
        "the word times that of its target to the candidate."
    )
    chart(pull_bars(task, pulls, towards, gold), "pulls", title, guide, selects_word(task))
    heading("The pulls", "Direct pulls only: most methods go on to learn from other words.")
    names = [f"Pull to {word}" for word in spelled(task.target, towards)]
    strengths = pd.DataFrame(rounded(pulls.strengths).T, columns=names)
    table(seed_table(task, pulls.seeds).join(strengths), "word-pulls", word_column="Source")


def _headline(view: View, run: Run, place: int | None, answer: int) -> str:
    pair = f"{plain(view.word)} → {plain(view.task.target.words[answer])}"
    if place is None:
        return f"{pair} :gray[· not tested]"
    kind = Kind(kinds_of(run)[place])
    return f"{pair} :{'green' if kind == Kind.RIGHT else 'orange'}[· {KIND_NAMES[kind].lower()}]"


def _explanation(view: View, run: Run, place: int | None, gold: Indices) -> str:
    task = view.task
    golds = [f"*{plain(word)}*" for word in spelled(task.target, gold[:GOLD_NAMED])]
    named = ", ".join(golds) + (" and others" if len(gold) > GOLD_NAMED else "")
    if place is None:
        if view.row in task.seeds[:, 0]:
            return f"This is a seed: the method was told that it means {named}."
        return f"The dictionary lists {named}." if golds else "The dictionary does not have it."
    kind = Kind(kinds_of(run)[place])
    if kind == Kind.RIGHT:
        return f"The gold is {named}."
    with st.spinner("Ranking the gold answers"):
        ranks = verdict_table(run)["Gold rank"]
    beyond = f"beyond rank {run.result.candidates.shape[1]}"
    rank = beyond if ranks.isna()[place] else f"at rank {ranks[place]:,}"
    text = f"The gold is {named}, {rank}. "
    if kind == Kind.HUB:
        text += f"{times_given(run)[place]:,} test words got this same answer. "
    elif kind in (Kind.LISTED, Kind.VARIANT):
        text += f"{KIND_RULES[kind]} "
    if (holder := holder_of(run, gold[0])) is not None:
        closer = "It is nearer in the fitted space, but the" if kind == Kind.TAKEN else "The"
        text += f"{closer} matching gave {golds[0]} to *{plain(task.source.words[holder])}*."
    return text
