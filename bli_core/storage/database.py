"""The SQLite index of a home: reading it, writing it, and making it when it is absent or damaged.

It keeps a rollback journal, since a write-ahead log works neither in a read-only folder nor on a
network drive. Each query opens its own connection, so threads and processes share nothing.
"""

import errno
import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from bli_core.errors import InputError
from bli_core.storage.home import home
from bli_core.storage.schema import FORMAT, SCHEMA

INDEX, BACKUP = "index.sqlite", "index.backup.sqlite"
# A small index is checked and backed up at every change, and a larger one once a minute.
SMALL_INDEX_BYTES = 1_000_000
BACKUP_SECONDS = 60
_WAIT_SECONDS = 60
# Anything but these means that the file was read, and made no sense.
_OS_ERRORS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_BUSY: errno.EBUSY,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_PERM: errno.EACCES,
}
_DAMAGE = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError)
_TRANSACTION: ContextVar[tuple[Path, sqlite3.Connection] | None] = ContextVar("open", default=None)
_STAND_IN_LOCK = threading.Lock()

sqlite3.register_converter("JSON", json.loads)
sqlite3.register_converter("BOOLEAN", lambda stored: stored == b"1")


def to_json(value: object) -> str:
    """The text to put in a JSON column."""
    return json.dumps(value, separators=(",", ":"))


@dataclass(frozen=True)
class Database:
    """The index of the home `root`. Its tables are in `schema`."""

    root: Path = field(default_factory=home)

    def query(self, sql: str, *values: object) -> list[Any]:
        """The rows of a SELECT. Reading creates no home, and needs none that can be written."""
        if db := self._open_transaction():
            return db.execute(sql, values).fetchall()
        with suppress(OSError, InputError, *_DAMAGE), _opened(self.root / INDEX) as db:
            return db.execute(sql, values).fetchall()
        if earlier := self._earlier_work():
            with suppress(OSError, InputError), self._locked():
                self._mend()
                with _opened(self.root / INDEX) as db:
                    return db.execute(sql, values).fetchall()
        with _STAND_IN_LOCK:
            return _stand_in(self, earlier).execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Change all or nothing, one writer at a time. Queries and transactions inside it join it.

        A home that is full or cannot be written raises `OSError`.
        """
        if db := self._open_transaction():
            yield db
            return
        with self._locked():
            if backing_up := self._backup_is_due():
                self._mend()
            try:
                with _opened(self.root / INDEX) as db:
                    # The journal keeps its room on disk, so that a full disk still allows deleting.
                    db.execute("PRAGMA journal_mode = PERSIST")
                    try:
                        with self.using(db), db:
                            db.execute("BEGIN IMMEDIATE")
                            yield db
                            self._before_commit(db)
                    finally:
                        self._after_transaction(db)
                    if backing_up:
                        with suppress(OSError):
                            _save_as(db, self.root / BACKUP)
            except _DAMAGE as error:
                if not self._mend():
                    raise
                raise InputError(
                    "The index of saved work was damaged, and has been restored. Try again."
                ) from error

    @contextmanager
    def using(self, db: sqlite3.Connection) -> Iterator[None]:
        """Send this thread's queries and transactions to `db`."""
        token = _TRANSACTION.set((self.root, db))
        try:
            yield
        finally:
            _TRANSACTION.reset(token)

    def _before_commit(self, db: sqlite3.Connection) -> None:
        """For a subclass."""

    def _after_transaction(self, db: sqlite3.Connection) -> None:
        """For a subclass."""

    def _open_transaction(self) -> sqlite3.Connection | None:
        root, db = _TRANSACTION.get() or (None, None)
        return db if root == self.root else None

    def _locked(self) -> FileLock:
        """SQLite's own lock would not cover the array files, or replacing the index."""
        self.root.mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "lock")

    def _earlier_work(self) -> tuple[tuple[str, int], ...]:
        """What an index could be made from, and when each part of that changed."""
        found = []
        for name in (INDEX, BACKUP, "store", "shelves", "format-1"):
            with suppress(OSError):
                found.append((name, (self.root / name).stat().st_mtime_ns))
        return tuple(found)

    def _backup_is_due(self) -> bool:
        with suppress(FileNotFoundError):
            small = (self.root / INDEX).stat().st_size < SMALL_INDEX_BYTES
            return small or abs(time.time() - (self.root / BACKUP).stat().st_mtime) > BACKUP_SECONDS
        return True

    def _mend(self) -> bool:
        """Make the index, unless a sound one is there. Returns whether it had to."""
        from bli_core.storage import migration

        index = self.root / INDEX
        if _is_sound(index):
            return False
        if (self.root / "shelves").exists() and not (self.root / "format-1").exists():
            # Out of an older version's sight, which would delete vectors that it thinks unused.
            (self.root / "shelves").rename(self.root / "format-1")
        with closing(self._rebuilt()) as db:
            migration.set_aside(self.root, db)
            (self.root / f"{INDEX}-journal").unlink(missing_ok=True)
            _save_as(db, index)
            with suppress(OSError):
                _save_as(db, self.root / BACKUP)
        return True

    def _rebuilt(self) -> sqlite3.Connection:
        """An index in memory, from the backup or else from whatever files the home has."""
        from bli_core.storage import migration

        db, backed_up = _empty(), None
        with suppress(OSError, InputError):
            if _is_sound(backup := self.root / BACKUP):
                with _opened(backup) as source:
                    source.backup(db)
                backed_up = backup.stat().st_mtime
        with self.using(db), db:
            db.execute("BEGIN")
            migration.fill(self.root, backed_up)
        return db


@lru_cache(maxsize=4)
def _stand_in(database: Database, earlier: object) -> sqlite3.Connection:
    """What is read where no index can be written. `earlier` tells the cache of any change."""
    try:
        with suppress(OSError):
            _is_sound(database.root / INDEX)
    except InputError as later_format:
        db = _empty()
        db.execute("INSERT INTO problems VALUES ('local', ?)", (str(later_format),))
        return db
    return database._rebuilt() if earlier else _empty()


@cache
def columns() -> dict[str, list[str]]:
    """The names of each table's columns."""
    with closing(_empty()) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            for (table,) in tables
        }


@cache
def file_columns() -> list[tuple[str, str]]:
    """The table and the name of every column that refers to `files`."""
    with closing(_empty()) as db:
        return [
            (table, column)
            for table in columns()
            for _, _, parent, column, *_ in db.execute(f"PRAGMA foreign_key_list({table})")
            if parent == "files"
        ]


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(
        path, _WAIT_SECONDS, sqlite3.PARSE_DECLTYPES, isolation_level=None, check_same_thread=False
    )
    db.execute("PRAGMA foreign_keys = ON")
    return db


def _empty() -> sqlite3.Connection:
    db = _connect(":memory:")
    db.executescript(f"PRAGMA auto_vacuum = FULL; PRAGMA user_version = {FORMAT}; {SCHEMA}")
    return db


@contextmanager
def _os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if number := _OS_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise OSError(number, os.strerror(number), str(path)) from error
        raise


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    path.stat()  # SQLite would create a file that is missing.
    with _os_errors(path), closing(_connect(path)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"The saved work is in format {version}, and this BLI Explorer reads format "
                f"{FORMAT}. Upgrade it to open the work, or set BLI_HOME to another folder."
            )
        yield db


def _is_sound(path: Path) -> bool:
    """Whether the file is there, and every row of it can be read."""
    with suppress(FileNotFoundError, *_DAMAGE), _opened(path) as db:
        for table, names in columns().items():
            db.execute(f"SELECT {', '.join(names)} FROM {table}").fetchall()
        checks = [*db.execute("PRAGMA integrity_check"), *db.execute("PRAGMA foreign_key_check")]
        return checks == [("ok",)]
    return False


def _save_as(db: sqlite3.Connection, path: Path) -> None:
    """Replace `path` by a copy of the database, whole or not at all."""
    partial = path.with_name(".index.partial")
    partial.unlink(missing_ok=True)
    try:
        with _os_errors(path), closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            db.backup(copy)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
