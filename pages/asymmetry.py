"""Whether translations point back, and reranking by that."""

import streamlit as st

from bli_app.sections.answers import explain_fitted_space
from bli_app.sections.asymmetry.all_words import draw_hubs, draw_mutual_pairs, draw_neighbourhoods
from bli_app.sections.asymmetry.reranking import draw_reranking
from bli_app.sections.asymmetry.round_trip import draw_round_trip
from bli_app.ui import session
from bli_app.ui.run_facts import page_title, pick_run
from bli_app.ui.widgets import sections

SECTIONS = {
    "One word": draw_round_trip,
    "Mutual pairs": draw_mutual_pairs,
    "Hubs": draw_hubs,
    "Neighbourhoods": draw_neighbourhoods,
    "Reranking": draw_reranking,
}

view = session.view()
page_title("Asymmetry", view)
section = sections(list(SECTIONS), "asymmetry")
controls = st.container(horizontal=True, gap="small")
with controls:
    label, run = pick_run(view.runs)
SECTIONS[section](view, label, run, controls)
if section != "Neighbourhoods":
    explain_fitted_space(label, run)
