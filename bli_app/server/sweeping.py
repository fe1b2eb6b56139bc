"""Sweeps on behalf of browsers. A sweep is a job that hands its cells to the runs' worker."""

import threading
from functools import partial
from pathlib import Path

from bli_app.server.jobs import CANCELLED, Job
from bli_app.server.runs import RUNS
from bli_core.errors import InputError
from bli_core.progress import Progress
from bli_core.storage.paper_files import PaperFiles
from bli_core.storage.saved_sweeps import Request, SavedSweep, sweep_for
from bli_core.storage.workspace import Workspace
from bli_core.sweeping import run_sweep
from bli_core.sweeps.cells import Results, Work, compute
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.planning import SweepPlan
from bli_core.sweeps.rows import FAILED

# Even checking a grid takes the server's time.
VISITOR_ROWS = 1000
ROW_BYTES = 1000

_latest: dict[Workspace, Job] = {}
_lock = threading.Lock()


def paper_files(workspace: Workspace) -> PaperFiles:
    """Only the local owner may use what `bli download` left in the server's folder."""
    return PaperFiles(workspace, None if workspace.is_visitors else Path())


def under_way(workspace: Workspace) -> Job | None:
    job = _latest.get(workspace)
    return None if job is None or job.finished.is_set() else job


def take_error(workspace: Workspace) -> str | None:
    """What went wrong with the last sweep. It is said once."""
    with _lock:
        if workspace in _latest and _latest[workspace].finished.is_set():
            error = _latest.pop(workspace).error
            return None if error == CANCELLED else error
    return None


def start(workspace: Workspace, request: Request, visitor_seconds: float) -> SavedSweep:
    """Returns where its rows go. A person runs one at a time, which outlasts their browser."""
    grids = paper_files(workspace).grids(request)
    rows = sum(grid.row_count for grid in grids)
    if workspace.is_visitors and rows > VISITOR_ROWS:
        raise InputError(
            f"A sweep on a shared server may have {VISITOR_ROWS:,} rows, and this has {rows:,}. "
            "Choose fewer pairs, seed counts or methods."
        )
    workspace.require_room(rows * ROW_BYTES)
    with _lock:
        if under_way(workspace):
            raise InputError("A sweep of yours is under way. Wait for it, or cancel it.")
        saved = sweep_for(workspace, request)
        work = partial(_sweep, saved, request, grids, visitor_seconds)
        job = Job(("sweep", workspace), saved.label, work, worker=None)
        _latest[workspace] = job.submit(workspace.owner)
    return saved


def _sweep(
    saved: SavedSweep,
    request: Request,
    grids: list[Grid],
    visitor_seconds: float,
    progress: Progress,
) -> None:
    workspace = saved.workspace

    def approve(plan: SweepPlan) -> None:
        if workspace.is_visitors and plan.seconds > visitor_seconds:
            raise InputError(
                f"This sweep would take about {plan.seconds / 60:,.0f} min, and a shared server "
                f"allows {visitor_seconds / 60:,.0f}. Run a part of it at a time."
            )
        saved.record(request, len(plan.rows))

    try:
        run_sweep(
            grids, saved, workspace=workspace, runner=in_worker, approve=approve, progress=progress
        )
    except OSError as error:
        raise InputError(workspace.write_failure(error)) from error


def in_worker(work: Work, progress: Progress) -> Results:
    """Queues one cell at a time, so a crash costs one cell and others wait for one at most."""
    for data, cell in work:
        # With the rows' labels, since equal keys can stand for different repeats of two grids.
        key = ("cell", repr(cell.rows))
        job = Job(key, cell.label, partial(compute, data, cell), RUNS).wait(progress)
        yield job.result if job.error is None else cell.ended(FAILED, job.error)
