"""Leaving the Data and Runs pages for Compare or Build."""

import streamlit as st

from bli_app.server.building import Project
from bli_app.server.first_look import first_methods, first_task
from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS
from bli_app.ui import session
from bli_app.ui.build_address import OFFER, address
from bli_app.ui.controls import OPEN_VOCABULARY
from bli_app.ui.notices import errors_as_notices
from bli_app.ui.running import UNASKED_SECONDS
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.decisions import listed_seeds
from bli_core.methods.registry import METHODS
from bli_core.storage.saved_projects import SavedProject


def first_settings(
    source: Vectors, target: Vectors, dictionary: Dictionary, test: Dictionary | None = None
) -> dict[str, object]:
    """Values for the sidebar's widgets, by key, that give a result within seconds."""
    pairs = EXAMPLE.recipe.vocabulary
    assert pairs is not None
    task = first_task(source, target, dictionary, test, pairs=pairs, candidates=OPEN_VOCABULARY)
    methods, recipe = first_methods(task, EXAMPLE_METHODS, UNASKED_SECONDS), task.recipe
    settings: dict[str, object] = {"source": source.name, "target": target.name, "methods": methods}
    for method in methods:
        settings |= {f"{method}.{each.name}": each.default for each in METHODS[method].options}
    if task.closed:
        return settings | {
            "protocol": "Closed",
            "seeds": recipe.seeds,
            "vocabulary": recipe.vocabulary,
        }
    return settings | {"protocol": "Open", "all_seeds": True, "candidates": recipe.vocabulary}


def explore(settings: dict[str, object]) -> None:
    """Call it from a widget's callback: later, the sidebar's widgets cannot be set."""
    st.session_state.update(settings, run_asked=True)
    open_on_compare([])


def explore_dictionary(name: str) -> None:
    """The same, for a dictionary in the workspace."""
    workspace = session.workspace()
    with errors_as_notices():
        if (entry := workspace.added_dictionaries().get(name)) is not None:
            pair = (entry.source, entry.target)
            source, target = map(workspace.vectors, pair)
            settings = first_settings(source, target, workspace.dictionary(name, *pair))
            explore(settings | {"dictionary": name})


def open_on_compare(run_ids: list[str]) -> None:
    session.open_runs(run_ids)
    st.session_state["leaving_for"] = ("pages/compare.py", None)


def open_on_build(source: str, target: str, dictionary: str | None = None) -> None:
    """A `dictionary` in the workspace becomes the known pairs. Where there are some, Build asks."""
    saved, query = SavedProject(session.workspace(), source, target), address(source, target)
    with errors_as_notices():
        if dictionary and listed_seeds(saved.history()):
            query[OFFER] = dictionary
        elif dictionary:
            Project.open(saved).take_pairs(dictionary)
    st.session_state["leaving_for"] = ("pages/build.py", query)


def leave_if_asked() -> None:
    """The first call of a page whose buttons explore, build or open runs."""
    page, query = st.session_state.pop("leaving_for", (None, None))
    if page:
        st.switch_page(page, query_params=query)
