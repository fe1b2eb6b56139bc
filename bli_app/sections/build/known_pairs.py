"""The pairs that a person knows: typed into a box, or taken from a dictionary."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from bli_app.server import memo
from bli_app.server.building import Project
from bli_app.ui.build_address import OFFER
from bli_app.ui.notices import describe, errors_as_notices
from bli_app.ui.widgets import counted, notes, plain
from bli_core.errors import InputError
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.typed_pairs import format_typed_pairs, parse_readable_lines
from bli_core.lexicon.aligning import ADVISED_SEEDS
from bli_core.lexicon.decisions import Decision, edited_seeds, listed_seeds, rejected_seeds
from bli_core.storage.saved_projects import SavedProject

MOST_TAKEN = 5000
_VERBS = {False: "Add to the known pairs", True: "Replace the known pairs"}
_NAME = "the list"


@dataclass
class _Box:
    """`pairs` is what `text` last read as, and `listed` is the saved list that the box knows of."""

    project: SavedProject
    listed: tuple[Pair, ...]
    pairs: tuple[Pair, ...]
    text: str
    notes: tuple[str, ...] = ()
    unreadable: str | None = None
    unsaved: tuple[Decision, str] | None = None


def draw_known_pairs(
    project: Project, history: tuple[Decision, ...]
) -> tuple[tuple[Decision, ...], bool]:
    """The history with what could not be saved of the box, and whether a build can use that."""
    state, listed = st.session_state, listed_seeds(history)
    box: _Box | None = state.get("build_box")
    # The box follows the saved list when that changes by Undo, another tab or another language.
    if box is None or (box.project, box.listed) != (project.saved, listed):
        box = state["build_box"] = _Box(project.saved, listed, listed, format_typed_pairs(listed))
        state["build_pairs"] = box.text
    state.setdefault("build_pairs", box.text)
    st.text_area(
        "Known pairs",
        key="build_pairs",
        height=170,
        placeholder="water = Wasser\nhouse = Haus\n…",
        help="A word and its translation on each line. 10 to 25 common nouns and verbs do best.",
        on_change=_save_edit,
        args=(project, box),
    )
    _draw_take(project)
    if box.unreadable:
        st.error(plain(box.unreadable))
        return history, False
    if box.unsaved:
        step, reason = box.unsaved
        st.warning(plain(f"These pairs are not saved. {reason}"))
        history = (*history, step)
    source, target, listed = project.source, project.target, listed_seeds(history)
    key = ("known pairs", source.digest, target.digest, listed)
    swapped, unusable = memo.remember(key, partial(_fit, project, listed))
    if swapped:
        st.error(plain(swapped))
        return history, False
    rejected = ", ".join(map(" = ".join, rejected_seeds(history, source, target)))
    notes(filter(None, [*box.notes, unusable, rejected and f"Rejected, so not used: {rejected}."]))
    return history, True


def draw_offer(project: Project, history: tuple[Decision, ...]) -> None:
    """Ask what should become of a dictionary that was brought to a project with known pairs."""
    if (name := st.query_params.get(OFFER)) not in project.dictionaries:
        return

    @errors_as_notices()
    def answer(replacing: bool | None) -> None:
        st.query_params.pop(OFFER, None)
        if replacing is not None:
            project.take_pairs(name, replacing=replacing)

    found = coverage(project.dictionary(name), project.source, project.target)
    with st.container(border=True, key="build_offered", gap="xsmall"):
        st.markdown(
            f"**{plain(name)}** has {counted(found.total_pairs, 'pair')}, "
            f"{found.covered_pairs:,} of them with vectors in these languages. You have "
            f"{counted(len(listed_seeds(history)), 'known pair')} already."
        )
        with st.container(horizontal=True, gap="xsmall"):
            for replacing, verb in (_VERBS | {None: "Leave them as they are"}).items():
                st.button(verb, f"build_offer_{replacing}", on_click=answer, args=(replacing,))


def _draw_take(project: Project) -> None:
    if not (names := project.dictionaries):
        return

    @errors_as_notices()
    def take(replacing: bool) -> None:
        state = st.session_state
        state["build_taking"] = False
        project.take_pairs(state["build_dictionary"], state["build_count"], replacing=replacing)

    with st.popover(
        "Take from a dictionary", width="stretch", key="build_taking", on_change="rerun"
    ):
        st.selectbox("Dictionary", names, key="build_dictionary")
        st.number_input("Its first pairs", 1, MOST_TAKEN, ADVISED_SEEDS, 5, key="build_count")
        for replacing, key in ((False, "build_add"), (True, "build_take")):
            st.button(_VERBS[replacing], key, on_click=take, args=(replacing,), width="stretch")


def _save_edit(project: Project, box: _Box) -> None:
    """A callback, so that a click which leaves the box for another project loses nothing."""
    box.text, box.unreadable, box.unsaved = st.session_state["build_pairs"], None, None
    box.listed = listed_seeds(project.saved.history())
    typed, box.unreadable = parse_readable_lines(box.text, _NAME, project.target)
    box.notes = typed.notes
    # A line that cannot be read may be a pair that is half retyped, so nothing is removed yet.
    pairs = tuple(dict.fromkeys([*box.pairs, *typed.pairs])) if box.unreadable else typed.pairs
    step = Decision("seeds", edited_seeds(box.listed, box.pairs, pairs))
    try:
        if step.pairs != box.listed:
            project.saved.decide(step)
        box.listed, box.pairs = step.pairs if box.unreadable else pairs, pairs
    except (InputError, OSError) as error:
        box.unsaved = (step, describe(error))


def _fit(project: Project, listed: tuple[Pair, ...]) -> tuple[str, str]:
    """What to say if the columns are the wrong way round, and if some words have no vectors."""
    source, target = project.source, project.target
    found = coverage(Dictionary(_NAME, listed), source, target)
    if found.looks_swapped:
        return found.notes[0], ""
    if not (missing := found.missing_source + found.missing_target):
        return "", ""
    count = sum(None in (source.find(left), target.find(right)) for left, right in listed)
    return "", (
        f"{counted(count, 'pair')} without vectors will be exported, but cannot guide a build: "
        f"{', '.join(missing)}{' …' * (count > len(missing))}"
    )
