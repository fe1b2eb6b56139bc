"""Progress on standard error."""

import sys
import time

from bli_core.progress import Progress

_CLEAR_LINE = "\r\x1b[K"


def stderr_progress() -> Progress:
    """One line that is rewritten on a terminal; elsewhere, a new line every two seconds."""
    live = sys.stderr.isatty()
    last = time.monotonic()

    def report(share: float, message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= (0.1 if live else 2.0):
            last = time.monotonic()
            line = f"{share:4.0%} {message}"
            # The cursor returns to the start, so that whatever is printed next covers the line.
            print(f"{_CLEAR_LINE}{line}\r" if live else f"{line}\n", end="", file=sys.stderr)
            sys.stderr.flush()

    return report


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
