"""Saved runs: reopening, comparing, exporting, importing and deleting them."""

import streamlit as st

from bli_app.sections.data.workspace_contents import draw_allowance, draw_problems
from bli_app.sections.runs.run_list import draw_actions, draw_import, draw_run_list, draw_unreadable
from bli_app.sections.runs.ticked_runs import draw_comparison, draw_export
from bli_app.ui import session
from bli_app.ui.exploring import leave_if_asked
from bli_app.ui.notices import draw_notices
from bli_app.ui.widgets import sections
from bli_core.storage.saved_runs import SavedRuns

SECTIONS = {"Scores": draw_comparison, "Export": draw_export}

leave_if_asked()
listings = SavedRuns(session.workspace()).listings()
with st.container():
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title("Runs", anchor=False, width="content")
        draw_import()
    draw_notices()
    draw_problems()
    draw_unreadable([each for each in listings if each.problem])

if readable := [each for each in listings if not each.problem]:
    ticked = draw_run_list(readable)
    draw_actions(ticked)
    if ticked:
        SECTIONS[sections(list(SECTIONS), "runs_section")](ticked)
else:
    st.info("No run is saved yet. Every run that finishes is kept here, and so is an imported one.")
draw_allowance()
