"""Progress and Cancel for work in a worker process."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from bli_app.server import memo
from bli_app.server.jobs import Job, JobQueue
from bli_app.server.runs import RUNS
from bli_app.ui.session import visitor
from bli_app.ui.widgets import plain
from bli_core.errors import InputError

T = TypeVar("T")

POLL_SECONDS = 0.25
SETTLING_POLLS = 5


def let_widgets_settle() -> None:
    """Call it after a button has set the sidebar and started runs.

    A poll brings the browser's widget values, and the first ones may still bring the old. A redraw
    with those would undo the button.
    """
    st.session_state["settling_polls"] = SETTLING_POLLS


def watch(jobs: list[Job], queue: JobQueue, key: str, forget: Callable[[], object]) -> None:
    """Show the jobs' progress, and redraw the page once all have ended. Cancel calls `forget`."""

    @st.fragment(run_every=POLL_SECONDS)
    def progress() -> None:
        polls = st.session_state["settling_polls"] = st.session_state.get("settling_polls", 0) - 1
        active = [job for job in jobs if not job.finished.is_set()]
        if not active and polls < 0:
            st.rerun()
        active = active or jobs[-1:]
        job, done = active[0], len(jobs) - len(active)
        ahead = queue.ahead_of(job)
        status = f"queued behind {ahead} other job{'s' * (ahead > 1)}" if ahead else job.message
        place = f" ({done + 1} of {len(jobs)})" if len(jobs) > 1 else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            share = (done + min(max(job.share, 0), 1)) / len(jobs)
            st.progress(share, plain(f"{job.label}{place}: {status}"))
            if st.button("Cancel", key=f"cancel-{key}", icon=":material/close:"):
                # Last first, or the worker would start on the next as the first is dropped.
                for each in reversed(active):
                    queue.cancel(each, visitor())
                forget()
                st.rerun()

    progress()


def on_request(
    work: Callable[..., T],
    *arguments: Any,
    label: str,
    button: str,
    start: bool = False,
    queue: JobQueue = RUNS,
) -> T | None:
    """`work(*arguments, progress=...)` from a worker, or None while it is not there yet.

    Meanwhile this draws a button that starts it, or its progress. `start` stands for a click on
    the button. `work` must be a pure function at the top of a module; its result is shared.
    """
    key = (work.__module__, work.__qualname__, memo.key_of(arguments))
    result: T | None = memo.recall(key)
    jobs: dict[Any, Job] = st.session_state.setdefault("requests", {})
    if result is not None:
        jobs.pop(key, None)
        return result
    if key in jobs and jobs[key].finished.is_set():
        ended = jobs.pop(key)
        if ended.error is None:
            return cast(T, ended.result)
        st.error(plain(f"{label}: {ended.error}"))
        start = False
    if key not in jobs:
        slot = st.empty()
        if not (start or slot.button(button, key=f"start-{label}", icon=":material/play_arrow:")):
            return None
        slot.empty()
        try:
            job = Job(key, label, partial(work, *arguments))
            jobs[key] = queue.submit(job, visitor(), partial(memo.keep, key))
        except InputError as error:
            st.error(plain(str(error)))
            return None
    watch([jobs[key]], queue, label, partial(jobs.pop, key, None))
    return None
