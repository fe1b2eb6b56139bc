"""The box in which a person types, pastes or fetches the pairs that they know."""

import streamlit as st

from bli_app.server.building import Project
from bli_app.ui.notices import describe, errors_as_notices
from bli_app.ui.widgets import notes, plain
from bli_core.errors import InputError
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_files import parse_dictionary
from bli_core.lexicon.aligning import ADVISED_SEEDS
from bli_core.lexicon.decisions import Decision, listed_seeds, rulings
from bli_core.lexicon.seeds import seed_rows, word_pairs
from bli_core.protocols import one_to_one_rows

MOST_TAKEN = 5000
_NAME = "the list"


def draw_known_pairs(
    project: Project, history: tuple[Decision, ...]
) -> tuple[tuple[Decision, ...], bool]:
    """The history with what was just typed, and whether the box could be read."""
    state, pairs = st.session_state, listed_seeds(history)
    # The box follows the saved list when that changes by Undo, another tab or another language.
    if state.get("build_listed") != (project.key, pairs) or "build_pairs" not in state:
        state["build_listed"] = (project.key, pairs)
        state["build_pairs"] = state["build_text"] = "\n".join(map(" = ".join, pairs))
    text = st.text_area(
        "Known pairs",
        key="build_pairs",
        height=210,
        placeholder="water = Wasser\nhouse = Haus\n…",
        help="A word and its translation on each line. 10 to 25 common nouns and verbs do best.",
    )
    _draw_take(project)
    typed = Dictionary(_NAME, pairs)
    if text != state["build_text"]:
        try:
            typed = _parsed(text, project)
        except InputError as error:
            st.error(plain(str(error)))
            return history, False
    if typed.pairs != pairs:
        history = (*history, Decision("seeds", typed.pairs))
        try:
            project.log.add(history[-1])
            state["build_listed"] = (project.key, typed.pairs)
            state["build_text"] = text
        except (InputError, OSError) as error:
            st.warning(plain(f"These pairs are not saved. {describe(error)}"))
    return history, _draw_coverage(typed, project, history)


def take_pairs(project: Project, dictionary: str, count: int) -> bool:
    """List up to `count` of a dictionary's pairs, in a callback. Returns whether that worked."""
    source, target = project.source, project.target
    with errors_as_notices():
        listed = project.shelf.dictionary(dictionary, source.name, target.name)
        rows, _ = seed_rows(listed, source, target)
        if len(rows) > count:
            rows = one_to_one_rows(listed, source, target)[:count]
        project.log.add(Decision("seeds", word_pairs(rows, source, target)))
        return True
    return False


def _parsed(text: str, project: Project) -> Dictionary:
    if not text.strip():
        return Dictionary(_NAME, ())
    return parse_dictionary(text, "The list", source=project.source, target=project.target)


def _draw_coverage(typed: Dictionary, project: Project, history: tuple[Decision, ...]) -> bool:
    found = coverage(typed, project.source, project.target)
    if found.looks_swapped:
        st.error(plain(found.notes[0]))
        return False
    ruled = rulings(history, project.source, project.target)
    listed = word_pairs(found.rows, project.source, project.target)
    unused = {
        "Not in the vectors": found.missing_source + found.missing_target,
        "Rejected": [" = ".join(pair) for pair in listed if ruled.get(pair) == "rejected"],
    }
    remarks = (f"{why}, so not used: {', '.join(each)}." for why, each in unused.items() if each)
    notes([*typed.notes, *remarks])
    return True


def _draw_take(project: Project) -> None:
    if not (names := project.dictionaries):
        return

    def take() -> None:
        state = st.session_state
        take_pairs(project, state["build_dictionary"], state["build_count"])
        state["build_taking"] = False

    with st.popover(
        "Take from a dictionary", width="stretch", key="build_taking", on_change="rerun"
    ):
        st.selectbox("Dictionary", names, key="build_dictionary")
        st.number_input("Its first pairs", 1, MOST_TAKEN, ADVISED_SEEDS, 5, key="build_count")
        st.button("Replace the known pairs", key="build_take", on_click=take, type="primary")
