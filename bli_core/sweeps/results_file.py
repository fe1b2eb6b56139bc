"""The output CSV, which is also the record that a sweep resumes from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.sweeps.rows import HEADER, OK, Row, from_csv, to_csv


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


class ResultsFile:
    """It holds one grid's rows. Finished rows that the grid lacks move to `earlier`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.earlier = path.parent / f"{path.stem}.earlier{path.suffix}"

    def finished(self) -> dict[str, Row]:
        """The rows that need not be computed again, by key."""
        rows = [*read_rows(self.earlier), *read_rows(self.path)]
        return {row["key"]: row for row in rows if row["status"] == OK}

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Held for a whole sweep: a second one would write over the first's rows."""
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), blocking=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise InputError(f"Another sweep is writing {self.path.name}.") from error
        try:
            yield
        finally:
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)

    def start(self, rows: list[Row], others: list[Row]) -> None:
        """Write the grid's known `rows`, in an order in which a kill loses none of either kind."""
        if others:
            _write(self.earlier, [*others, *rows])
        _write(self.path, rows)
        if others:
            _write(self.earlier, others)
        else:
            self.earlier.unlink(missing_ok=True)

    def add(self, rows: Iterable[Row]) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(to_csv(rows).removeprefix(HEADER))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:  # A failed write, as on a full disk, names no file.
            raise OSError(error.errno, error.strerror, str(self.path)) from error

    def finish(self, rows: Iterable[Row]) -> None:
        _write(self.path, rows)


def _write(path: Path, rows: Iterable[Row]) -> None:
    with atomic_write(path) as file:
        file.write(to_csv(rows))
