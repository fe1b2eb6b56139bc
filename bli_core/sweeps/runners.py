"""What it takes to compute a plan's cells, and the plainest way to."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias

from bli_core.evaluation.protocols import TaskData
from bli_core.progress import Progress
from bli_core.sweeps.cells import Cell, compute
from bli_core.sweeps.rows import Row

Work: TypeAlias = Iterable[tuple[TaskData, Cell]]
Results: TypeAlias = Generator[list[Row], None, None]
# Yields each cell's rows, in any order. The progress that it reports is of the cell under way.
Runner: TypeAlias = Callable[[Work, Progress], Results]


def in_this_process(work: Work, progress: Progress) -> Results:
    def computed(data: TaskData, cell: Cell) -> list[Row]:
        progress(0.0, cell.label)
        return compute(data, cell, lambda share, _: progress(share, cell.label))

    return (computed(data, cell) for data, cell in work)
