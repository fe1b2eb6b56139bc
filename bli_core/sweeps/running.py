"""Computing a plan's cells, and keeping their rows as they come."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bli_core.progress import Progress
from bli_core.sweeps.cells import Results, Runner, Work
from bli_core.sweeps.planning import SweepPlan
from bli_core.sweeps.rows import OK, Row, to_frame

if TYPE_CHECKING:
    import pandas as pd

# The time that is left follows the plan's estimate until cells have run for about this long.
SETTLING_SECONDS = 30


@dataclass(frozen=True)
class Sweep:
    """What `run_sweep` returns: `rows` in the grid's order, of which `reused` were not computed."""

    rows: list[Row]
    reused: int

    def __repr__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.statuses.items())
        return f"<Sweep of {len(self.rows):,} rows: {counts}>"

    @property
    def table(self) -> "pd.DataFrame":
        """The rows, with the CSV's columns."""
        return to_frame(self.rows)

    @property
    def statuses(self) -> Counter[str]:
        return Counter(row["status"] for row in self.rows)


class RowStore:
    """Where a sweep keeps its rows, and resumes from. This one keeps nothing."""

    def finished(self) -> Mapping[str, Row]:
        """The rows that need not be computed again, by key."""
        return {}

    def claimed(self) -> AbstractContextManager[None]:
        """Keeps any other sweep out."""
        return nullcontext()

    def replace(self, rows: list[Row]) -> None:
        """Make these the grid's rows, in this order. Other finished ones are set aside."""

    def add(self, rows: list[Row]) -> None:
        """Keep one cell's rows."""


def run_plan(plan: SweepPlan, store: RowStore, runner: Runner, progress: Progress) -> Sweep:
    settled = {row["key"]: row for row in plan.rows if "status" in row}
    store.replace(list(settled.values()))
    computed: dict[str, Row] = {}
    with closing(_computed(plan, runner, progress)) as results:
        for found in results:
            computed |= {row["key"]: row for row in found}
            store.add(found)
    rows = [computed.get(row["key"], row) for row in plan.rows]
    store.replace(rows)
    return Sweep(rows, sum(row["status"] == OK for row in settled.values()))


def _computed(plan: SweepPlan, runner: Runner, progress: Progress) -> Results:
    """Each cell's rows, with progress over the whole plan."""
    # By key, since a cluster returns the cells in any order.
    seconds: dict[str, float] = {}
    cells, done, started = len(plan.work), 0, time.monotonic()
    total = left = plan.seconds

    def handed_out() -> Work:
        for data, cell in plan.cells():
            seconds[cell.rows[0]["key"]] = cell.seconds
            yield data, cell

    def report(share: float, message: str) -> None:
        pace = (time.monotonic() - started + SETTLING_SECONDS) / (total - left + SETTLING_SECONDS)
        minutes = round(left * pace / 60)
        remaining = f" (about {minutes:,} min left)" if minutes > 1 else ""
        progress((done + share) / cells, f"Cell {done + 1:,} of {cells:,}: {message}{remaining}")

    with closing(runner(handed_out(), report)) as results:
        for rows in results:
            done, left = done + 1, left - seconds[rows[0]["key"]]
            yield rows
