"""The array files of a home, each kept once for as long as a row of the index refers to it."""

import lzma
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.storage.database import Database, file_columns
from bli_core.storage.vector_cache import read_vector_file, write_vector_file

HEAD = "head.json"
# What zipfile, json and NumPy raise on a damaged file. RuntimeError is "it is encrypted".
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def require_format(version: int, name: str, newest: int) -> None:
    if version not in range(1, newest + 1):
        raise InputError(
            f"{name} is in format {version}, and this BLI Explorer reads format {newest}. "
            "Upgrade it to open the file."
        )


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


class Store(Database):
    """A home's index and its files. Files are written inside a transaction, before their rows."""

    def locked(self) -> AbstractContextManager[sqlite3.Connection]:
        return self.transaction()

    def vectors(self, digest: str) -> Vectors:
        return read_vector_file(self.root / vectors_file(digest))

    def keep_vectors(self, vectors: Vectors) -> str:
        """Write them unless a sound copy is there. Their name stays with whoever refers to them."""
        file = vectors_file(vectors.digest)
        try:
            self.vectors(vectors.digest)
        except InputError:
            write_vector_file(vectors.named("", ()), self.root / file)
        return self.index_file(file)

    def keep_file(self, file: str, content: bytes | memoryview) -> str:
        with atomic_write(self.root / file) as opened:
            opened.write(content)
        return self.index_file(file)

    def index_file(self, file: str) -> str:
        """Let rows refer to a file, which may have gone missing. Returns its name."""
        size = 0
        with suppress(OSError):
            size = (self.root / file).stat().st_size
        with self.transaction() as db:
            db.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (file, size))
        return file

    def unindexed_files(self) -> Iterator[Path]:
        indexed = {file for (file,) in self.query("SELECT path FROM files")}
        for path in files_in(self.root, "store/*/*"):
            if f"store/{path.parent.name}/{path.name}" not in indexed:
                yield path

    def _before_commit(self, db: sqlite3.Connection) -> None:
        used = (f"SELECT {column} FROM {table}" for table, column in file_columns())
        unused = " EXCEPT ".join(["SELECT path FROM files", *used])
        db.execute(f"DELETE FROM files WHERE path IN ({unused})")

    def _after_transaction(self, db: sqlite3.Connection) -> None:
        """Delete what is no longer used, and what a failed or killed writer left."""
        with self.using(db):
            for path in self.unindexed_files():
                # Windows keeps a file that is mapped into memory. The next writer tries again.
                with suppress(OSError):
                    path.unlink()
