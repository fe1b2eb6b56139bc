"""Which project is open, and the list of those that are saved."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.build.deciding import project_key
from bli_app.server.building import delete_project
from bli_app.server.tasks import EXAMPLE
from bli_app.ui import session
from bli_app.ui.build_address import SOURCE, TARGET, address, draw_choice, open_project
from bli_app.ui.confirming import confirm
from bli_app.ui.widgets import counted, plain
from bli_core.storage.saved_projects import ProjectListing, SavedProject, project_listings


def pick_project(status: DeltaGenerator) -> SavedProject:
    """The project that the URL names, under the two menus that lead to any other."""
    workspace = session.workspace()
    names = workspace.languages()
    source, target = st.session_state["build_opened"] = _direction(names, status)
    names |= {name: session.language_name(name) for name in (source, target)}

    def choose_source(chosen: str) -> None:
        open_project(chosen, source if chosen == target else target)

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        draw_choice("From", SOURCE, names, source, choose_source)
        others = {code: name for code, name in names.items() if code != source}
        draw_choice("To", TARGET, others, target, partial(open_project, source))
    return SavedProject(workspace, source, target)


def draw_projects(opened: SavedProject) -> None:
    listings = sorted(
        project_listings(opened.workspace).values(), key=lambda each: each.project.title
    )
    if listings:
        st.markdown("**Saved dictionaries**")
    for listing in listings:
        project, title = listing.project, listing.project.title
        key = project_key(project)
        with st.container(key=f"build_project_{key}", gap=None):
            with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False):
                st.button(
                    f":primary[**{plain(title)}**]" if project == opened else plain(title),
                    key=f"build_open_{key}",
                    type="tertiary",
                    on_click=open_project,
                    args=(project.source, project.target),
                )
                deleting = st.button(
                    ":material/delete:", f"build_delete_{key}", "Delete", type="tertiary"
                )
            st.caption(_contents(listing))
        if deleting:
            question = (
                f"Delete the dictionary {title} ({_contents(listing)})? This cannot be undone. "
                "Its languages stay."
            )
            confirm(question, "Delete", partial(delete_project, project))


def _direction(names: dict[str, str], status: DeltaGenerator) -> tuple[str, str]:
    listings, state = project_listings(session.workspace()), st.session_state
    codes = {name: code for code, name in names.items()}

    def asked(key: str, usual: str) -> str:
        name = st.query_params.get(key, usual)
        return codes.get(name, name)

    def exists(pair: tuple[str, str]) -> bool:
        return pair in listings or (pair[0] != pair[1] and set(pair) <= names.keys())

    # Last comes the pair in the other pages' sidebar, and then the example.
    choices = [
        state.get("build_opened", ("", "")),
        *sorted(listings, key=lambda pair: -listings[pair].changed),
        (state.get("source", ""), state.get("target", "")),
        (EXAMPLE.source, EXAMPLE.target),
    ]
    if SOURCE in st.query_params or TARGET in st.query_params:
        source = asked(SOURCE, EXAMPLE.source)
        target = asked(TARGET, EXAMPLE.source if source == EXAMPLE.target else EXAMPLE.target)
        choices.insert(0, (source, target))
        if not exists((source, target)):
            title = SavedProject(session.workspace(), source, target).title
            status.warning(plain(f"{title} is not here. It was deleted, or is somebody else's."))
    direction: tuple[str, str] = next(filter(exists, choices))
    if not address(*direction).items() <= st.query_params.to_dict().items():
        open_project(*direction)
    return direction


def _contents(listing: ProjectListing) -> str:
    facts = [counted(listing.words, "word") if listing.words else "not built"]
    facts.append(counted(listing.known_pairs, "pair"))
    if listing.decisions:
        facts.append(counted(listing.decisions, "decision"))
    return ", ".join(facts)
