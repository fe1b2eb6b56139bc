"""The Errors page's tabs that list test words under a chart: by kind and by frequency."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.errors import frequency_lines, kind_bars
from bli_app.sections.analysing import on_click
from bli_app.sections.errors.verdicts import ALL, KIND_NAMES, KIND_RULES, kinds_of, verdict_table
from bli_app.server.memo import memoised
from bli_app.tables import answer_table, search
from bli_app.ui.run_facts import pick_run
from bli_app.ui.session import View
from bli_app.ui.widgets import chart, linked, notes, table
from bli_core.analysis.error_kinds import Kind
from bli_core.analysis.frequency_bands import Bands
from bli_core.evaluation.report import marked

WRONG = "Any error"


def draw_kinds(view: View) -> None:
    labels, names = list(view.runs), list(KIND_NAMES.values())
    label, kind, above = _draw_list(view)
    counts = [np.bincount(kinds_of(run), minlength=len(Kind)) for run in view.runs.values()]
    with above:
        chart(
            kind_bars(view.runs, np.array(counts), names, (label, kind)),
            "kinds",
            "What became of the test words",
            "Shares of all test words, each under the first kind from the left that fits; click a "
            "cell to list its words.",
            on_click(lambda run, kind: _list_only(labels[run], kind=names[kind])),
        )
    notes(f"{KIND_NAMES[kind]}: {rule}" for kind, rule in KIND_RULES.items())


def draw_frequency(view: View) -> None:
    labels, bands = list(view.runs), memoised(Bands.of)(view.task)
    label, _, above = _draw_list(view)

    def picked(run: int, band: int, *_: int) -> None:
        _list_only(labels[run], band=bands.labels[band])

    with above:
        chart(
            frequency_lines(view.runs, bands, label),
            "frequency",
            "Accuracy by frequency",
            f"P@1 in equal bands of test words, with 95% intervals for {label}; click a point to "
            "list its words.",
            on_click(picked),
        )


def _list_only(method: str, kind: str = ALL, band: str = ALL) -> None:
    """Set every filter, so that the list holds just the words that a chart counted."""
    st.session_state.update(method=method, kind=kind, band=band, find="")


def _draw_list(view: View) -> tuple[str, Kind | None, DeltaGenerator]:
    """The filters and their words. Returns the method, the kind, and room for a chart."""
    bands, named = memoised(Bands.of)(view.task), {name: k for k, name in KIND_NAMES.items()}
    above = st.container()
    with st.container(horizontal=True, gap="small"):
        label, run = pick_run(view.runs)
        name = st.selectbox("Kind", [ALL, WRONG, *named], 1, width=220, **linked("kind", WRONG))
        band = st.selectbox(
            "Frequency rank", [ALL, *bands.labels], width=150, **linked("band", ALL)
        )
        text = st.text_input(
            "Search", placeholder="Any test word or answer", type="search", **linked("find", "")
        )
    kinds, kind = kinds_of(run), named.get(name)
    kept = kinds != Kind.RIGHT if name == WRONG else (kinds == kind) | (name == ALL)
    if band != ALL:
        kept &= bands.members == bands.labels.index(band)
    with st.spinner("Ranking the gold answers"):
        answers, verdicts = answer_table(view.runs), verdict_table(run)
    first = ["Source", "Gold", marked(label, run.collapsed)]
    words = pd.concat([answers[first], verdicts, answers.drop(columns=first)], axis=1)
    if text := (text or "").strip():
        found, about = search(words, text, list(answers)), "The filters are off."
    else:
        found, about = words[kept], "" if kind is None else KIND_RULES[kind]
    beyond = "" if run.space.small else f", up to {run.result.candidates.shape[1]}"
    st.caption(
        f"{len(found):,} of {len(words):,} test words, with the gold's rank{beyond} under {label}. "
        f"{about} Click one to select it."
    )
    widths = {"Kind": st.column_config.TextColumn(width=180)}
    table(found, "error-words", word_column="Source", columns=widths, searched=bool(text))
    return label, kind, above
