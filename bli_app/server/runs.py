"""Finding, computing and saving runs on behalf of browsers."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar, cast

import numpy as np

from bli_app.server import memo
from bli_app.server.jobs import SERVER, Job
from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS
from bli_app.server.worker import Worker, brief_call
from bli_core.errors import InputError
from bli_core.evaluation.run import Result, Run, Settings, run_method
from bli_core.evaluation.task import Task
from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.registry import method_named
from bli_core.progress import Progress
from bli_core.retrieval.space import SharedSpace
from bli_core.storage.saved_runs import SavedRuns, stored_run
from bli_core.storage.store import Store
from bli_core.storage.workspace import Workspace

T = TypeVar("T")


def load_kernels() -> None:
    """Compile or load the kernels, so that no run's time includes that."""
    rng = np.random.default_rng(0)
    source, target = rng.standard_normal((2, 20, 4), np.float32)
    for direction in (hard_direction, SoftDirection(20)):
        FrankWolfe(direction, max_steps=1).match_vectors(source, target, np.zeros((1, 2), int), rng)
    SharedSpace.of(source, target).nearest(np.arange(2), 2)
    SharedSpace.of(source, target).best_both_ways()


RUNS = Worker(warm_up=load_kernels)
# Workers of their own, so that a slow picture holds up no run, and neither holds up a slider.
PICTURES = Worker()
LESSONS = Worker(warm_up=load_kernels)


def computed(function: Callable[..., T], *arguments: Hashable) -> T:
    """A pure function's result, from the cache or else from the lessons' worker. This waits for it,
    so it is for a fit that takes a moment and follows a slider."""
    key = (function, memo.key_of(arguments))

    def in_worker() -> T:
        job = Job(key, function.__name__, partial(brief_call, function, *arguments), LESSONS)
        if (job := job.wait()).error is not None:
            raise InputError(job.error)
        return cast(T, job.result)

    return memo.remember(key, in_worker)


def find_run(task: Task, settings: Settings) -> Run | None:
    """The run, if anyone has computed it."""
    run_id = settings.run_id(task)

    def from_store() -> Run | None:
        stored = stored_run(Store(), run_id)
        return stored and Run(run_id, task, settings, stored.result)

    return memo.remember(("run", run_id), from_store)


def open_saved(workspace: Workspace, run_id: str) -> Run:
    saved = SavedRuns(workspace)
    if run_id not in saved:
        raise InputError("That saved run is not here. It was deleted, or is somebody else's.")
    return memo.remember(("run", run_id), partial(saved.open, run_id))


def delete_saved(workspace: Workspace, run_id: str) -> None:
    SavedRuns(workspace).delete(run_id)
    memo.forget(("run", run_id))


def save(workspace: Workspace, run: Run) -> str | None:
    """Put a run in a workspace. Returns why it could not be, if so."""
    try:
        SavedRuns(workspace).save(run)
    except InputError as error:
        return f"The run was not saved, and stays open here. {error}"
    except OSError as error:
        return (
            f"The run was not saved. {workspace.write_failure(error)} It stays open here: "
            "download it from the Compare page, or press Run once the folder can be written."
        )
    return None


def submit_run(task: Task, settings: Settings, visitor: str, workspace: Workspace | None) -> Job:
    """Queue a run. It goes into `workspace` when it is done, even if the browser has left."""
    run_id = settings.run_id(task)

    def on_result(result: Result) -> str | None:
        run = memo.remember(("run", run_id), partial(Run, run_id, task, settings, result))
        return save(workspace, run) if workspace else None

    def known() -> Result | None:
        # Another visitor's job may have ended between looking for the run and asking for it.
        run: Run | None = memo.recall(("run", run_id))
        return None if run is None else run.result

    label, work = method_named(settings.method).label, partial(_result, task, settings)
    return Job(run_id, label, work, RUNS, known, group="runs").submit(visitor, on_result)


def _result(task: Task, settings: Settings, progress: Progress) -> Result:
    return run_method(task, settings, progress).with_verdict().result


def queue_example() -> None:
    RUNS.start()
    task = EXAMPLE.task(Workspace())
    for settings in (Settings(method).settled() for method in EXAMPLE_METHODS):
        if find_run(task, settings) is None:
            submit_run(task, settings, SERVER, None)


def save_example() -> None:
    """Compile the kernels and compute the example now, so that the first start need not."""
    load_kernels()
    for method in EXAMPLE_METHODS:
        save(Workspace(), run_method(EXAMPLE.task(Workspace()), method))
