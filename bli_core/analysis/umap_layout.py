"""UMAP layouts of a task's target words. UMAP is slow to import, so only a worker calls it."""

import warnings

import numpy as np

from bli_core.analysis.projection import Frame
from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.evaluation.task import Task
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.progress import Progress, silent

NEIGHBOURS = 15
EPOCHS = 200
RANDOM_SEED = 0
FEWEST_WORDS = 5
# Raise this when the same words would get another layout.
UMAP_VERSION = 1


def umap_layouts(task: Task, progress: Progress = silent) -> dict[int, Floats]:
    """Seeded layouts of the frame's landmarks in 2 and 3 dimensions."""
    if len(task.target) < FEWEST_WORDS:
        raise InputError(f"UMAP needs at least {FEWEST_WORDS} words, not {len(task.target)}.")
    progress(0.05, "Loading UMAP, which takes up to a minute the first time")
    from umap import UMAP

    frame = Frame.of(task)
    landmarks, k = frame.landmarks, min(NEIGHBOURS, len(frame.landmarks) - 1)
    nearest, cosines = top_k(Scores.product(landmarks, landmarks), k)
    layouts = {}
    for count in (2, 3):
        progress(0.3 * count - 0.1, f"Laying out {len(landmarks):,} words in {count}D")
        reducer = UMAP(
            n_neighbors=k,
            n_components=count,
            metric="cosine",
            n_epochs=EPOCHS,
            init=landmarks @ frame.principal[count][0],
            random_state=RANDOM_SEED,
            n_jobs=1,
            compatibility_layout=True,
            precomputed_knn=(nearest.copy(), np.maximum(1 - cosines, 0)),
        )
        with warnings.catch_warnings():
            # Without a search index it cannot transform new words, which is never asked of it.
            warnings.filterwarnings("ignore", "precomputed_knn")
            layouts[count] = reducer.fit_transform(landmarks).astype(np.float32)
    return layouts
