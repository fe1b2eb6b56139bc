"""Sweeps on behalf of browsers. A thread steers each one, and the runs' worker computes it."""

import logging
import threading
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

from bli_app.server.failures import write_failure
from bli_app.server.jobs import CANCELLED, Job
from bli_app.server.queued_cells import through_queue
from bli_app.server.runs import RUNS
from bli_core.errors import InputError
from bli_core.progress import Progress
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.own_grids import place_for
from bli_core.sweeps.papers import Holdings
from bli_core.sweeps.planning import SweepPlan
from bli_core.sweeps.running import run_sweep
from bli_core.sweeps.saved import Request, SavedSweep, finished_rows

# Even checking a grid takes the server's time.
VISITOR_ROWS = 1000
ROW_BYTES = 1000
_log = logging.getLogger(__name__)


class Sweeping:
    """`job` is never queued. It carries the whole sweep's progress and error to the page."""

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self._workspace, self.job = workspace, job
        self._cancelled = threading.Event()
        threading.Thread(target=self._steer, daemon=True, name="bli-sweep").start()

    def cancel(self) -> None:
        """Returns once the results file is free again."""
        self._cancelled.set()
        self.job.finished.wait()

    def _report(self, share: float, message: str) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.job.share, self.job.message = share, message

    def _steer(self) -> None:
        try:
            self.job.work(progress=self._report)
        except CancelledError:
            self.job.error = CANCELLED
        except InputError as error:
            self.job.error = str(error)
        except OSError as error:
            self.job.error = write_failure(error, self._workspace)
        except Exception:
            _log.exception("The sweep stopped.")
            self.job.error = "It stopped on an internal error, which the server's log describes."
        finally:
            self.job.finished.set()


_latest: dict[Workspace, Sweeping] = {}
_lock = threading.Lock()


def holdings(workspace: Workspace) -> Holdings:
    """Only the local owner may use what `bli download` left in the server's folder."""
    return Holdings(workspace, None if workspace.is_visitors else Path())


def under_way(workspace: Workspace) -> Sweeping | None:
    sweeping = _latest.get(workspace)
    return None if sweeping is None or sweeping.job.finished.is_set() else sweeping


def take_error(workspace: Workspace) -> str | None:
    """What went wrong with the last sweep. It is said once."""
    with _lock:
        if workspace in _latest and _latest[workspace].job.finished.is_set():
            error = _latest.pop(workspace).job.error
            return None if error == CANCELLED else error
    return None


def start(workspace: Workspace, request: Request, visitor_seconds: float) -> SavedSweep:
    """Returns where its rows go. A person runs one at a time, which outlasts their browser."""
    grids = request.grids(holdings(workspace))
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
        saved = place_for(workspace, request)
        work = partial(_sweep, saved, request, grids, visitor_seconds)
        _latest[workspace] = Sweeping(workspace, Job(workspace, saved.label, work))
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

    run_sweep(
        grids,
        saved.path,
        known=finished_rows(workspace),
        runner=partial(through_queue, RUNS, f"sweep of {workspace.owner}"),
        approve=approve,
        progress=progress,
    )
