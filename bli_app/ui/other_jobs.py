"""A person's jobs that the open page does not show: those of other pages, tabs and settings."""

from collections.abc import Callable

import streamlit as st

from bli_app.server import sweeping
from bli_app.server.downloading import DOWNLOADS
from bli_app.server.jobs import Job, JobQueue
from bli_app.server.runs import PICTURES, RUNS
from bli_app.ui import session
from bli_app.ui.waiting import POLL_SECONDS, draw_progress, endings, say_next, say_now

# The jobs of one progress bar, their queue, and what else their Cancel does.
Bar = tuple[list[Job], JobQueue, Callable[[], object]]


def draw_other_jobs() -> None:
    """Call it before the page, with which it shares what became of any job."""
    state, bars = st.session_state, _bars()
    # Until the page has been drawn, the best guess at what it watches is what it watched last.
    guesses = [state.get("watched", {job for jobs, _, _ in bars for job in jobs})]
    state["watched"] = set()

    @st.fragment(run_every=2 * POLL_SECONDS)
    def progress() -> None:
        watched = guesses.pop() if guesses else state["watched"]
        for jobs, queue, forget in bars:
            if not (others := [job for job in jobs if job not in watched]):
                continue
            if all(job.finished.is_set() for job in others):
                say_next(endings(others))
                st.rerun()
            draw_progress(others, queue, f"other-{id(jobs[-1])}", forget)

    with (area := st.container()):
        say_now(state.pop("job_messages", []), area)
        if bars:
            progress()


def _bars() -> list[Bar]:
    bars: dict[object, Bar] = {}
    for queue in (RUNS, PICTURES, DOWNLOADS):
        for job in queue.jobs_of(session.visitor()):
            bars.setdefault(job.group or job, ([], queue, lambda: None))[0].append(job)
    if sweep := sweeping.under_way(session.workspace()):
        bars[sweep] = ([sweep.job], RUNS, sweep.cancel)
    return list(bars.values())
