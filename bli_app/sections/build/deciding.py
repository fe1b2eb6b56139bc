"""One word's translations with their Accept, Reject and Correct, and the Undo button."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.ui.notices import errors_as_notices
from bli_app.ui.widgets import counted, plain
from bli_core.lexicon.confidence import CONFIDENT
from bli_core.lexicon.decisions import Decision, Kind
from bli_core.lexicon.entries import DOUBTFUL, MODEL, Entry, Lexicon
from bli_core.lexicon.formats import DEFAULT_TOP
from bli_core.storage.decision_log import DecisionLog

LONGEST_CORRECTION = 200


def draw_undo(log: DecisionLog, history: tuple[Decision, ...]) -> None:
    st.button(
        "Undo",
        key="build_undo",
        icon=":material/undo:",
        disabled=not history,
        help=plain(_described(history[-1])) if history else None,
        on_click=errors_as_notices()(log.undo),
    )


def draw_word(lexicon: Lexicon, log: DecisionLog, word: str) -> None:
    entries = lexicon.translations(word)

    def decide(kind: Kind, *targets: str) -> None:
        with errors_as_notices():
            log.add(Decision(kind, tuple((word, target) for target in targets)))

    def correct() -> None:
        if typed := " ".join(st.session_state["build_correction"].split()):
            row = lexicon.target.find(typed)
            typed = typed if row is None else lexicon.target.words[row]
            replaced = [entry.target for entry in entries[:1] if entry.target != typed]
            decide("correct" if replaced else "accept", typed, *replaced)

    def action(label: str, icon: str, kind: Kind, target: str, place: int) -> None:
        st.button(
            f":material/{icon}:",
            key=f"build_{kind}_{place}",
            help=label,
            type="tertiary",
            on_click=partial(decide, kind, target),
        )

    st.subheader(plain(word), anchor=False)
    st.caption("Each translation with its chance of being right. ✓ accepts it, ✕ rejects it.")
    with st.container(gap=None, key="build_card"):
        for entry in entries[:DEFAULT_TOP]:
            with _line(plain(entry.target), _badge(entry)):
                if entry.status in (MODEL, DOUBTFUL):
                    action("Accept", "check", "accept", entry.target, entry.rank)
                elif entry.status != "seed":
                    action("Take back", "undo", "withdraw", entry.target, entry.rank)
                action("Reject", "close", "reject", entry.target, entry.rank)
        for place, target in enumerate(lexicon.rejected(word), DEFAULT_TOP + 1):
            with _line(f":gray[~~{plain(target)}~~]", ":red-badge[rejected]"):
                action("Take back", "undo", "withdraw", target, place)
    with (
        st.form("build_correcting", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False),
    ):
        st.text_input(
            "Replace the first translation with",
            key="build_correction",
            max_chars=LONGEST_CORRECTION,
        )
        st.form_submit_button("Correct", on_click=correct)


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
