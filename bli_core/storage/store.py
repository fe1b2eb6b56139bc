"""The folders under `BLI_HOME`, and the vectors that runs, dictionaries and languages share."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from bli_core.atomic import PARTIAL_SUFFIX
from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.storage.home import home
from bli_core.storage.vector_cache import read_vector_file, write_vector_file

FORMAT_VERSION = 1
HEAD = "head.json"
BUILT_FILES = "built/*.npz"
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


def require_format(version: int, name: str, newest: int = FORMAT_VERSION) -> None:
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


class FileVersion(NamedTuple):
    """It differs once a file has been written again, so a reading can be kept under it."""

    inode: int
    changed: int
    size: int


def file_version(path: Path) -> FileVersion | None:
    """None, if the file is missing or its folder cannot be entered."""
    with suppress(OSError):
        status = path.stat()
        return FileVersion(status.st_ino, status.st_mtime_ns, status.st_size)
    return None


@dataclass(frozen=True)
class Store:
    """Each run and each set of vectors once, under its digest, whoever keeps it."""

    root: Path = field(default_factory=home)

    @property
    def shelves(self) -> Path:
        return self.root / "shelves"

    def run_path(self, run_id: str) -> Path:
        return self._path("runs", run_id, ".bli")

    def vectors_path(self, digest: str) -> Path:
        return self._path("vectors", digest, ".vectors")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held while writing or deleting, so that nothing is deleted as it gains a new user."""
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / "lock"):
            # Every writer holds the lock, so these are what a killed process left.
            for folders in ("store/*", "shelves/*/*"):
                for abandoned in self.root.glob(f"{folders}/.*{PARTIAL_SUFFIX}"):
                    abandoned.unlink()
            yield

    def vectors(self, digest: str) -> Vectors:
        return read_vector_file(self.vectors_path(digest))

    def keep_vectors(self, vectors: Vectors) -> None:
        """Write them unless a sound copy is there. Their name stays with whoever refers to them."""
        try:
            self.vectors(vectors.digest)
        except InputError:
            write_vector_file(vectors.named("", ()), self.vectors_path(vectors.digest))

    def vectors_of_run(self, run_id: str) -> list[str]:
        return self.vectors_named_in(self.run_path(run_id))

    def vectors_named_in(self, path: Path) -> list[str]:
        """The digests that a run or a built dictionary needs: none, if it cannot be read."""
        with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
            return list(json.loads(archive.read(HEAD))["vectors"])
        return []

    def stored_digests(self) -> list[str]:
        return [path.stem for path in self.root.glob("store/vectors/*.vectors")]

    def drop_unused_vectors(self, digests: Iterable[str]) -> None:
        unused = set(digests)
        for path in self.shelves.glob("*/languages/*.json"):
            with suppress(*DAMAGE):
                unused.discard(json.loads(path.read_bytes())["vectors"])
        for path in (*self.root.glob("store/runs/*.bli"), *self.shelves.glob(f"*/{BUILT_FILES}")):
            unused -= set(self.vectors_named_in(path))
        for digest in unused:
            # Windows keeps a file that is mapped into memory.
            with suppress(FileNotFoundError, PermissionError, InputError):
                self.vectors_path(digest).unlink()

    def _path(self, kind: str, digest: str, suffix: str) -> Path:
        if not (digest.isascii() and digest.isalnum() and len(digest) <= 64):
            raise InputError("That is not the identifier of saved work.")
        return self.root / "store" / kind / f"{digest}{suffix}"
