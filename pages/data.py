"""Bringing vectors and dictionaries, and seeing which are here."""

import streamlit as st

from bli_app.sections.data.new_data import draw_new_data
from bli_app.sections.data.papers_data import draw_papers_data
from bli_app.sections.data.workspace_contents import (
    draw_added_data,
    draw_allowance,
    draw_bundled_data,
    draw_problems,
)
from bli_app.ui.exploring import leave_if_asked
from bli_app.ui.widgets import sections

SECTIONS = {
    "Your files": draw_new_data,
    "The papers' data": draw_papers_data,
    "Added": draw_added_data,
    "Bundled": draw_bundled_data,
}

leave_if_asked()
with st.container():
    st.title("Data", anchor=False)
    draw_problems()
SECTIONS[sections(list(SECTIONS), "data_section")]()
draw_allowance()
