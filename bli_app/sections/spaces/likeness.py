"""The Spaces tab that measures how alike the two spaces are in shape."""

import math

import streamlit as st

from bli_app.server.tasks import measure_languages
from bli_app.ui import session
from bli_app.ui.waiting import on_request
from bli_app.ui.widgets import heading, notes
from bli_core.analysis.isomorphism import MEASURES

_MEANINGS = (
    "How far apart the spectra of the two nearest-neighbour graphs are.",
    "The largest mismatch between the distances at which words merge into clusters.",
    "Whether words that are close have translations that are close: Pearson's r between their "
    "cosines.",
)


def draw_likeness(view: session.View) -> None:
    # A saved run may outlive its languages, so it is measured on the words that it holds.
    workspace = None if session.opened_runs() else session.workspace()
    heading(
        "How alike are the two spaces?",
        "Spaces of one shape are easier to align. No method takes part: these compare the "
        f"most frequent words of the {'languages' if workspace else 'saved run'} "
        "before any alignment.",
    )
    measured = on_request(
        measure_languages, view.task, workspace, label="Likeness", button="Measure (a few seconds)"
    )
    if measured is not None:
        columns = st.columns(3, border=True)
        for column, name, meaning in zip(columns, MEASURES, _MEANINGS, strict=True):
            (label, alike), value = MEASURES[name], getattr(measured, name)
            column.metric(label, "Not measured" if math.isnan(value) else f"{value:,.3f}")
            column.caption(f"{meaning} {alike.title()} is more alike.")
        notes(measured.notes)
