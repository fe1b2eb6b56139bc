"""The output CSV, which is also the record that a sweep resumes from."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.sweeps.rows import HEADER, OK, Row, from_csv, to_csv
from bli_core.sweeps.running import RowStore


def read_rows(path: Path) -> list[Row]:
    """The rows of a sweep's file, and none if it is absent or empty. Any other file raises."""
    if not path.exists():
        return []
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(2 * len(HEADER))
            if not start:
                return []
            if from_csv(start.partition(b"\n")[0]) is not None:
                try:
                    return from_csv(start + file.read()) or []
                except ValueError as error:
                    raise InputError(
                        f"In {path.name}, {error}, so the file was left alone. "
                        "Remove that line, or choose another name for the output."
                    ) from error
    raise InputError(
        f"{path.name} exists and is not a sweep's table, so it was left alone. "
        "Choose another name for the output."
    )


@contextmanager
def sole_writer(path: Path, label: str) -> Iterator[None]:
    """Held for a whole sweep, since a second one would write over the first's rows."""
    lock = FileLock(path.with_name(f".{path.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"Another sweep is writing {label}.") from error
    try:
        yield
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


class SweepCsv(RowStore):
    """One grid's rows. Finished rows that it lacks move to `earlier`, or if `fresh`, are lost."""

    def __init__(self, path: Path, fresh: bool = False) -> None:
        self.path, self._fresh = path, fresh
        self.earlier = path.parent / f"{path.stem}.earlier{path.suffix}"

    def finished(self) -> dict[str, Row]:
        # Read even if `fresh`, so that a file which is no sweep's is refused.
        rows = [*read_rows(self.earlier), *read_rows(self.path)]
        return {} if self._fresh else {row["key"]: row for row in rows if row["status"] == OK}

    def claimed(self) -> AbstractContextManager[None]:
        return sole_writer(self.path, self.path.name)

    def replace(self, rows: list[Row]) -> None:
        keys = {row["key"] for row in rows}
        others = [row for key, row in self.finished().items() if key not in keys]
        # In this order, a kill loses no row of either kind.
        if others:
            _write(self.earlier, [*others, *rows])
        _write(self.path, rows)
        if others:
            _write(self.earlier, others)
        else:
            self.earlier.unlink(missing_ok=True)

    def add(self, rows: list[Row]) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(to_csv(rows).removeprefix(HEADER))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:  # A failed write, as on a full disk, names no file.
            raise OSError(error.errno, error.strerror, str(self.path)) from error


def _write(path: Path, rows: list[Row]) -> None:
    with atomic_write(path) as file:
        file.write(to_csv(rows))
