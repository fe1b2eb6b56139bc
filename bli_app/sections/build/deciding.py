"""One word's translations with their Accept, Reject and Correct, and the Undo button."""

import hashlib
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.ui.notices import errors_as_notices
from bli_app.ui.widgets import counted, plain
from bli_core.lexicon.confidence import CONFIDENT
from bli_core.lexicon.decisions import Decision, Kind
from bli_core.lexicon.entries import DEFAULT_TOP, DOUBTFUL, MODEL, Entry, Lexicon
from bli_core.lexicon.review import correction, to_replace
from bli_core.storage.saved_projects import SavedProject

LONGEST_CORRECTION = 200


def draw_undo(saved: SavedProject, history: tuple[Decision, ...]) -> None:
    with st.container(key="build_undo", width="content"):
        st.button(
            "Undo",
            key=_key("undo", saved, len(history), [vars(step) for step in history[-1:]]),
            icon=":material/undo:",
            disabled=not history,
            help=plain(_described(history[-1])) if history else None,
            on_click=errors_as_notices()(partial(saved.undo, history)),
        )


def draw_word(
    lexicon: Lexicon, saved: SavedProject, word: str, on_decision: Callable[[Decision], None]
) -> None:
    field = _key("correction", saved, word)

    @errors_as_notices()
    def decide(decision: Decision) -> None:
        saved.decide(decision)
        on_decision(decision)

    def correct() -> None:
        typed = " ".join(st.session_state[field].split())
        if typed and (decision := correction(lexicon, word, typed)):
            decide(decision)

    def action(label: str, icon: str, kind: Kind, target: str) -> None:
        st.button(
            f":material/{icon}:",
            # A build that ends moves the card, so its buttons must count as new.
            key=_key(kind, saved, word, target, lexicon.ranking.seconds),
            help=label,
            type="tertiary",
            on_click=partial(decide, Decision(kind, ((word, target),))),
        )

    st.subheader(plain(word), anchor=False)
    st.caption("Each translation with its chance of being right. ✓ accepts it, ✕ rejects it.")
    with st.container(gap=None, key="build_card"):
        for entry in lexicon.translations(word)[:DEFAULT_TOP]:
            with _line(plain(entry.target), _badge(entry)):
                if entry.status in (MODEL, DOUBTFUL):
                    action("Accept", "check", "accept", entry.target)
                elif entry.status != "seed":
                    action("Take back", "undo", "withdraw", entry.target)
                action("Reject", "close", "reject", entry.target)
        for target in lexicon.rejected(word):
            with _line(f":gray[~~{plain(target)}~~]", ":red-badge[rejected]"):
                action("Take back", "undo", "withdraw", target)
    replaced = to_replace(lexicon, word)
    with (
        st.form(_key("form", saved, word), clear_on_submit=True, border=False),
        st.container(
            key="build_correction",
            horizontal=True,
            vertical_alignment="bottom",
            gap="xsmall",
            wrap=False,
        ),
    ):
        st.text_input(
            plain(f"Replace “{replaced}” with" if replaced else "Add the right translation"),
            key=field,
            max_chars=LONGEST_CORRECTION,
        )
        st.form_submit_button("Correct", on_click=correct)


def project_key(saved: SavedProject, *subject: object) -> str:
    """By what a widget acts on, so that a late click or typed text reaches nothing else."""
    return hashlib.sha256(repr((saved.source, saved.target, subject)).encode()).hexdigest()[:16]


def _key(action: str, saved: SavedProject, *subject: object) -> str:
    return f"build_decide_{action}_{project_key(saved, *subject)}"


def _line(text: str, badge: str) -> DeltaGenerator:
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    line.markdown(text, width="stretch")
    line.markdown(badge, width="content")
    return line


def _badge(entry: Entry) -> str:
    if entry.status != MODEL:
        return f":{'orange' if entry.status == DOUBTFUL else 'blue'}-badge[{entry.status}]"
    colour = "green" if entry.confidence >= CONFIDENT else "gray"
    return f":{colour}-badge[{entry.confidence:.3f}]"


def _described(decision: Decision) -> str:
    if decision.kind == "seeds":
        return f"Undo: list {counted(len(decision.pairs), 'known pair')}"
    return f"Undo: {decision.kind} {' = '.join(decision.pairs[0])}"
