"""Comparing and exporting the runs that are ticked in the list."""

import streamlit as st

from bli_app.figures.saved_runs import by_protocol, comparison_table, labelled, saved_accuracy_bars
from bli_app.sections.run_downloads import RUN_SUFFIX, draw_run_downloads, file_stem
from bli_app.server.runs import open_saved
from bli_app.ui import session
from bli_app.ui.widgets import chart, heading, plain, table
from bli_core.errors import InputError
from bli_core.evaluation.report import Reproduction, repetition, reproduction
from bli_core.evaluation.scoring import RANKS
from bli_core.storage.saved_runs import Listing

_COLUMNS = {f"P@{k} (%)": st.column_config.NumberColumn(format="%.1f") for k in RANKS} | {
    "Seconds": st.column_config.NumberColumn(format="%.2f"),
    "Test words": st.column_config.NumberColumn(format="localized"),
}


def draw_comparison(ticked: list[Listing]) -> None:
    groups = by_protocol(ticked)
    if len(groups) > 1:
        st.info("Closed and open scores cannot be compared, so each protocol is shown on its own.")
    for protocol, runs in groups.items():
        guide = "Test words whose first answer is right. Whiskers are 95% intervals."
        if len({each.task for each in runs.values()}) > 1:
            guide += " These runs differ in their words or seeds, not only in their method."
        title = f"Accuracy, {protocol} protocol"
        chart(saved_accuracy_bars(runs), f"saved-{protocol}-accuracy", title, guide)
        # Left to itself, the column would keep the width of the first labels that it held.
        names = {"Run": st.column_config.TextColumn(width=30 + 6 * max(map(len, runs)))}
        table(comparison_table(runs), f"saved-{protocol}-scores", columns=_COLUMNS | names, rows=20)


def draw_export(ticked: list[Listing]) -> None:
    runs = labelled(ticked)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("Run", runs, key="export-run", width=360, label_visibility="collapsed")
        try:
            run = open_saved(session.workspace(), runs[label].id)
        except InputError as error:
            st.error(plain(str(error)))
            return
        draw_run_downloads(run)
    left, right = st.columns(2)
    with left:
        heading("Repeat it from the run file", "The file holds all that is needed.")
        _draw_code(repetition(file_stem(run) + RUN_SUFFIX), "repeat")
    with right:
        heading("Reproduce it from the data", "Its data must be bundled or added, by these names.")
        _draw_code(reproduction(run), "reproduce")


def _draw_code(code: Reproduction, key: str) -> None:
    with st.container(key=f"{key}-code", gap="xsmall"):
        st.code(code.command, "bash", wrap_lines=True)
        st.code(code.python, "python", wrap_lines=True)
