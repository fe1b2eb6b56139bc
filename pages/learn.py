"""A ten-minute tour of how words are translated from their vectors."""

import streamlit as st

from bli_app.sections.learn.chapter import Lesson
from bli_app.sections.learn.tour import CHAPTERS, KEY, draw_chapter, draw_turning_buttons
from bli_app.ui.widgets import sections

lesson = Lesson.on_view()
source, target = lesson.languages
which = "the example, as your pair is not bundled" if lesson.stands_in else "a ten-minute tour"
title_row = st.container(horizontal=True, vertical_alignment="bottom")
title_row.title("Learn", anchor=False, width="content")
title_row.markdown(f"**{source} → {target}** :gray[· bundled vectors · {which}]", width="stretch")
name = sections(list(CHAPTERS), KEY)
with title_row:
    draw_turning_buttons(name)
draw_chapter(name, lesson)
