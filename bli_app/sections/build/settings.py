"""The page's own sidebar: two languages, which need no dictionary, and the Build button."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.build.known_pairs import draw_known_pairs
from bli_app.server.building import Failure, Project
from bli_app.server.jobs import Job
from bli_app.server.runs import RUNS
from bli_app.server.tasks import EXAMPLE
from bli_app.ui import session
from bli_app.ui.controls import pick_language
from bli_app.ui.notices import errors_as_notices
from bli_app.ui.running import SHARED_SECONDS
from bli_app.ui.waiting import watch
from bli_app.ui.widgets import counted, duration, linked, plain
from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.ranking import Ranking, expected_stages
from bli_core.methods.registry import METHODS
from bli_core.methods.tempered.entries import TEMPERED
from bli_core.run import Settings


@dataclass(frozen=True)
class Work:
    """What the page draws. `outcome` is None before the first run has ended."""

    project: Project
    history: tuple[Decision, ...]
    outcome: Ranking | Failure | None


def draw_settings(status: DeltaGenerator) -> Work:
    """Messages and progress go to `status`. The page ends here if the work cannot be opened."""
    with st.sidebar, st.container(gap="xsmall"):
        project, history = _open(*_languages(), status)
        history, readable = draw_known_pairs(project, history)
        method = st.selectbox(
            "Method",
            METHODS,
            list(METHODS).index(TEMPERED.name),
            lambda name: METHODS[name].label,
            help="Tempered needs the fewest known pairs. Most others need hundreds.",
            **linked("build_method", TEMPERED.name),
        )
        _draw_build(project, project.seeds(history), method, readable, status)
    return Work(project, history, project.latest())


def _languages() -> tuple[str, str]:
    names, state = session.shelf().languages(), st.session_state

    def pick(label: str, key: str, among: dict[str, str], usual: str) -> str:
        # The first choice follows the other pages' sidebar.
        usual = state.setdefault(f"build_usual_{key}", state.get(key, usual))
        return pick_language(label, f"build_{key}", among, usual)

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        source = pick("From", "source", names, EXAMPLE.source)
        others = {code: name for code, name in names.items() if code != source}
        return source, pick("To", "target", others, EXAMPLE.target)


def _open(source: str, target: str, status: DeltaGenerator) -> tuple[Project, tuple[Decision, ...]]:
    project = None
    try:
        project = Project.open(session.shelf(), source, target)
        return project, project.log.read()
    except InputError as error:
        status.error(plain(str(error)))
        if project is not None:
            set_aside = errors_as_notices()(project.log.set_aside)
            status.button("Set them aside and start afresh", on_click=set_aside)
        st.stop()


def _draw_build(
    project: Project, seeds: Indices, method: str, readable: bool, status: DeltaGenerator
) -> None:
    jobs: dict[tuple[str, ...], Job] = st.session_state.setdefault("build_jobs", {})
    if job := project.under_way(session.visitor()):
        jobs[project.key] = job
    ended = project.key in jobs and jobs[project.key].finished.is_set()
    if ended and (error := jobs.pop(project.key).error):
        status.error(plain(error))
    latest = project.latest()
    built = isinstance(latest, Ranking)
    current = (
        isinstance(latest, Ranking)
        and latest.method == method
        and np.array_equal(latest.seeds, seeds)
    )
    seconds = sum(expected_stages(project.source, project.target, seeds, Settings(method)))
    too_long = session.is_shared() and seconds > SHARED_SECONDS
    # Started before the button is drawn, so that it is drawn disabled.
    pressed = st.session_state.pop("build_asked", False)
    if pressed and readable and not too_long and project.key not in jobs:
        with errors_as_notices():
            jobs[project.key] = project.submit(seeds, method, session.visitor())
    # Never disabled for being current: a click straight from the text box must count.
    st.button(
        f"Build{' again' * built} (about {duration(seconds)})",
        type="secondary" if current else "primary",
        width="stretch",
        icon=":material/play_arrow:",
        disabled=too_long or project.key in jobs,
        key="build_button",
        on_click=lambda: st.session_state.update(build_asked=True),
    )
    if too_long:
        st.caption(f"A shared server runs nothing for over {duration(SHARED_SECONDS)}.")
    elif current:
        st.caption("The dictionary is up to date.")
    elif project.key not in jobs:
        st.caption(f"It will start from {counted(len(seeds), 'known pair')}.")
    if project.key in jobs:
        with status:
            watch([jobs[project.key]], RUNS, "build", lambda: jobs.pop(project.key, None))
