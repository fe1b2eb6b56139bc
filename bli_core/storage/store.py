"""A home's saved work: one SQLite index, and array files that last while a row refers to them."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from bli_core.atomic import PARTIAL_SUFFIX, atomic_write
from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.storage import database
from bli_core.storage.home import home
from bli_core.storage.vector_cache import read_vector_file, write_vector_file

# A small index is checked and backed up at every change, and a larger one once a minute.
SMALL_INDEX_BYTES = 1_000_000
BACKUP_SECONDS = 60
_TRANSACTION: ContextVar[tuple[Path, sqlite3.Connection] | None] = ContextVar("open", default=None)
_IN_MEMORY_LOCK = threading.Lock()


def files_in(folder: Path, pattern: str) -> list[Path]:
    """Nothing, if the folder is missing or cannot be entered."""
    with suppress(OSError):
        return sorted(folder.glob(pattern))
    return []


def stored_name(folder: str, digest: str, suffix: str) -> str:
    """The path in a home of the file with this digest."""
    if not (digest.isascii() and digest.isalnum() and len(digest) <= 64):
        raise InputError("That is not the identifier of saved work.")
    return f"store/{folder}/{digest}{suffix}"


def vectors_file(digest: str) -> str:
    return stored_name("vectors", digest, ".vectors")


@dataclass(frozen=True)
class Store:
    """Each query and transaction opens its own connection, so any thread or process may use it."""

    root: Path = field(default_factory=home)

    @property
    def index(self) -> Path:
        return self.root / "index.sqlite"

    @property
    def backup(self) -> Path:
        return self.root / "index.backup.sqlite"

    def query(self, sql: str, *values: object) -> list[Any]:
        """The rows of a SELECT. Reading creates no home, and needs none that can be written."""
        from bli_core.storage.rebuilding import mend_for_reading  # It imports this module.

        if db := self._open_transaction():
            return db.execute(sql, values).fetchall()
        with suppress(OSError, InputError, *database.CORRUPTION), database.opened(self.index) as db:
            return db.execute(sql, values).fetchall()
        if in_memory := mend_for_reading(self):
            with _IN_MEMORY_LOCK:
                return in_memory.execute(sql, values).fetchall()
        with database.opened(self.index) as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Change all or nothing, one writer at a time. Queries and transactions inside it join it.

        A home that is full or cannot be written raises `OSError`.
        """
        from bli_core.storage.rebuilding import mend

        if db := self._open_transaction():
            yield db
            return
        with self.lock():
            if backing_up := self._backup_is_due():
                mend(self)
            try:
                with database.opened(self.index) as db, self.using(db):
                    with self._committed(db):
                        yield db
                    if backing_up:
                        with suppress(OSError):
                            database.save_as(db, self.backup)
            except database.CORRUPTION as error:
                if not mend(self):
                    raise
                raise InputError(
                    "The index of saved work was damaged, and has been restored. Try again."
                ) from error

    def execute(self, sql: str, *values: object) -> None:
        """One change, as a transaction or as part of the open one."""
        with self.transaction() as db:
            db.execute(sql, values)

    def lock(self) -> FileLock:
        """SQLite's own lock would cover neither the array files nor replacing the index."""
        self.root.mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "lock")

    @contextmanager
    def using(self, db: sqlite3.Connection) -> Iterator[None]:
        """Send this thread's queries and transactions to `db`."""
        token = _TRANSACTION.set((self.root, db))
        try:
            yield
        finally:
            _TRANSACTION.reset(token)

    def vectors(self, digest: str) -> Vectors:
        return read_vector_file(self.root / vectors_file(digest))

    def keep_vectors(self, vectors: Vectors) -> None:
        """Write them unless a sound copy is there. Their name stays with whoever refers to them."""
        try:
            self.vectors(vectors.digest)
        except InputError:
            write_vector_file(vectors.named("", ()), self.root / vectors_file(vectors.digest))

    def keep_file(self, file: str, content: bytes | memoryview) -> None:
        """Write a file. It is deleted again unless the same transaction gives it a row."""
        with atomic_write(self.root / file) as opened:
            opened.write(content)

    def index_file(self, file: str) -> str:
        """Let rows refer to a file, which may have gone missing. Returns its name."""
        size = 0
        with suppress(OSError):
            size = (self.root / file).stat().st_size
        self.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", file, size)
        return file

    def unindexed_files(self) -> list[Path]:
        indexed = {file for (file,) in self.query("SELECT path FROM files")}
        stored = files_in(self.root, "store/*/*")
        return [path for path in stored if "/".join(path.parts[-3:]) not in indexed]

    def _open_transaction(self) -> sqlite3.Connection | None:
        root, db = _TRANSACTION.get() or (None, None)
        return db if root == self.root else None

    def _backup_is_due(self) -> bool:
        with suppress(FileNotFoundError):
            small = self.index.stat().st_size < SMALL_INDEX_BYTES
            return small or abs(time.time() - self.backup.stat().st_mtime) > BACKUP_SECONDS
        return True

    @contextmanager
    def _committed(self, db: sqlite3.Connection) -> Iterator[None]:
        """Afterwards, delete the files that it left without a use, and any half-written ones."""
        db.execute("PRAGMA journal_mode = PERSIST")  # The journal keeps its room on disk.
        # An index that was put back from an older copy does not know the newer work.
        strangers = {path for path in self.unindexed_files() if path.suffix != PARTIAL_SUFFIX}
        try:
            with db:
                db.execute("BEGIN IMMEDIATE")
                yield
        finally:
            for path in set(self.unindexed_files()) - strangers:
                with suppress(OSError):
                    path.unlink()
        # A file's row goes last, so the next writer tries again after a kill, or after Windows
        # has kept a file that is mapped into memory.
        unused = " EXCEPT ".join(["SELECT path FROM files", *database.file_queries()])
        for (file,) in db.execute(unused).fetchall():
            with suppress(OSError, sqlite3.OperationalError):
                if file.startswith("store/"):
                    (self.root / file).unlink(missing_ok=True)
                db.execute("DELETE FROM files WHERE path = ?", (file,))
