"""Who is at this browser, and which runs and word they are looking at."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bli_app.server.admission import is_visitors
from bli_app.server.visitors import COOKIE
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task
from bli_core.inputs.bundled import bundled_languages
from bli_core.storage.workspace import LOCAL, Workspace


def is_shared() -> bool:
    """Whether this browser is a visitor's, and not the local owner's."""
    return visitor() != LOCAL


def visitor() -> str:
    """Whose work and jobs these are. A visitor's name does not give their cookie away."""
    state, headers, token = st.session_state, st.context.headers, st.context.cookies.get(COOKIE)
    # Streamlit forgets the request when its socket drops, while the script runs on. Without its
    # headers, a forwarded visitor would pass for the owner.
    if _disconnected():
        if "visitor" not in state:
            st.stop()
    elif is_visitors(headers):
        if not isinstance(token, str) or len(token) < 32:
            token = state.setdefault("visitor_token", secrets.token_hex(16))
        state["visitor"] = hashlib.sha256(token.encode()).hexdigest()[:32]
    else:
        state["visitor"] = LOCAL
    return str(state["visitor"])


def _disconnected() -> bool:
    run = get_script_run_ctx(suppress_warning=True)
    return run is not None and runtime.get_instance().get_client(run.session_id) is None


def workspace() -> Workspace:
    return Workspace(visitor())


def language_name(name: str) -> str:
    """What to call vectors that go by `name`. It may be a user's text."""
    return bundled_languages().get(name, name)


@dataclass(frozen=True)
class View:
    """Finished runs on one task, by label, and the source row of the selected word."""

    runs: dict[str, Run]
    row: int

    @property
    def task(self) -> Task:
        return next(iter(self.runs.values())).task

    @property
    def word(self) -> str:
        return self.task.source.words[self.row]

    @property
    def languages(self) -> tuple[str, str]:
        return language_name(self.task.source.name), language_name(self.task.target.name)


def show(runs: Iterable[Run]) -> None:
    """Make these the runs that every page draws."""
    seen: Counter[str] = Counter()
    labelled = {}
    for run in runs:
        seen[label := run.label] += 1
        labelled[label if seen[label] == 1 else f"{label} ({seen[label]})"] = run
    st.session_state["shown"] = labelled


def shown() -> dict[str, Run]:
    runs: dict[str, Run] = st.session_state.get("shown", {})
    return runs


def view() -> View:
    """What the page should draw. The page ends here while there is no finished run."""
    if not shown():
        st.stop()
    return View(shown(), st.session_state["row"])


def select_word(word: str) -> None:
    """Select a source word on every page. Call it from a widget's callback."""
    st.session_state["word"] = word


def add_methods(names: Iterable[str]) -> None:
    """Add methods to the settings and start them. Call it from a widget's callback."""
    st.session_state["methods"] = list(dict.fromkeys([*st.session_state["methods"], *names]))
    st.session_state["run_asked"] = True


def opened_runs() -> list[str]:
    """The saved runs that are shown in place of the sidebar's settings, by identifier."""
    ids: list[str] = st.session_state.get("run", [])
    return ids


def open_runs(ids: Iterable[str]) -> None:
    """Show saved runs of one task; with none, go back to the settings. Call it in a callback."""
    st.session_state["run"] = list(ids)
    st.session_state["arrived"] = False
    show([])
