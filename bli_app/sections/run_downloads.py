"""The three files that a run can be taken away as."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import streamlit as st

from bli_core import Run, write_run
from bli_core.storage.run_exports import write_aligned_vectors, write_mapping

RUN_SUFFIX = ".bli"
_FILES: dict[str, tuple[str, str, Callable[[Run, BinaryIO], None], str]] = {
    "run": (
        "Run file",
        RUN_SUFFIX,
        write_run,
        "The whole run with its vectors. Anyone can import it on the Runs page.",
    ),
    "vectors": (
        "Aligned vectors",
        "-vectors.zip",
        write_aligned_vectors,
        "The run's words in the shared space, as word2vec text that gensim reads.",
    ),
    "mapping": (
        "Mapping",
        "-mapping.npz",
        write_mapping,
        "Both maps with their preprocessing, as NumPy arrays, for the raw vector of any word.",
    ),
}


def file_stem(run: Run) -> str:
    """A name that is safe in any shell and file system."""
    parts = (run.task.source.name, run.task.target.name, run.settings.method, run.id[:6])
    return re.sub(r"\W+", "-", "-".join(parts))[-80:].lstrip("-")


def draw_run_downloads(run: Run) -> None:
    """A row of buttons. Each makes its file from memory, so the run need not be saved."""
    with st.container(horizontal=True):
        for kind, (label, suffix, write, hint) in _FILES.items():
            st.download_button(
                label,
                partial(_written, write, run),
                file_stem(run) + suffix,
                "application/octet-stream",
                key=f"download-{kind}-{run.id}",
                help=hint,
                on_click="ignore",
                icon=":material/download:",
            )


def _written(write: Callable[[Run, BinaryIO], None], run: Run) -> bytes:
    file = io.BytesIO()
    write(run, file)
    return file.getvalue()
