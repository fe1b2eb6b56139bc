"""The Errors page's tab that sets method against method."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from bli_app.figures.errors import agreement_grid
from bli_app.sections.analysing import on_click, p_text
from bli_app.sections.errors.verdicts import ALL, KIND_NAMES, kinds_of
from bli_app.server.memo import memoised
from bli_app.tables import answer_table
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, choice, counted, heading, linked, table
from bli_core import Run
from bli_core.analysis.agreement import LEVEL, Agreement
from bli_core.analysis.error_kinds import Kind
from bli_core.arrays import Mask

GROUPS = ("Only the first", "Only the second", "Both", "Neither")
# A larger grid takes the page's whole width.
MOST_SIDE_BY_SIDE = 6


def draw_agreement(view: View) -> None:
    runs, labels = view.runs, list(view.runs)
    if len(runs) < 2:
        st.info("Add a second method in the sidebar to compare the two word by word.")
        return
    agreement = memoised(Agreement.of)(list(runs.values()))
    best, next_best, *_ = sorted(labels, key=lambda label: -runs[label].accuracy.right)
    with st.container(horizontal=True, gap="small"):
        first, second = (
            st.selectbox(
                name, labels, labels.index(usual), width=140, **linked(name.lower(), usual)
            )
            for name, usual in (("First", best), ("Second", next_best))
        )
        group = GROUPS.index(choice("List the words that are right by", GROUPS, "right_by"))
        wrong = ([second], [first], [], [first, second])[group]
        errors = [name for kind, name in KIND_NAMES.items() if kind != Kind.RIGHT]
        kind = st.selectbox(
            "Kind of error", [ALL, *errors], width=195, disabled=not wrong, **linked("error", ALL)
        )
    pair = labels.index(first), labels.index(second)

    def picked(row: int, column: int) -> None:
        cell = {"first": labels[row], "second": labels[column]}
        st.session_state.update(cell, right_by=GROUPS[0], error=ALL)

    narrow = len(runs) <= MOST_SIDE_BY_SIDE
    left, right = st.columns(2, gap="medium") if narrow else (st.container(), st.container())
    with left:
        chart(
            agreement_grid(labels, agreement, pair),
            "agreement",
            "Who gets which words",
            "Test words that the row gets right and the column wrong, starred where the row is "
            f"significantly better (exact McNemar, Holm, {LEVEL:.0%}); click a cell.",
            on_click(picked),
        )
    with right:
        if first == second:
            st.info("Choose two different methods.")
            return
        groups = agreement.split(*pair)
        counts = [int(words.sum()) for words in groups]
        heading(
            _verdict(agreement, labels, *pair),
            f"Only {first} gets {counted(counts[0], 'word')} right, only {second} {counts[1]:,}, "
            f"both {counts[2]:,} and neither {counts[3]:,}. Exact McNemar: "
            f"{p_text(agreement.p_values[pair])}; adjusted for the grid, "
            f"{p_text(agreement.adjusted[pair])}.",
        )
        words = _words({first: runs[first], second: runs[second]}, groups[group], wrong, kind)
        st.caption(f"{len(words):,} of {counted(counts[group], 'word')}. Click one to select it.")
        table(words, "agreement-words", word_column="Source", rows=9)


def _words(runs: Mapping[str, Run], group: Mask, wrong: list[str], kind: str) -> pd.DataFrame:
    """Both runs' answers, and the kinds of the `wrong` runs', of which one must be `kind`."""
    kinds = pd.DataFrame({f"Kind in {label}": kinds_of(runs[label]) for label in wrong})
    kinds = kinds.map(KIND_NAMES.get)
    if wrong and kind != ALL:
        group = group & (kinds == kind).any(axis=1).to_numpy()
    return answer_table(runs).join(kinds)[group]


def _verdict(agreement: Agreement, labels: list[str], first: int, second: int) -> str:
    for winner, loser in ((first, second), (second, first)):
        if agreement.better[winner, loser]:
            return f"{labels[winner]} is more accurate than {labels[loser]} on this run"
    return f"These words do not tell {labels[first]} and {labels[second]} apart"
