"""Grids of runs: a precomputed one, the papers' tables and figures, and a person's own."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bli_app.sections.experiments.overview import draw_overview
from bli_app.sections.experiments.own_grid import draw_own_grid
from bli_app.sections.experiments.paper_tab import draw_paper
from bli_app.sections.experiments.steering import draw_status
from bli_app.ui.widgets import sections

SECTIONS: dict[str, Callable[..., None]] = {
    "Overview": draw_overview,
    "GOAT paper": partial(draw_paper, "goat"),
    "Retrieval paper": partial(draw_paper, "brtr"),
    "Your own grid": draw_own_grid,
}

with st.container(gap="xsmall"):
    bar = st.container(horizontal=True, vertical_alignment="center", gap="small")
    bar.title("Experiments", anchor=False, width="stretch")
    draw_status()
    section = sections(list(SECTIONS), "experiment")
SECTIONS[section](bar)
