"""Progress and Cancel for work in a worker process."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.server import memo
from bli_app.server.jobs import CANCELLED, Job, jobs_of
from bli_app.server.runs import RUNS
from bli_app.server.worker import Worker
from bli_app.ui.session import visitor
from bli_app.ui.widgets import counted, plain
from bli_core.errors import InputError

T = TypeVar("T")
Message = tuple[Literal["success", "info", "warning", "error"], str]

POLL_SECONDS = 0.25
SETTLING_POLLS = 5


def let_widgets_settle() -> None:
    """Call it after a button has set the sidebar and started runs.

    A poll brings the browser's widget values, and the first ones may still bring the old. A redraw
    with those would undo the button.
    """
    st.session_state["settling_polls"] = SETTLING_POLLS


def watch(jobs: list[Job], key: str, forget: Callable[[], object] = lambda: None) -> None:
    """Show the jobs' progress, and redraw the page once all have ended. Cancel calls `forget`."""
    st.session_state.setdefault("watched", set()).update(jobs)

    @st.fragment(run_every=POLL_SECONDS)
    def progress() -> None:
        polls = st.session_state["settling_polls"] = st.session_state.get("settling_polls", 0) - 1
        if all(job.finished.is_set() for job in jobs) and polls < 0:
            st.rerun()
        _draw_progress(jobs, key, forget)

    progress()


def draw_other_jobs() -> None:
    """Show a person's jobs that the open page does not: those of other pages, tabs and settings.

    Call it before the page, with which it shares what became of any job.
    """
    state, under_way = st.session_state, jobs_of(visitor())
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
                _redraw_with(endings(others))
            _draw_progress(others, f"other-{id(jobs[-1])}")

    with (area := st.container()):
        say_now(state.pop("job_messages", []), area)
        if bars:
            progress()


def _draw_progress(jobs: list[Job], key: str, forget: Callable[[], object] = lambda: None) -> None:
    active = [job for job in jobs if not job.finished.is_set()] or jobs[-1:]
    job, done = active[0], len(jobs) - len(active)
    ahead = job.ahead
    status = f"queued behind {counted(ahead, 'other job')}" if ahead else job.message
    place = f" ({done + 1} of {len(jobs)})" if len(jobs) > 1 else ""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        share = (done + min(max(job.share, 0), 1)) / len(jobs)
        st.progress(share, plain(f"{job.label}{place}: {status}"))
        if st.button("Cancel", key=f"cancel-{key}", icon=":material/close:"):
            # Last first, or the worker would start on the next as the first is dropped.
            for each in reversed(active):
                each.cancel(visitor())
            forget()
            _redraw_with(endings(jobs, cancelling=True))


def _redraw_with(messages: list[Message]) -> None:
    """Draw the page again, with these at its top."""
    st.session_state.setdefault("job_messages", []).extend(messages)
    st.rerun()


def endings(jobs: list[Job], cancelling: bool = False) -> list[Message]:
    """What went wrong with these jobs. After a click on Cancel, also what became of each."""
    ended = [job for job in jobs if job.finished.is_set()]
    failed = [job for job in ended if job.error not in (None, CANCELLED)]
    fates = {"Cancelled": [job for job in ended if job.error == CANCELLED]}
    if cancelling:
        fates["Already finished, and kept"] = [job for job in ended if job.error is None]
        fates["No longer yours, but going on for another visitor"] = [
            job for job in jobs if job not in ended
        ]
    summary = " ".join(
        f"{fate}: {', '.join(job.label for job in those)}."
        for fate, those in fates.items()
        if those
    )
    messages: list[Message] = [("info", summary)] if summary else []
    messages += [("error", f"{job.label}: {job.error}") for job in failed]
    remarks = filter(None, {job.remarks.get(visitor()) for job in jobs})
    return messages + [("warning", remark) for remark in remarks]


def say_now(messages: list[Message], area: DeltaGenerator) -> None:
    for kind, text in messages:
        getattr(area, kind)(plain(text))


def on_request(
    work: Callable[..., T],
    *arguments: Any,
    label: str,
    button: str,
    start: bool = False,
    worker: Worker = RUNS,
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
    # It may have been started before a reload, or in another tab.
    jobs.update((key, job) for job in jobs_of(visitor()) if job.key == key)
    if key in jobs and jobs[key].finished.is_set():
        ended = jobs.pop(key)
        if ended.error is None:
            return cast(T, ended.result)
        say_now(endings([ended]), st.container())
        start = False
    if key not in jobs:
        slot = st.empty()
        if not (start or slot.button(button, key=f"start-{label}", icon=":material/play_arrow:")):
            return None
        slot.empty()
        try:
            job = Job(key, label, partial(work, *arguments), worker)
            jobs[key] = job.submit(visitor(), partial(memo.keep, key))
        except InputError as error:
            st.error(plain(str(error)))
            return None
    watch([jobs[key]], label, partial(jobs.pop, key, None))
    return None
