"""The largest inputs that are accepted, each well above real use."""

from contextlib import suppress
from pathlib import Path

import psutil

from bli_core.errors import InputError

DEFAULT_WORDS = 200_000
MAX_WORDS = 2_000_000
MAX_DIMENSION = 4_096
MAX_LINE_BYTES = 1_000_000
# Without this, a small archive of repeated or blank lines would keep a reader busy for hours.
MAX_SKIPPED_LINES = 1_000_000
MAX_VECTOR_BYTES = 32_000_000_000  # Unpacked. Two million 300-dimensional words take 5 GB.
MAX_DICTIONARY_BYTES = 200_000_000  # Unpacked. A MUSE dictionary takes a few MB.
MAX_DICTIONARY_ROWS = 2_000_000
_CGROUP = Path("/sys/fs/cgroup")


def format_size(size: float) -> str:
    """A number of bytes as people write it, such as `4.5 GB`."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:.0f} bytes"


def free_memory() -> int:
    """The bytes that can be allocated without swapping, or passing a container's limit."""
    free = int(psutil.virtual_memory().available)
    # Outside a container the files are missing, and without a limit the first says "max".
    with suppress(OSError, ValueError, KeyError):
        limit = int((_CGROUP / "memory.max").read_text())
        uses = dict(map(str.split, (_CGROUP / "memory.stat").read_text().splitlines()))
        # Cached files count towards the limit too, but give way.
        free = min(free, max(limit - int(uses["anon"]), 0))
    return free


def require_memory(needed_bytes: int, what: str, advice: str) -> None:
    """Refuse work that needs more memory than is free.

    `what` is the subject of the message, such as "This run"; `advice` is a whole sentence.
    """
    free = free_memory()
    if needed_bytes > free:
        raise InputError(
            f"{what} needs about {format_size(needed_bytes)} of memory, "
            f"but only {format_size(free)} is free. {advice}"
        )


def require_word_count(max_words: int) -> None:
    """Refuse a number of words to read that is out of range."""
    if not 1 <= max_words <= MAX_WORDS:
        raise InputError(
            f"Cannot read {max_words:,} words. Choose a number from 1 to {MAX_WORDS:,}."
        )


def line_too_long(name: str, line: int) -> InputError:
    """The error for a line past `MAX_LINE_BYTES`."""
    return InputError(
        f"{name}, line {line:,}: longer than the limit of {format_size(MAX_LINE_BYTES)}. "
        "Give a file with one entry a line."
    )
