"""UMAP layouts of a task's target words. UMAP is slow to import, so only a worker calls it."""

import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from bli_core.analysis.projection import FRAME_WORDS, Frame
from bli_core.arrays import Floats
from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.evaluation.task import Task
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.progress import Progress, silent
from bli_core.storage.home import home

NEIGHBOURS = 15
EPOCHS = 200
RANDOM_SEED = 0
FEWEST_WORDS = 5
# Raise this when the same words would get another layout.
_VERSION = 1


def cached_layouts(task: Task) -> dict[int, Floats] | None:
    """The layouts by their dimensions, if a sound copy is on disk."""
    words = min(len(task.target), FRAME_WORDS)
    damage = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
    with suppress(*damage), np.load(_path(task)) as stored:
        return {count: stored[f"in_{count}"].reshape(words, count) for count in (2, 3)}
    return None


def umap_layouts(task: Task, progress: Progress = silent) -> dict[int, Floats]:
    """Seeded layouts of the frame's landmarks in 2 and 3 dimensions, also written to the cache."""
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
    with suppress(OSError), atomic_write(_path(task)) as file:
        np.savez(file, in_2=layouts[2], in_3=layouts[3])
    return layouts


def _path(task: Task) -> Path:
    return home() / "cache" / "umap" / f"{task.target.digest}-{_VERSION}.npz"
