"""A run as one zip file: `run.json` and NumPy arrays. The format is in docs/saved-work.md."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from bli_core.errors import InputError
from bli_core.evaluation.report import reproduction, summarise
from bli_core.evaluation.run import Run
from bli_core.inputs.limits import require_memory
from bli_core.inputs.unpacking import require_file
from bli_core.inputs.vectors import Vectors
from bli_core.storage.codec import decode, encode
from bli_core.storage.run_check import check_run
from bli_core.storage.store import DAMAGE, HEAD, require_format

RUN_FORMAT = 3


def write_run(
    run: Run, file: BinaryIO, *, with_vectors: bool = True, imported: bool = False, saved: str = ""
) -> None:
    """Write a run. Without its vectors, only their digests stand in the file."""
    sides = (run.task.source, run.task.target)
    stored = run.with_verdict()
    if not with_vectors:
        source, target = (side.head(0) for side in sides)
        stored = replace(stored, task=replace(run.task, source=source, target=target))
    arrays: list[NDArray[Any]] = []
    head = {
        "format": RUN_FORMAT,
        "saved": saved or datetime.now(UTC).isoformat(timespec="seconds"),
        "imported": imported,
        "task": run.task.digest,
        "vectors": [side.digest for side in sides],
        "summary": summarise(run),
    }
    code = reproduction(run)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(HEAD, json.dumps(head, indent=1))
        archive.writestr("run.json", json.dumps(encode(stored, arrays)), zipfile.ZIP_DEFLATED)
        archive.writestr("reproduce.sh", code.command + "\n")
        archive.writestr("reproduce.py", code.python + "\n")
        for number, array in enumerate(arrays):
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_run(path: Path | str, stored_vectors: Callable[[str], Vectors] | None = None) -> Run:
    """Open a run file. `stored_vectors` finds, by their digest, vectors that it does not hold."""
    with _opened(Path(path)) as (archive, head):
        advice = "Close other programs, then open it again."
        require_memory(2 * _unpacked_bytes(archive), Path(path).name, advice)

        def array(number: int) -> NDArray[Any]:
            # Read whole, so that the checksum is tested before NumPy trusts the header.
            member = io.BytesIO(archive.read(f"arrays/{number}.npy"))
            return np.lib.format.read_array(member, allow_pickle=False)

        run: Run = decode(Run, _upgraded(json.loads(archive.read("run.json")), head), array)
        if stored_vectors is not None:
            source, target = (
                stored_vectors(digest).named(side.name, side.notes)
                for digest, side in zip(
                    head["vectors"], (run.task.source, run.task.target), strict=True
                )
            )
            run = replace(run, task=replace(run.task, source=source, target=target))
        check_run(run)
        return run


def read_head(path: Path) -> dict[str, Any]:
    """A run file's date, digests and summary, without its arrays."""
    with _opened(path) as (_, head):
        return head


def unpacked_bytes(path: Path) -> int:
    """About what a run file takes once it is read or saved."""
    with _opened(path) as (archive, _):
        return _unpacked_bytes(archive)


def _upgraded(run: dict[str, Any], head: dict[str, Any]) -> dict[str, Any]:
    """Format 3 renamed three fields."""
    if head["format"] < 3:
        alignment = run["result"]["alignment"]
        alignment["permutation"] = alignment.pop("partners")
        for step in alignment["trace"]["steps"] if alignment["trace"] else ():
            step["heaviest_columns"] = step.pop("partners")
            step["inverse_temperature"] = step.pop("sharpness")
    return run


def _unpacked_bytes(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    require_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            head = json.loads(archive.read(HEAD))
            require_format(head["format"], path.name, RUN_FORMAT)
            yield archive, {"imported": False} | head
    except InputError:
        raise
    except (*DAMAGE, MemoryError) as error:
        raise InputError(f"{path.name} is damaged, or is not a BLI Explorer run.") from error
