"""The data that is here: what a person has added, and what is bundled."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from bli_app.ui import session
from bli_app.ui.confirming import confirm
from bli_app.ui.exploring import explore_dictionary
from bli_app.ui.notices import draw_notices, errors_as_notices
from bli_app.ui.widgets import heading, notes, plain, table
from bli_core.inputs.bundled import bundled_catalog
from bli_core.inputs.limits import format_size
from bli_core.storage.workspace import VISITOR_BYTES, AddedDictionary, AddedLanguage, Workspace


def draw_problems() -> None:
    workspace = session.workspace()
    if problems := workspace.problems():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning("  \n".join(map(plain, problems)))
            dismiss = errors_as_notices()(workspace.dismiss_problems)
            st.button("Dismiss", key="dismiss-problems", on_click=dismiss)


def draw_allowance() -> None:
    if (workspace := session.workspace()).is_visitors:
        st.caption(
            "Only this browser sees your data, runs and dictionaries. They take "
            f"{format_size(workspace.used_bytes())} of the {format_size(VISITOR_BYTES)} "
            "you may keep."
        )


def draw_added_data() -> None:
    workspace = session.workspace()
    draw_notices()
    languages, dictionaries = workspace.added_languages(), workspace.added_dictionaries()
    if not (languages or dictionaries):
        st.info("Nothing has been added yet. What you add is kept between starts.")
        return
    left, right = st.columns(2)
    with left:
        heading("Languages", "The sidebar offers one once a dictionary joins it to another.")
        for language in languages.values():
            _draw_language(workspace, language)
    with right:
        heading("Dictionaries", "Each serves both directions, for seeds or as test words.")
        for dictionary in dictionaries.values():
            _draw_dictionary(workspace, dictionary)


def draw_bundled_data() -> None:
    heading("Languages", "Each file keeps the licence of its source.")
    languages = [
        (entry["name"], code, entry["licence"], entry["source"])
        for code, entry in bundled_catalog("languages").items()
    ]
    frame = pd.DataFrame(languages, columns=["Language", "Code", "Licence", "Source"])
    table(frame, "bundled-languages", rows=len(frame))
    heading("Dictionaries", "Each serves both directions.")
    dictionaries = [
        (_joined(*pair.split("-")), entry["pairs"], entry["licence"], ", ".join(entry["sources"]))
        for pair, entry in bundled_catalog("dictionaries").items()
    ]
    frame = pd.DataFrame(dictionaries, columns=["Languages", "Pairs", "Licence", "Sources"])
    counts = {"Pairs": st.column_config.NumberColumn(format="localized")}
    table(frame, "bundled-dictionaries", columns=counts, rows=len(frame))


def _draw_language(workspace: Workspace, language: AddedLanguage) -> None:
    with st.container(border=True, gap="xsmall"):
        facts = f"{language.words:,} words, {language.dimension:,} dimensions"
        _draw_row("language", language.name, facts, workspace.remove_language)
        notes(language.notes)


def _draw_dictionary(workspace: Workspace, dictionary: AddedDictionary) -> None:
    pair = (dictionary.source, dictionary.target)
    missing = [name for name in pair if name not in workspace.languages()]
    with st.container(border=True, gap="xsmall"):
        facts = f"{_joined(*pair)}, {dictionary.pair_count:,} pairs"
        _draw_row("dictionary", dictionary.name, facts, workspace.remove_dictionary, not missing)
        notes([*(f"Add {name} again to use it." for name in missing), *dictionary.notes])


def _draw_row(
    kind: str, name: str, facts: str, remove: Callable[[str], None], usable: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{plain(name)}**  \n:gray[{plain(facts)}]", width="stretch")
        if usable:
            st.button("Explore", f"explore-{name}", on_click=explore_dictionary, args=(name,))
        if st.button("Remove", f"remove-{kind}-{name}", type="tertiary"):
            kept = "Saved runs and built dictionaries that used it stay whole."
            confirm(f"Remove the {kind} “{name}”? {kept}", "Remove", partial(remove, name))


def _joined(source: str, target: str) -> str:
    return f"{session.language_name(source)} – {session.language_name(target)}"
