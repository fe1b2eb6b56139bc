"""The folders under `BLI_HOME`, and the vectors that runs and added languages share."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.storage.atomic import PARTIAL_SUFFIX
from bli_core.storage.home import home
from bli_core.storage.vector_cache import read_vector_file, write_vector_file

FORMAT_VERSION = 1


def require_format(version: int, name: str) -> None:
    if version != FORMAT_VERSION:
        raise InputError(
            f"{name} is in format {version}, and this BLI Explorer reads format {FORMAT_VERSION}. "
            "Upgrade it to open the file."
        )


@dataclass(frozen=True)
class Store:
    """Each run and each set of vectors once, under its digest, whoever has it on their shelf."""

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
            for abandoned in self.root.glob(f"store/*/.*{PARTIAL_SUFFIX}"):
                abandoned.unlink()
            yield

    def vectors(self, digest: str) -> Vectors:
        return read_vector_file(self.vectors_path(digest))

    def keep_vectors(self, vectors: Vectors) -> None:
        """Write them unless a sound copy is there. Their name stays with whoever refers to them."""
        try:
            self.vectors(vectors.digest)
        except InputError:
            write_vector_file(
                replace(vectors, name="", notes=()), self.vectors_path(vectors.digest)
            )

    def drop_unused_vectors(self, digests: Iterable[str]) -> None:
        unused = set(digests)
        # What cannot be read cannot be opened either, so it needs no vectors.
        for path in self.shelves.glob("*/languages/*.json"):
            with suppress(ValueError, LookupError):
                unused.discard(json.loads(path.read_bytes())["vectors"])
        for path in self.root.glob("store/runs/*.bli"):
            with (
                suppress(ValueError, LookupError, zipfile.BadZipFile),
                zipfile.ZipFile(path) as run,
            ):
                unused -= set(json.loads(run.read("head.json"))["vectors"])
        for digest in unused:
            # Windows keeps a file that is mapped into memory.
            with suppress(FileNotFoundError, PermissionError):
                self.vectors_path(digest).unlink()

    def _path(self, kind: str, digest: str, suffix: str) -> Path:
        if not (digest.isascii() and digest.isalnum() and len(digest) <= 64):
            raise InputError("That is not the identifier of saved work.")
        return self.root / "store" / kind / f"{digest}{suffix}"
