"""What was downloaded from the papers' publisher, so that any copy of it can be known again.

A receipt that cannot be written or read only leaves the data unverified.
"""

from contextlib import suppress
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.vector_files import read_vectors
from bli_core.inputs.vectors import Vectors
from bli_core.storage.home import home


def record_vectors(name: str, path: Path) -> None:
    """Keep the digest of the file at `path`, which the publisher calls `name`."""
    with suppress(InputError, OSError, MemoryError):
        _write(name, read_vectors(path).digest.encode())


def record_dictionary(name: str, content: bytes) -> None:
    """Keep the text itself, since the pairs that it gives can depend on the two vocabularies."""
    with suppress(OSError):
        _write(name, content)


def has_receipt(name: str) -> bool:
    with suppress(OSError):
        return _path(name).is_file()
    return False


def are_downloaded_vectors(name: str, vectors: Vectors) -> bool:
    with suppress(OSError):
        return _path(name).read_bytes() == vectors.digest.encode()
    return False


def is_downloaded_dictionary(
    name: str, dictionary: Dictionary, source: Vectors, target: Vectors
) -> bool:
    with suppress(InputError, OSError):
        return read_dictionary(_path(name), source=source, target=target).pairs == dictionary.pairs
    return False


def _path(name: str) -> Path:
    return home() / "receipts" / f"{name}.receipt"


def _write(name: str, content: bytes) -> None:
    with atomic_write(_path(name)) as file:
        file.write(content)
