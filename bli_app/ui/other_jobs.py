"""A person's jobs that the open page does not show: those of other pages, tabs and settings."""

import streamlit as st

from bli_app.server.jobs import Job, jobs_of
from bli_app.ui import session
from bli_app.ui.waiting import POLL_SECONDS, draw_progress, endings, say_next, say_now


def draw_other_jobs() -> None:
    """Call it before the page, with which it shares what became of any job."""
    state, under_way = st.session_state, jobs_of(session.visitor())
    bars: dict[object, list[Job]] = {}
    for job in under_way:
        bars.setdefault(job.group or job, []).append(job)
    # Until the page has been drawn, the best guess at what it watches is what it watched last, and
    # whatever its buttons have started since.
    guesses = [state.get("watched", set()) | set(under_way) - state.get("seen_jobs", set())]
    state["watched"], state["seen_jobs"] = set(), set(under_way)

    @st.fragment(run_every=2 * POLL_SECONDS)
    def progress() -> None:
        watched = guesses.pop() if guesses else state["watched"]
        for jobs in bars.values():
            if not (others := [job for job in jobs if job not in watched]):
                continue
            if all(job.finished.is_set() for job in others):
                say_next(endings(others))
                st.rerun()
            draw_progress(others, f"other-{id(jobs[-1])}")

    with (area := st.container()):
        say_now(state.pop("job_messages", []), area)
        if bars:
            progress()
