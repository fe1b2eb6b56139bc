"""The `bli` command."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# Each is a module in `commands/`. Only the chosen one is imported, which keeps `bli --help` quick.
COMMANDS = {
    "app": "Open the explorer in a browser.",
    "evaluate": "Run a method and score its translations.",
    "induce": "Build a dictionary from a few known pairs, or none.",
    "sweep": "Run a grid of experiments, or rebuild one of the papers' tables.",
    "inspect": "Show what is understood of a vector file or a dictionary.",
    "download": "Download fastText vectors or a MUSE dictionary.",
    "runs": "List, export, import, repeat and delete saved runs.",
    "methods": "List the methods and their options.",
    "similarity": "Measure how alike two languages' spaces are in shape.",
}
BAD_INPUT = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Spares the exit its search of numba's many objects for cycles: a quarter of the start-up.
    atexit.register(gc.freeze)
    try:
        return _run(_parse(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return INTERRUPTED


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="bli", description="Induce bilingual lexicons and explore them.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    chosen = next((word for word in argv if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"bli_app.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(handler=module.run)
    return parser.parse_args(argv)


def _run(arguments: argparse.Namespace) -> int:
    from bli_app.commands.terminal import clear_progress, readers_may_leave
    from bli_core.errors import InputError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with readers_may_leave():
        try:
            return int(arguments.handler(arguments))
        except (InputError, OSError, MemoryError) as error:
            clear_progress()
            print(f"bli: {_reason(error)}", file=sys.stderr)
            return BAD_INPUT


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error) or "Out of memory. Use a smaller vocabulary."
