"""From a few known pairs to a dictionary that a person reviews and exports."""

from pathlib import Path

import streamlit as st

from bli_app.sections.build import deciding
from bli_app.sections.build.known_pairs import draw_offer
from bli_app.sections.build.lists import draw_lists
from bli_app.sections.build.overview import draw_export, draw_facts, draw_steps
from bli_app.sections.build.settings import draw_settings
from bli_app.sections.data.workspace_contents import draw_problems
from bli_app.ui.widgets import notes

st.html(Path(deciding.__file__).with_name("build.css"))
top = st.container(gap="xxsmall")
bar = top.container(horizontal=True, vertical_alignment="center", gap="xsmall")
bar.title("Build a dictionary", anchor=False, width="stretch")
status = st.container()
if (work := draw_settings(status)) is None:
    st.stop()
saved, lexicon = work.project.saved, work.lexicon
with status:
    draw_problems()
    draw_offer(work.project, work.history)
with bar:
    deciding.draw_undo(saved, work.history)

if lexicon is None:
    draw_steps(work)
else:
    with bar:
        draw_export(lexicon)
    with top:
        draw_facts(lexicon)
        notes(lexicon.ranking.notes)
    draw_lists(lexicon, saved)
