"""Keeping coarse words out of what the pages pick to show."""

import numpy as np
import pandas as pd

from bli_app.server.memo import memoised
from bli_app.ui import session
from bli_core.analysis.coarse_words import CoarseWords
from bli_core.arrays import Mask
from bli_core.evaluation.task import Task

coarse_words = memoised(CoarseWords.in_task)


@memoised
def _spellings(task: Task) -> set[str]:
    coarse = coarse_words(task)
    sides = ((task.source, coarse.source), (task.target, coarse.target))
    return {vectors.words[row] for vectors, listed in sides for row in np.flatnonzero(listed)}


def coarse_rows(frame: pd.DataFrame) -> Mask:
    """Which rows of a table of the shown runs' words hold a coarse one, but the selected word."""
    view = session.view()
    rows: Mask = frame.isin(_spellings(view.task) - {view.word}).any(axis=1).to_numpy(bool)
    return rows
