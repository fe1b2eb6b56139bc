"""From a few known pairs to a dictionary that a person reviews and exports."""

import streamlit as st

from bli_app.sections.build.deciding import draw_undo
from bli_app.sections.build.lists import draw_lists
from bli_app.sections.build.overview import draw_export, draw_facts, draw_steps
from bli_app.sections.build.settings import draw_settings
from bli_app.server.building import Failure
from bli_app.ui.notices import draw_notices
from bli_app.ui.widgets import notes, plain
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import Ranking

top = st.container(gap="xxsmall")
bar = top.container(horizontal=True, vertical_alignment="center", gap="xsmall")
bar.title("Build a dictionary", anchor=False, width="stretch")
status = st.container()
work = draw_settings(status)
project, outcome = work.project, work.outcome
with status:
    draw_notices()
with bar:
    draw_undo(project.log, work.history)

if isinstance(outcome, Ranking):
    lexicon = Lexicon(project.source, project.target, outcome, work.history)
    with bar:
        draw_export(lexicon)
    with top:
        draw_facts(lexicon)
        notes(outcome.notes)
    draw_lists(lexicon, project.log)
else:
    if isinstance(outcome, Failure):
        st.error(plain(outcome.advice), icon=":material/link_off:")
    draw_steps(work)
