"""What stands above the lists, or in their place."""

import re
from functools import partial

import streamlit as st

from bli_app.sections.build.lists import draw_entries
from bli_app.sections.build.settings import Work
from bli_app.ui.notices import errors_as_notices
from bli_app.ui.session import language_name
from bli_app.ui.widgets import counted, duration, heading, plain
from bli_core.inputs.bundled import bundled_languages
from bli_core.lexicon.aligning import ADVISED_SEEDS
from bli_core.lexicon.confidence import CONFIDENT
from bli_core.lexicon.decisions import rulings
from bli_core.lexicon.entries import DEFAULT_TOP, FORMATS, Lexicon
from bli_core.lexicon.features import MOST_TRANSLATIONS
from bli_core.lexicon.review import decided_entries
from bli_core.methods.registry import method_label
from bli_core.storage.workspace import BUNDLED

_STEPS = {
    "1 · Give a few pairs": "Choose two languages in the sidebar, and type 10 to 25 translations "
    "that you know. Common nouns and verbs do best.",
    "2 · Build": "Every word gets ranked translations, each with its chance of being right. If "
    "the languages cannot be aligned, you are told so.",
    "3 · Review and export": "Accept, reject or correct entries, and build again with them. "
    "Export for a spreadsheet or in MUSE's format.",
}


def draw_steps(work: Work) -> None:
    for column, step in zip(st.columns(len(_STEPS), border=True), _STEPS.items(), strict=True):
        with column:
            heading(*step)
    starts = st.container(horizontal=True)
    if not work.history and BUNDLED in work.project.dictionaries:
        starts.button(
            f"Try it with {ADVISED_SEEDS} pairs from the bundled dictionary",
            key="build_example",
            icon=":material/play_arrow:",
            on_click=partial(_try_bundled, work),
        )
    bundled = work.project.source.name in bundled_languages()
    if bundled and starts.button("Use your own vector files", icon=":material/upload_file:"):
        st.switch_page("pages/data.py")
    if entries := decided_entries(rulings(work.history, work.project.source, work.project.target)):
        heading("Your decisions", "They are saved, and go into the next build.")
        draw_entries(entries)


@errors_as_notices()
def _try_bundled(work: Work) -> None:
    work.project.take_pairs(BUNDLED, ADVISED_SEEDS)
    st.session_state["build_asked"] = True


def draw_facts(lexicon: Lexicon) -> None:
    ranking = lexicon.ranking
    source, target = (language_name(side.name) for side in (lexicon.source, lexicon.target))
    facts = [
        plain(f"{source} to {target}"),
        f"{counted(len(lexicon.source), 'word')}, {lexicon.confident_share:.0%} of them at a "
        f"confidence of {CONFIDENT} or above",
        f"{method_label(ranking.method)} from {counted(len(ranking.seeds), 'pair')} in "
        f"{duration(ranking.seconds)}",
    ]
    if lexicon.doubtful:
        facts.append(f":orange-badge[{counted(len(lexicon.doubtful), 'doubtful seed')}]")
    st.caption(" · ".join(facts))


def draw_export(lexicon: Lexicon) -> None:
    stem = re.sub(r"\W+", "-", f"{lexicon.source.name}-{lexicon.target.name}").strip("-")
    with st.popover("Export", icon=":material/download:", key="build_export"):
        top = st.number_input("Translations for each word", 1, MOST_TRANSLATIONS, DEFAULT_TOP)
        least = st.slider("Least confidence", 0.0, 1.0, 0.0, 0.05)
        with st.container(horizontal=True, gap="xsmall"):
            for kind, label in FORMATS.items():
                st.download_button(
                    label,
                    partial(lexicon.to_bytes, kind, None if kind == "txt" else top, least),
                    f"{stem or 'lexicon'}.{kind}",
                    key=f"build_export_{kind}",
                    on_click="ignore",
                    icon=":material/download:",
                )
        unmarked = ", and no doubtful seed until you accept it" * bool(lexicon.doubtful)
        st.caption(
            f"MUSE's format has no ranks, so it gets each word's first translation{unmarked}."
        )
