"""Vectors in a file that opens at once, and a cache of them. docs/files.md gives the format."""

import hashlib
import json
import os
import struct
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from bli_core.arrays import Floats
from bli_core.atomic import PARTIAL_SUFFIX, atomic_write
from bli_core.errors import InputError
from bli_core.inputs.limits import DEFAULT_WORDS, require_word_count
from bli_core.inputs.unpacking import reading_errors, require_file
from bli_core.inputs.vector_files import read_vectors
from bli_core.inputs.vectors import Vectors
from bli_core.progress import Progress, silent
from bli_core.storage.home import home

FORMAT_VERSION = 1
MAX_CACHE_BYTES = 4_000_000_000
# Raise this when the readers would give another result for the same file.
_READER_VERSION = 2
_SIGNATURE = b"BLIVECS\n"
_PREFIX = struct.Struct("<8sIIQ")
_ALIGNMENT = 64
_SUFFIX = ".vectors"
_SAMPLE_BYTES = 1 << 16
_ABANDONED_SECONDS = 3600


def open_vectors(
    path: Path, *, max_words: int = DEFAULT_WORDS, progress: Progress = silent
) -> Vectors:
    """`read_vectors` through the cache. Any trouble with the cache only costs a new reading."""
    require_word_count(max_words)
    entry = _entry_for(path, max_words)
    with suppress(InputError):
        vectors = read_vector_file(entry).named(path.name)
        with suppress(OSError):
            entry.touch()  # The least recently used entries are evicted first.
        return vectors
    vectors = read_vectors(path, max_words=max_words, progress=progress)
    with suppress(OSError, InputError):
        unchanged = _entry_for(path, max_words) == entry
        if unchanged and vectors.matrix.nbytes < MAX_CACHE_BYTES:
            _evict(entry, vectors.matrix.nbytes)
            write_vector_file(vectors, entry)
    return vectors


def write_vector_file(vectors: Vectors, path: Path) -> None:
    """Write vectors atomically, in the format that `read_vector_file` opens."""
    matrix = np.ascontiguousarray(vectors.matrix, dtype="<f4")
    fields = {name: getattr(vectors, name) for name in ("name", "dimension", "notes", "words")}
    description = json.dumps(fields).encode()
    description += b" " * (-(_PREFIX.size + len(description)) % _ALIGNMENT)
    checksum = _checksum(description, matrix)
    with atomic_write(path) as file:
        file.write(_PREFIX.pack(_SIGNATURE, FORMAT_VERSION, checksum, len(description)))
        file.write(description)
        file.write(matrix.data)


def read_vector_file(path: Path) -> Vectors:
    """Open a file of `write_vector_file`, with its matrix mapped into memory."""
    damaged = InputError(f"{path.name} is damaged. Add the vectors again from their own file.")
    with reading_errors(path), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size < _PREFIX.size:
            raise damaged
        signature, version, checksum, length = _PREFIX.unpack(file.read(_PREFIX.size))
        if signature != _SIGNATURE or length > size:
            raise damaged
        if version != FORMAT_VERSION:
            raise InputError(
                f"{path.name} is in format {version}, and this version of BLI Explorer reads "
                f"format {FORMAT_VERSION}. Upgrade it, or add the vectors again."
            )
        description = file.read(length)
        try:
            fields = json.loads(description)
            shape = (len(fields["words"]), fields["dimension"])
            if size != file.tell() + 4 * shape[0] * shape[1]:
                raise damaged
            # Copy-on-write, so that the matrix behaves like one that was just read.
            matrix = np.asarray(np.memmap(file, "<f4", "c", file.tell(), shape))
        except (ValueError, KeyError, TypeError) as error:
            raise damaged from error
    if _checksum(description, matrix) != checksum:
        raise damaged
    return Vectors.unchecked(fields["name"], tuple(fields["words"]), matrix, tuple(fields["notes"]))


def _checksum(description: bytes, matrix: Floats) -> int:
    # Row sums run at the speed of memory, several times faster than a CRC of every byte.
    sums = matrix.view("<u4").sum(axis=1, dtype=np.uint32)
    return zlib.crc32(sums.astype("<u4").tobytes(), zlib.crc32(description))


def _entry_for(path: Path, max_words: int) -> Path:
    """The entry for a file as it is now, named `place-state-words`."""
    require_file(path)
    with reading_errors(path), path.open("rb") as file:
        status = os.fstat(file.fileno())
        # The ends of the content tell files apart where timestamps are too coarse to.
        ends = file.read(_SAMPLE_BYTES)
        file.seek(max(0, status.st_size - _SAMPLE_BYTES))
        ends += file.read(_SAMPLE_BYTES)
    stamp = (_READER_VERSION, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    place = _digest(os.fsencode(path.resolve()))
    state = _digest(repr(stamp).encode() + ends)
    return home() / "cache" / "vectors" / f"{place}-{state}-{max_words}{_SUFFIX}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def _evict(new_entry: Path, new_bytes: int) -> None:
    """Delete what a killed process left, the file's earlier states, and what no longer fits."""
    place, state, _ = new_entry.name.split("-")
    statuses = {}
    for entry in new_entry.parent.glob("*"):
        with suppress(OSError):  # Another process may be evicting too.
            statuses[entry] = entry.stat()
    room = MAX_CACHE_BYTES - new_bytes
    for entry, status in sorted(statuses.items(), key=lambda item: -item[1].st_mtime_ns):
        if entry.suffix == PARTIAL_SUFFIX:
            keep = time.time() - status.st_mtime < _ABANDONED_SECONDS
        else:
            outdated = entry.name.startswith(place) and state not in entry.name
            keep = not outdated and status.st_size <= room
        if keep:
            room -= status.st_size
        else:
            with suppress(OSError):
                entry.unlink()
