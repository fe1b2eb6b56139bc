"""UMAP layouts on disk, by the digest of their words' vectors."""

import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from bli_core.analysis.projection import FRAME_WORDS
from bli_core.analysis.umap_layout import UMAP_VERSION, umap_layouts
from bli_core.arrays import Floats
from bli_core.atomic import atomic_write
from bli_core.evaluation.task import Task
from bli_core.progress import Progress, silent
from bli_core.storage.home import home


def cached_layouts(task: Task) -> dict[int, Floats] | None:
    """The layouts by their dimensions, if a sound copy is on disk."""
    words = min(len(task.target), FRAME_WORDS)
    damage = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
    with suppress(*damage), np.load(_path(task)) as stored:
        return {count: stored[f"in_{count}"].reshape(words, count) for count in (2, 3)}
    return None


def cache_layouts(task: Task, progress: Progress = silent) -> dict[int, Floats]:
    """Compute the layouts, and keep them if the disk allows."""
    layouts = umap_layouts(task, progress)
    with suppress(OSError), atomic_write(_path(task)) as file:
        np.savez(file, in_2=layouts[2], in_3=layouts[3])
    return layouts


def _path(task: Task) -> Path:
    return home() / "cache" / "umap" / f"{task.target.digest}-{UMAP_VERSION}.npz"
