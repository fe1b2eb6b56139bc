"""A run as one zip file: `run.json` and NumPy arrays. The format is in docs/saved-work.md."""

import json
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from bli_core.arrays import Floats
from bli_core.evaluation.report import reproduction, summarise
from bli_core.evaluation.run import Run
from bli_core.inputs.limits import require_memory
from bli_core.inputs.unpacking import require_file
from bli_core.inputs.vectors import Vectors
from bli_core.storage.archives import HEAD, opened_archive, read_array
from bli_core.storage.run_check import check_run

RUN_FORMAT = 3


def write_run(
    run: Run, file: BinaryIO, *, with_vectors: bool = True, imported: bool = False, saved: str = ""
) -> None:
    """Write a run as a `.bli` file, which opens without the data that it was made from.

    Parameters
    ----------
    run : Run
    file : binary file
        Open for writing.
    with_vectors : bool
        If false, only the vectors' digests are written, as in the files of `SavedRuns`.
    imported : bool
        Whether to mark it as computed elsewhere.
    saved : str
        The date to record, in ISO 8601. The default is now.

    Examples
    --------
    >>> import io
    >>> from bli_core import load_task, run_method, write_run
    >>> run = run_method(load_task("es", "pt", seeds=100, vocabulary=300), "procrustes")
    >>> write_run(run, io.BytesIO())
    """
    sides = (run.task.source, run.task.target)
    stored = run.with_verdict()
    if not with_vectors:
        source, target = (side.head(0) for side in sides)
        stored = replace(stored, task=replace(run.task, source=source, target=target))
    head = {
        "format": RUN_FORMAT,
        "saved": saved or datetime.now(UTC).isoformat(timespec="seconds"),
        "imported": imported,
        "task": run.task.digest,
        "vectors": [side.digest for side in sides],
        "summary": summarise(run),
    }
    arrays: list[NDArray[Any]] = []
    fields = msgspec.to_builtins(stored, enc_hook=partial(_numbered, arrays))
    code = reproduction(run)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(HEAD, json.dumps(head, indent=1))
        archive.writestr("run.json", json.dumps(fields), zipfile.ZIP_DEFLATED)
        archive.writestr("reproduce.sh", code.command + "\n")
        archive.writestr("reproduce.py", code.python + "\n")
        for number, array in enumerate(arrays):
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_run(path: Path | str, stored_vectors: Callable[[str], Vectors] | None = None) -> Run:
    """Open a `.bli` file of this or an earlier version. Nothing in it is executed.

    Parameters
    ----------
    path : path
    stored_vectors : callable, optional
        Finds vectors by their digest, for a file that was written without them.

    Returns
    -------
    Run
        With its task, so `run_method(run.task, run.settings)` repeats it.

    Raises
    ------
    InputError
        If the file is damaged, of a later format, or too large for the memory.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from bli_core import load_task, read_run, run_method, write_run
    >>> run = run_method(load_task("es", "pt", seeds=100, vocabulary=300), "procrustes")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with (path := pathlib.Path(folder, "run.bli")).open("wb") as file:
    ...         write_run(run, file)
    ...     read_run(path).accuracy == run.accuracy
    True
    """
    path, advice = Path(path), "Close other programs, then open it again."
    require_memory(2 * unpacked_bytes(path), path.name, advice)
    with _opened(path) as (archive, head):
        fields = _upgraded(json.loads(archive.read("run.json")), head["format"])
        task, array = fields["task"], partial(_array, archive)
        for side, digest in zip(("source", "target"), head["vectors"], strict=True):
            given = [task[side][name] for name in ("name", "words", "matrix", "notes")]
            parts = msgspec.convert(
                given, tuple[str, tuple[str, ...], Floats, tuple[str, ...]], dec_hook=array
            )
            # Unchecked, since vectors that an earlier version accepted must still open.
            task[side] = held = Vectors.unchecked(*parts)
            if stored_vectors is not None:
                task[side] = stored_vectors(digest).named(held.name, held.notes)
        run = msgspec.convert(fields, Run, dec_hook=array)
        check_run(run)
        return run


def read_head(path: Path) -> dict[str, Any]:
    """A run file's date, digests and summary, without its arrays."""
    with _opened(path) as (_, head):
        return {"imported": False} | head


def unpacked_bytes(path: Path) -> int:
    """About what a run file takes once it is read or saved."""
    with _opened(path) as (archive, _):
        return sum(member.file_size for member in archive.infolist())


def _numbered(arrays: list[NDArray[Any]], value: Any) -> Any:
    """An array stands in `run.json` as its number in `arrays`."""
    if not isinstance(value, np.ndarray):
        return value.item()
    arrays.append(value)
    return len(arrays) - 1


def _array(archive: zipfile.ZipFile, annotation: object, number: int) -> NDArray[Any]:
    array = read_array(archive, f"arrays/{number}.npy")
    if array.dtype.kind != ("f" if annotation == Floats else "i") or not np.isfinite(array).all():
        raise ValueError(f"Expected {annotation}")
    return array


def _upgraded(run: dict[str, Any], version: int) -> dict[str, Any]:
    """Format 3 renamed three fields."""
    if version < 3:
        alignment = run["result"]["alignment"]
        alignment["permutation"] = alignment.pop("partners")
        for step in alignment["trace"]["steps"] if alignment["trace"] else ():
            step["heaviest_columns"] = step.pop("partners")
            step["inverse_temperature"] = step.pop("sharpness")
    return run


def _opened(path: Path) -> AbstractContextManager[tuple[zipfile.ZipFile, dict[str, Any]]]:
    require_file(path)
    return opened_archive(
        path, RUN_FORMAT, f"{path.name} is damaged, or is not a BLI Explorer run."
    )
