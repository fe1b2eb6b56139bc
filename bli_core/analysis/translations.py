"""What the dictionaries say about any source word, tested or not."""

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.task import Task


def translations(task: Task, row: int) -> Indices:
    """A word's gold answers; failing those its seed targets; failing those whatever is listed."""
    for pairs in (task.gold, task.seeds, task.listed):
        columns: Indices = pairs[pairs[:, 0] == row, 1]
        if len(columns):
            break
    return columns


def place_in_test(task: Task, row: int) -> int | None:
    places = np.flatnonzero(task.test_rows == row)
    return int(places[0]) if len(places) else None
