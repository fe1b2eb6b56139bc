"""From the sidebar's settings to finished runs: the Run button, the queue and their messages."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.server import runs
from bli_app.server.jobs import Job, jobs_of
from bli_app.ui import session
from bli_app.ui.controls import Choice
from bli_app.ui.waiting import endings, let_widgets_settle, say_now, watch
from bli_app.ui.widgets import duration, plain
from bli_core.errors import InputError
from bli_core.evaluation.run import Run, Settings, check_runnable, expected_seconds
from bli_core.evaluation.task import Task
from bli_core.methods.registry import METHODS
from bli_core.storage.saved_runs import SavedRuns

# A link whose runs are missing starts them by itself only if they are this quick.
UNASKED_SECONDS = 15
# On a shared server, no one run may hold up the queue for longer than about this.
SHARED_SECONDS = 600


def run_choice(
    choice: Choice, button_area: DeltaGenerator, status: DeltaGenerator, needs_runs: bool
) -> None:
    """Show the chosen runs if they exist, and start them when asked."""
    jobs, asked = _collect_jobs(status), st.session_state.pop("run_asked", False)
    try:
        task = choice.task.task(session.workspace())
        if not choice.settings:
            raise InputError("Choose at least one method.")
    except InputError as error:
        button_area.button("Run", type="primary", width="stretch", disabled=True, key="run_button")
        status.error(plain(str(error)))
        _watch(jobs, status)
        return

    found, missing = _sort_out(task, choice.settings, status)
    # They may have been started before a reload, or in another tab.
    wanted = {settings.run_id(task) for settings in missing} - {job.key for job in jobs}
    jobs += [job for job in jobs_of(session.visitor()) if job.key in wanted]
    seconds = sum(expected_seconds(task, settings) for settings in missing)
    pressed = button_area.button(
        f"Run (about {duration(seconds)})" if missing else "Run",
        type="primary",
        width="stretch",
        icon=":material/play_arrow:",
        disabled=bool(jobs) or not (found or missing),
        key="run_button",
    )
    if asked:
        pressed = True
        let_widgets_settle()
    arriving = needs_runs and not st.session_state.get("arrived")
    if arriving:
        st.session_state["arrived"] = True
    if pressed or arriving:
        _save_new(found, status)
        if pressed or seconds <= UNASKED_SECONDS:
            # The queue hands back a job that is already under way.
            jobs += [job for job in _submit(task, missing, status) if job not in jobs]
    if found and not jobs:
        session.show(found)
    if jobs:
        _watch(jobs, status)
    elif missing and needs_runs:
        labels = ", ".join(METHODS[settings.method].label for settings in missing)
        earlier = " Below are the earlier results." if session.shown() and not found else ""
        status.info(f"Press **Run** to compute {labels} with these settings.{earlier}")


def _sort_out(
    task: Task, wanted: tuple[Settings, ...], status: DeltaGenerator
) -> tuple[list[Run], list[Settings]]:
    """The runs that exist, and the settings that can be run. The others get their reason shown."""
    at_hand = {run.id: run for run in session.shown().values()}
    found, missing = [], []
    for settings in wanted:
        if run := at_hand.get(settings.run_id(task)) or runs.find_run(task, settings):
            found.append(run)
            continue
        try:
            check_runnable(task, settings)
            if session.is_shared() and expected_seconds(task, settings) > SHARED_SECONDS:
                raise InputError(
                    f"{METHODS[settings.method].label} would take too long for a shared server "
                    f"(over {duration(SHARED_SECONDS)}). Use fewer words or the fast preset."
                )
            missing.append(settings)
        except InputError as error:
            status.warning(plain(str(error)))
    return found, missing


def _save_new(found: list[Run], status: DeltaGenerator) -> None:
    workspace = session.workspace()
    saved = SavedRuns(workspace).ids()
    problems = {runs.save(workspace, run) for run in found if run.id not in saved}
    for problem in filter(None, problems):
        status.warning(plain(problem))


def _submit(task: Task, missing: list[Settings], status: DeltaGenerator) -> list[Job]:
    jobs = []
    try:
        for settings in missing:
            jobs.append(runs.submit_run(task, settings, session.visitor(), session.workspace()))
    except InputError as error:
        status.error(plain(str(error)))
    return jobs


def _collect_jobs(status: DeltaGenerator) -> list[Job]:
    """This tab's jobs while any is under way. After that, what went wrong is said once."""
    jobs: list[Job] = st.session_state.setdefault("jobs", [])
    if all(job.finished.is_set() for job in jobs):
        say_now(endings(jobs), status)
        jobs.clear()
    return jobs


def _watch(jobs: list[Job], status: DeltaGenerator) -> None:
    if jobs:
        with status:
            watch(list(jobs), "runs", jobs.clear)
