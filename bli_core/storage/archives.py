"""Zip files of `head.json` and NumPy arrays, which is how runs and lexicons are kept."""

import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bli_core.errors import InputError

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
    AttributeError,
    MemoryError,
)


@contextmanager
def opened_archive(
    path: Path, newest_format: int, if_damaged: str
) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The archive and its head. Damage that shows inside the block raises `InputError` too."""
    try:
        with zipfile.ZipFile(path) as archive:
            head = json.loads(archive.read(HEAD))
            if head["format"] not in range(1, newest_format + 1):
                raise InputError(
                    f"{path.name} is in format {head['format']}, and this BLI Explorer reads "
                    f"format {newest_format}. Upgrade it to open the file."
                )
            yield archive, head
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(if_damaged) from error


def read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    # Read whole, so that the checksum is tested before NumPy trusts the header.
    return np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
