"""What every page shares: the settings, the Run button and the selected word."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.server.memo import memoised
from bli_app.server.runs import open_saved
from bli_app.ui import session
from bli_app.ui.controls import draw_controls
from bli_app.ui.running import run_choice
from bli_app.ui.screening import coarse_words
from bli_app.ui.widgets import linked, plain
from bli_core.analysis.suggestions import suggest_words
from bli_core.errors import InputError

# More words than this are slow to send with every click. The rest can still be typed.
LISTED_WORDS = 20_000


def draw_sidebar(needs_runs: bool) -> None:
    """A link starts its runs only on a page that `needs_runs`, so deleted ones stay deleted."""
    status = st.container()
    with st.sidebar:
        settings, words = st.container(gap="xsmall"), st.container(gap="xsmall")
        # Widgets that are drawn but hidden keep their place in the URL and in its history.
        unseen = st.container(key="unseen")
        opened = unseen.multiselect("Saved runs", [], accept_new_options=True, **linked("run", []))
        with settings.container(key="controls", gap="xsmall"):
            main, button_area = st.container(gap="xsmall"), st.container()
            choice = draw_controls(session.workspace(), main)
        if opened:
            # Hidden where they stand: a widget that moves is made anew, and can lose its value.
            st.html("<style>.st-key-controls { display: none; }</style>")
            _show_saved(opened, settings, status)
        else:
            run_choice(choice, button_area, status, needs_runs)
    if session.shown():
        with words:
            _draw_word()


def _show_saved(ids: list[str], area: DeltaGenerator, status: DeltaGenerator) -> None:
    area.info("You are looking at saved runs.")
    area.button("Back to the settings", on_click=session.open_runs, args=([],), width="stretch")
    try:
        runs = [open_saved(session.workspace(), run_id) for run_id in dict.fromkeys(ids)]
        if len({run.task.digest for run in runs}) > 1:
            raise InputError(
                "Runs can be opened together only if they share their words and seeds."
            )
        session.show(runs)
    except InputError as error:
        session.show([])
        status.error(plain(str(error)))


def _draw_word() -> None:
    runs, state = session.shown(), st.session_state
    task = next(iter(runs.values())).task
    suggestions = memoised(suggest_words)(runs)
    fallback = suggestions[0].word
    # A link's word reaches the state only once the widget has been drawn.
    asked = state.get("word", st.query_params.get("word"))
    new_words = state.get("word_source", task.source.digest) != task.source.digest
    state["word_source"] = task.source.digest
    if not asked or (new_words and task.source.find(asked) is None):
        asked = fallback
    if "word" not in state and "word" not in st.query_params:
        # Streamlit leaves a first value out of the URL, and Back would then find no word.
        st.query_params["word"] = asked
    if state.get("word") != asked:
        state["word"] = asked

    # The open menu shows the words around the selected one, so coarse words go last.
    order = np.argsort(coarse_words(task).source[:LISTED_WORDS], kind="stable")
    word = st.selectbox(
        "Selected word",
        [task.source.words[row] for row in order.tolist()],
        None,
        accept_new_options=True,
        filter_mode="prefix",
        placeholder="Type any word",
        **linked("word", None),
    )
    if (row := task.source.find(word or fallback)) is None:
        st.warning(plain(f"“{word}” is not in this vocabulary. Showing “{fallback}”."))
        row = task.source.find(fallback)
    state["row"] = row
    st.caption("Worth a look")
    with st.container(gap=None):
        for number, (suggested, reason) in enumerate(suggestions):
            st.button(
                f"**{plain(suggested)}** :gray[{plain(reason)}]",
                key=f"suggestion-{number}",
                on_click=session.select_word,
                args=(suggested,),
                type="tertiary",
            )
