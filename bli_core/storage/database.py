"""Opening, checking and copying an SQLite file that holds the tables of `schema`.

It keeps a rollback journal, since a write-ahead log works neither in a read-only folder nor on a
network drive.
"""

import errno
import json
import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from bli_core.errors import InputError
from bli_core.storage.schema import FORMAT, SCHEMA

# What `opened` lets through means that the file could be read, and made no sense.
CORRUPTION = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError)
_PAIRS_CHECK = "json_array_length(pairs), CAST(pairs AS TEXT)"
_OS_ERRORS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_BUSY: errno.EBUSY,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_PERM: errno.EACCES,
}

sqlite3.register_converter("JSON", json.loads)
sqlite3.register_converter("BOOLEAN", lambda stored: stored == b"1")


def to_json(value: object) -> str:
    """The text to put in a JSON column."""
    return json.dumps(value, separators=(",", ":"))


def in_memory() -> sqlite3.Connection:
    """A database with every table, and no rows."""
    db = _connect(":memory:")
    db.executescript(f"PRAGMA auto_vacuum = FULL; PRAGMA user_version = {FORMAT}; {SCHEMA}")
    return db


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Trouble with the disk raises `OSError`, and a later format `InputError`."""
    path.stat()  # SQLite would create a file that is missing.
    with _os_errors(path), closing(_connect(path)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"The saved work is in format {version}, and this BLI Explorer reads format "
                f"{FORMAT}. Upgrade it to open the work, or set BLI_HOME to another folder."
            )
        yield db


def is_sound(path: Path) -> bool:
    """Whether the file is there, and every row of it can be read."""
    with suppress(FileNotFoundError, *CORRUPTION), opened(path) as db:
        for table, names in _columns().items():
            # A dictionary's pairs are many, so SQLite parses them and Python only decodes the text.
            read = (_PAIRS_CHECK if name == "pairs" else name for name in names)
            deque(db.execute(f"SELECT {', '.join(read)} FROM {table}"), maxlen=0)
        checks = [*db.execute("PRAGMA integrity_check"), *db.execute("PRAGMA foreign_key_check")]
        return checks == [("ok",)]
    return False


def save_as(db: sqlite3.Connection, path: Path) -> None:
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


def owned_tables() -> dict[str, list[str]]:
    """The columns of each table whose rows belong to an owner."""
    return {table: names for table, names in _columns().items() if "owner" in names}


@cache
def file_queries() -> list[str]:
    """A SELECT for each column that refers to `files`."""
    with closing(in_memory()) as db:
        return [
            f"SELECT {column} FROM {table}"
            for table in _columns()
            for _, _, parent, column, *_ in db.execute(f"PRAGMA foreign_key_list({table})")
            if parent == "files"
        ]


@cache
def _columns() -> dict[str, list[str]]:
    with closing(in_memory()) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            for (table,) in tables
        }


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(
        path,
        timeout=60,
        detect_types=sqlite3.PARSE_DECLTYPES,
        isolation_level=None,
        check_same_thread=False,
    )
    db.execute("PRAGMA foreign_keys = ON")
    return db


@contextmanager
def _os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if number := _OS_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise OSError(number, os.strerror(number), str(path)) from error
        raise
