"""The box in which a person types or pastes the pairs that they know."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from bli_app.sections.build.taking import draw_take
from bli_app.server import memo
from bli_app.server.building import Project
from bli_app.ui.notices import describe
from bli_app.ui.widgets import counted, notes, plain
from bli_core.errors import InputError
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.typed_pairs import format_typed_pairs, parse_readable_lines
from bli_core.lexicon.decisions import Decision, edited_seeds, listed_seeds, rejected_seeds
from bli_core.storage.saved_projects import SavedProject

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
    draw_take(project)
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
