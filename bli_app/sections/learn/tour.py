"""The chapters in order, and the way from one to the next."""

from pathlib import Path

import streamlit as st

from bli_app.sections.learn import (
    broad_topics,
    candidates,
    few_seeds,
    hubs,
    shapes,
    soft_steps,
    word_graph,
)
from bli_app.sections.learn.chapter import Lesson
from bli_app.server.runs import LESSONS
from bli_app.ui.widgets import plain
from bli_core.errors import InputError
from bli_core.kernels.threads import single_threaded_blas

KEY = "chapter"
# Each has a `CLAIM`, and a `LINK` of text, page and query. Its `draw` puts the idea and the
# controls in the area that it is given, and the figures where it is called.
CHAPTERS = {
    "Shapes": shapes,
    "Seeds": few_seeds,
    "Graphs": word_graph,
    "Steps": soft_steps,
    "Topics": broad_topics,
    "Hubs": hubs,
    "Scores": candidates,
}


def draw_turning_buttons(name: str) -> None:
    names = list(CHAPTERS)

    def turn(by: int) -> None:
        st.session_state[KEY] = names[names.index(name) + by]

    st.button("Previous", on_click=turn, args=(-1,), disabled=name == names[0])
    st.button("Next", on_click=turn, args=(1,), disabled=name == names[-1], type="primary")


@st.fragment
def draw_chapter(name: str, lesson: Lesson) -> None:
    chapter = CHAPTERS[name]
    st.html(Path(__file__).with_name("tour.css"))
    with st.container(key="tour", gap="xsmall"):
        st.header(f"{list(CHAPTERS).index(name) + 1}\\. {chapter.CLAIM}", anchor=False)
        text, stage = st.columns([1, 2.1], gap="medium")
    LESSONS.start()  # It is ready by the time that a chapter needs a fit.
    try:
        with stage, single_threaded_blas():
            chapter.draw(lesson, text)
    except InputError as error:
        stage.error(plain(str(error)))
    label, page, query = chapter.LINK
    icon = ":material/arrow_forward:"
    text.page_link(f"pages/{page}.py", label=f":primary[{label}]", icon=icon, query_params=query)
