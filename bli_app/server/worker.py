"""The process that does heavy work, so that pages stay live and a crash takes nothing else down.

It reads pickled calls from the server on standard input, and answers on standard output.
"""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from typing import Any

from bli_core.errors import InputError


def main() -> None:
    # The server gets Ctrl-C too, and its exit closes the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(*message: Any) -> None:
        answers.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        answers.flush()

    def serve_one() -> None:
        work = pickle.load(sys.stdin.buffer)
        try:
            send("done", work(progress=lambda share, message: send("progress", share, message)))
        except InputError as error:
            send("failed", str(error))
        except MemoryError:
            send("failed", "It ran out of memory. Try a smaller vocabulary.")
        except BrokenPipeError:
            raise
        except Exception:
            traceback.print_exc()
            send("failed", "It stopped on an internal error, which the server's log describes.")

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            serve_one()
    os._exit(0)


if __name__ == "__main__":
    main()
