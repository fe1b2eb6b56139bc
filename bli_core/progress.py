"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the share done, from 0 to 1, and what is happening. Raising in it cancels the work.
Progress: TypeAlias = Callable[[float, str], None]


def silent(share: float, message: str) -> None:
    """Report nothing."""


def part(progress: Progress, start: float, end: float, title: str = "") -> Progress:
    """Progress of a stage that takes up the shares from `start` to `end`."""
    prefix = f"{title}: " if title else ""
    return lambda share, message: progress(start + share * (end - start), prefix + message)
