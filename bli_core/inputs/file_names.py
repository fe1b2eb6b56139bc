"""File names as people type and read them."""

import os
import re
from pathlib import Path


def readable(name: str) -> str:
    r"""With bytes that are not UTF-8 spelled out, as in `caf\xe9.vec`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def expanded(path: Path | str) -> Path:
    """The path that a person means, who may write `~` or type a name in its `readable` form."""
    name = os.path.expanduser(path)  # noqa: PTH111 (Path's own raises on a name such as `~$list`)
    raw = re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), name)
    return Path(raw if os.path.lexists(raw) and not os.path.lexists(name) else name)


def with_folder(path: Path | str) -> str:
    """A name such as `de/vectors.txt`, for a file whose own name is not enough."""
    return "/".join(Path(path).parts[-2:])
