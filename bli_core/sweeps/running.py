"""Running a sweep: planning it, handing out its cells and recording their rows."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bli_core.inputs.file_names import expanded
from bli_core.progress import Progress, silent
from bli_core.sweeps.cluster import on_cluster
from bli_core.sweeps.grid import Grid
from bli_core.sweeps.planning import SweepPlan, make_plan
from bli_core.sweeps.results_file import ResultsFile
from bli_core.sweeps.rows import OK, Row, to_frame
from bli_core.sweeps.runners import Results, Runner, Work, in_this_process

if TYPE_CHECKING:
    import pandas as pd

SETTLING_SECONDS = 30


@dataclass(frozen=True)
class Sweep:
    """The rows in the grid's order. `reused` of them were there already."""

    rows: list[Row]
    reused: int

    @property
    def table(self) -> "pd.DataFrame":
        return to_frame(self.rows)

    @property
    def statuses(self) -> Counter[str]:
        return Counter(row["status"] for row in self.rows)


def run_sweep(
    grids: Grid | Sequence[Grid],
    out: Path | str | None = None,
    *,
    scheduler: str | None = None,
    fresh: bool = False,
    known: Iterable[Row] = (),
    runner: Runner = in_this_process,
    approve: Callable[[SweepPlan], object] = lambda plan: None,
    progress: Progress = silent,
) -> Sweep:
    """Run every cell that `out` or `known` lacks, and write the whole table to `out`.

    `scheduler` is a Dask scheduler's address, and takes the place of `runner`. `fresh` discards the
    rows that `out` holds. `approve` sees the plan before anything is written, and may raise.

    >>> grid = Grid(["es-pt"], seeds=[25, 300], methods=["procrustes"], vocabulary=600)
    >>> few, many = run_sweep(grid).table["p_at_1"]
    >>> few < many
    True
    """
    grids = [grids] if isinstance(grids, Grid) else grids
    file = None if out is None else ResultsFile(expanded(out))
    with ExitStack() as stack:
        stored = file.finished() if file else {}
        if scheduler is not None:
            runner = stack.enter_context(on_cluster(scheduler))
        finished = {row["key"]: row for row in known if row["status"] == OK} | stored
        plan = make_plan(grids, {} if fresh else finished, scheduler is None, progress)
        if file:
            stack.enter_context(file.claimed())
        approve(plan)
        settled = {row["key"]: row for row in plan.rows if "status" in row}
        if file:
            # Read again under the lock: another sweep may have ended since.
            others = [row for key, row in file.finished().items() if key not in settled]
            file.start(list(settled.values()), [] if fresh else others)
        computed: dict[str, Row] = {}
        for found in stack.enter_context(closing(_computed(plan, runner, progress))):
            computed |= {row["key"]: row for row in found}
            if file:
                file.add(found)
        rows = [computed.get(row["key"], row) for row in plan.rows]
        if file:
            file.finish(rows)
    return Sweep(rows, sum(row["status"] == OK for row in settled.values()))


def _computed(plan: SweepPlan, runner: Runner, progress: Progress) -> Results:
    """Each cell's rows, with progress over the whole plan."""
    # By key, since a cluster returns the cells in any order.
    seconds: dict[str, float] = {}
    cells, done, started = len(plan.work), 0, time.monotonic()
    total = left = plan.seconds

    def handed_out() -> Work:
        for material, cell in plan.cells():
            seconds[cell.rows[0]["key"]] = cell.seconds
            yield material, cell

    def report(share: float, message: str) -> None:
        # The estimate is corrected by how the finished cells went, once they are enough to tell.
        pace = (time.monotonic() - started + SETTLING_SECONDS) / (total - left + SETTLING_SECONDS)
        minutes = round(left * pace / 60)
        remaining = f" (about {minutes:,} min left)" if minutes > 1 else ""
        progress((done + share) / cells, f"Cell {done + 1:,} of {cells:,}: {message}{remaining}")

    with closing(runner(handed_out(), report)) as results:
        for rows in results:
            done, left = done + 1, left - seconds[rows[0]["key"]]
            yield rows
