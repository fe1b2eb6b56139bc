"""A process that does heavy work, so that pages stay live and a crash takes nothing else down.

It reads pickled calls on standard input, and answers on standard output. `multiprocessing` would
not do: forking a threaded server is unsafe, and spawning runs `__main__` again, which under
Streamlit is whichever page was drawn last.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from bli_core.errors import InputError
from bli_core.kernels.threads import single_threaded_blas
from bli_core.progress import Progress

T = TypeVar("T")

CRASHED = "The worker process stopped, perhaps for lack of memory. Other work is unharmed."
_log = logging.getLogger(__name__)


class Worker:
    """The server's handle on one process. Each new process first calls `warm_up`."""

    def __init__(self, warm_up: Callable[[], object] | None = None) -> None:
        self._arguments = [f"{warm_up.__module__}:{warm_up.__name__}"] if warm_up else []
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()

    def start(self) -> None:
        """Start the process unless it is alive. This does not wait for it."""
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        with self._starting:
            if self._process is not None:
                if self._process.poll() is None:
                    return
                with suppress(OSError):
                    self._process.communicate()  # Closes its pipes.
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, *self._arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
                )
            except OSError:  # Out of memory or processes. The next call tries again.
                _log.exception("The worker could not be started.")
                self._process = None

    def kill(self) -> None:
        """End the call under way, from any thread."""
        if (process := self._process) is not None:
            process.kill()
            process.wait()

    def call(self, work: Callable[..., T], progress: Progress) -> T:
        """`work(progress=...)` in the process, one call at a time. It fails as an `InputError`."""
        self.start()
        progress(0.0, "Starting")  # It raises if the call was cancelled while there was no process.
        if (process := self._process) is None:
            raise InputError(CRASHED)
        assert process.stdin is not None and process.stdout is not None
        try:
            pickle.dump(work, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            while (answer := pickle.load(process.stdout))[0] == "progress":
                progress(*answer[1:])
        except Exception as error:  # A pipe that breaks halfway can make pickle raise anything.
            self.kill()
            self.start()
            raise InputError(CRASHED) from error
        if answer[0] == "failed":
            raise InputError(answer[1])
        return cast(T, answer[1])


def brief_call(function: Callable[..., T], *arguments: Any, progress: Progress) -> T:
    """Work that is too short to report progress, or to gain from BLAS's threads."""
    with single_threaded_blas():
        return function(*arguments)


def explain(error: Exception) -> str:
    """What a page may say of an error. One that is not the user's to mend goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Try a smaller vocabulary."
    _log.error("A job stopped.", exc_info=error)
    return "It stopped on an internal error, which the server's log describes."


def _serve() -> None:
    # The server gets Ctrl-C too, and its exit closes the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(*message: Any) -> None:
        answers.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        answers.flush()

    def answer(work: Callable[..., Any]) -> None:
        try:
            send("done", work(progress=lambda share, message: send("progress", share, message)))
        except BrokenPipeError:
            raise
        except Exception as error:
            send("failed", explain(error))

    for warm_up in sys.argv[1:]:
        resolve_name(warm_up)()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            answer(pickle.load(sys.stdin.buffer))
    os._exit(0)


if __name__ == "__main__":
    _serve()
