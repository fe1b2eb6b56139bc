"""A file's content in blocks, whether it is plain, gzip or zip."""

import gzip
import io
import lzma
import stat
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import cast

from bli_core.errors import InputError
from bli_core.inputs.limits import format_size

BLOCK_BYTES = 1 << 21
_GZIP_START = b"\x1f\x8b"
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)
_COMPANIONS = (".", "readme", "license", "licence")


@dataclass(frozen=True)
class Content:
    """The first unpacked block without a UTF-8 BOM, the others, and the share read so far."""

    start: bytes
    rest: Iterator[bytes]
    share_read: Callable[[], float]


@contextmanager
def reading_errors(path: Path) -> Iterator[None]:
    """Turn a failure to read into a message that names the file but not its folder."""
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{path.name} is cut off or damaged and cannot be unpacked. Download or copy it again."
        ) from error
    except RuntimeError as error:  # What zipfile raises for the features that it lacks.
        raise InputError(
            f"{path.name} has a password or an unusual compression. "
            "Unpack it and give the file inside."
        ) from error
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise InputError(f"Cannot read {path.name}: {reason.lower()}.") from error


def require_file(path: Path) -> None:
    """Refuse a missing file, and a folder, pipe or device."""
    with reading_errors(path):
        mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or device"
        raise InputError(f"{path.name or 'The path'} is {kind}. Give the path of a file.")


def is_workbook(path: Path) -> bool:
    """Whether a file is an Excel workbook, whatever its name."""
    require_file(path)
    with reading_errors(path), path.open("rb") as file:
        if not file.read(4).startswith(_ZIP_STARTS):
            return False
        with zipfile.ZipFile(file) as archive:
            return "xl/workbook.xml" in archive.namelist()


@contextmanager
def open_content(path: Path, max_bytes: int) -> Iterator[Content]:
    """Open a file. Reading more than `max_bytes` from it is an error."""
    require_file(path)
    with ExitStack() as stack:
        with reading_errors(path):
            file = stack.enter_context(path.open("rb"))
            stream: io.BufferedIOBase = file
            position, size = file.tell, path.stat().st_size
            start = file.peek(4)
            if start.startswith(_GZIP_START):
                stream = stack.enter_context(gzip.GzipFile(fileobj=file))
            elif start.startswith(_ZIP_STARTS):
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _only_member(archive, path.name)
                stream = cast(io.BufferedIOBase, stack.enter_context(archive.open(member)))
                position, size = stream.tell, member.file_size
        blocks = _blocks(stream, path, max_bytes)
        first = next(blocks, b"").removeprefix(BOM_UTF8)
        yield Content(first, blocks, lambda: position() / max(size, 1))


def unpacks_too_large(name: str, max_bytes: int) -> InputError:
    """The error for content past its size limit."""
    return InputError(
        f"{name} holds more than the limit of {format_size(max_bytes)} once unpacked. "
        "Give a shorter file."
    )


def _blocks(stream: io.BufferedIOBase, path: Path, max_bytes: int) -> Iterator[bytes]:
    total = 0
    while True:
        block = bytearray()
        with reading_errors(path):
            try:
                while len(block) < BLOCK_BYTES and (part := stream.read1(BLOCK_BYTES)):
                    block += part
            except EOFError:
                # An archive that is cut off is still good for the words before the cut.
                if block:
                    yield bytes(block)
                raise
        if not block:
            return
        total += len(block)
        if total > max_bytes:
            raise unpacks_too_large(path.name, max_bytes)
        yield bytes(block)


def _only_member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
        raise InputError(
            f"{name} is an office document. Save a dictionary as .xlsx or CSV, and vectors as text."
        )
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not PurePosixPath(member.filename).name.lower().startswith(_COMPANIONS)
    ]
    # fastText's archives hold the model beside its vectors.
    members = [member for member in members if member.filename.endswith(".vec")] or members
    if not members:
        raise InputError(f"{name} is an archive with no vectors or dictionary in it.")
    if len(members) > 1:
        listed = ", ".join(PurePosixPath(member.filename).name for member in members[:5])
        raise InputError(
            f"{name} holds {len(members):,} files, such as {listed}. "
            "Unpack it and give the one you want."
        )
    return members[0]
