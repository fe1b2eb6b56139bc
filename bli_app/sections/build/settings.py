"""The page's own sidebar: two languages, which need no dictionary, and the Build button."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.build.known_pairs import draw_known_pairs
from bli_app.sections.build.projects import draw_projects, pick_project
from bli_app.server.building import Built, Project, build_under_way
from bli_app.server.jobs import Job
from bli_app.ui import session
from bli_app.ui.build_address import METHOD, draw_choice
from bli_app.ui.notices import describe, draw_notices, errors_as_notices
from bli_app.ui.running import SHARED_SECONDS
from bli_app.ui.waiting import endings, say_now, watch
from bli_app.ui.widgets import counted, duration, plain
from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.lexicon.aligning import RECOMMENDED_METHOD
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import expected_stages
from bli_core.methods.registry import METHODS
from bli_core.storage.saved_projects import SavedProject


@dataclass(frozen=True)
class Work:
    """What the page draws. `lexicon` is None until a build has succeeded."""

    project: Project
    history: tuple[Decision, ...]
    lexicon: Lexicon | None


def draw_settings(status: DeltaGenerator) -> Work | None:
    """Messages and progress go to `status`. None, if the project cannot be opened."""
    with st.sidebar:
        with st.container(gap="xsmall"):
            saved = pick_project(status)
            work = _draw_work(saved, status)
        with st.container(gap="xxsmall"):
            draw_projects(saved)
    with status:
        draw_notices()
    return work


def _draw_work(saved: SavedProject, status: DeltaGenerator) -> Work | None:
    try:
        project = Project.open(saved)
    except InputError as error:
        status.error(plain(str(error)))
        return None
    # Before the dictionary is read, or a build that ends in between would not be shown.
    if job := build_under_way(saved):
        _jobs()[saved] = job
    if saved in _jobs() and _jobs()[saved].finished.is_set():
        say_now(endings([_jobs().pop(saved)]), status)
    built = _last_built(project, status)
    history, readable = draw_known_pairs(project, saved.history())
    _draw_build(project, built, project.seeds(history), _pick_method(built), readable, status)
    return Work(project, history, replace(built.lexicon, history=history) if built else None)


def _jobs() -> dict[SavedProject, Job]:
    jobs: dict[SavedProject, Job] = st.session_state.setdefault("build_jobs", {})
    return jobs


def _last_built(project: Project, status: DeltaGenerator) -> Built | None:
    try:
        built = project.built()
    except InputError as error:
        status.error(plain(str(error)))
        return None
    if built and built.unsaved:
        advice = "Export it, or build it again once it can be saved."
        status.warning(plain(f"This dictionary is not saved. {describe(built.unsaved)} {advice}"))
    return built


def _pick_method(built: Built | None) -> str:
    labels = {name: method.label for name, method in METHODS.items()}
    asked = (name for name, label in labels.items() if label == st.query_params.get(METHOD))
    last = built.lexicon.ranking.method if built else ""
    method = next(asked, last if last in METHODS else RECOMMENDED_METHOD.name)
    draw_choice(
        "Method",
        METHOD,
        labels,
        method,
        lambda name: st.query_params.update({METHOD: labels[name]}),
        "Tempered needs the fewest known pairs. Most others need hundreds.",
    )
    return method


def _draw_build(
    project: Project,
    built: Built | None,
    seeds: Indices,
    method: str,
    readable: bool,
    status: DeltaGenerator,
) -> None:
    jobs, saved = _jobs(), project.saved
    current = built and not built.unsaved and project.would_repeat(built.lexicon, seeds, method)
    seconds = sum(expected_stages(project.source, project.target, seeds, METHODS[method]()))
    too_long = session.is_shared() and seconds > SHARED_SECONDS
    # Started before the button is drawn, so that it is drawn disabled.
    pressed = st.session_state.pop("build_asked", False)
    if pressed and readable and not too_long and saved not in jobs:
        with errors_as_notices():
            jobs[saved] = project.submit(seeds, method)
    # Never disabled for being current: a click straight from the text box must count.
    st.button(
        f"Build{' again' * bool(built)} (about {duration(seconds)})",
        type="secondary" if current else "primary",
        width="stretch",
        icon=":material/play_arrow:",
        disabled=too_long or saved in jobs,
        key="build_button",
        on_click=lambda: st.session_state.update(build_asked=True),
    )
    if too_long:
        st.caption(f"A shared server runs nothing for over {duration(SHARED_SECONDS)}.")
    elif current:
        st.caption("The dictionary is saved and up to date.")
    elif saved not in jobs:
        st.caption(f"It will start from {counted(len(seeds), 'known pair')}.")
    if saved in jobs:
        with status:
            watch([jobs[saved]], "build", lambda: jobs.pop(saved, None))
    elif advice := project.failure(seeds, method):
        kept = "  \n**Below is the last dictionary that was built.**" if built else ""
        status.error(plain(advice) + kept, icon=":material/link_off:")
