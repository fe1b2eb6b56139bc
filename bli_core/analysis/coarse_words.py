"""The rows of a task that the app never picks to show by itself."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.evaluation.task import Task
from bli_core.inputs.bundled import is_coarse
from bli_core.inputs.vectors import Vectors


@dataclass(frozen=True, eq=False)
class CoarseWords:
    """Which rows of each side are listed as coarse, or are known to translate a listed word."""

    source: Mask
    target: Mask

    @classmethod
    def of(cls, source: Vectors, target: Vectors, pairs: Indices) -> "CoarseWords":
        sides = [
            np.array([is_coarse(word, side.name) for word in side.words], bool)
            for side in (source, target)
        ]
        rows, columns = pairs[sides[0][pairs[:, 0]] | sides[1][pairs[:, 1]]].T
        sides[0][rows] = sides[1][columns] = True
        return cls(*sides)

    @classmethod
    def in_task(cls, task: Task) -> "CoarseWords":
        return cls.of(task.source, task.target, np.concatenate([task.seeds, task.gold]))
