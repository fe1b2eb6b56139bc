"""Show what is understood of a vector file or a dictionary."""

import argparse
import json
from pathlib import Path

from bli_app.commands.flags import add_reading, reading
from bli_app.commands.terminal import stderr_progress
from bli_core.errors import InputError
from bli_core.inputs.file_names import expanded
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.summary import summarise_file
from bli_core.inputs.vector_files import holds_vectors
from bli_core.loading import load_vectors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="vectors or a dictionary")
    parser.add_argument(
        "--source", metavar="S", help="a bundled code or a vector file, for a dictionary's coverage"
    )
    parser.add_argument("--target", metavar="T", help="the same, for the second column")
    add_reading(parser)
    parser.add_argument(
        "--max-words",
        "--words",
        type=int,
        default=DEFAULT_WORDS,
        metavar="N",
        help="read the first N words of a vector file (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:

    path, max_words, progress = expanded(arguments.file), arguments.max_words, stderr_progress()
    source = target = None
    if (arguments.source or arguments.target or reading(arguments)) and holds_vectors(path):
        raise InputError(
            f"{path.name} holds vectors. "
            "--source, --target, --columns and --encoding need a dictionary."
        )
    if arguments.source or arguments.target:
        if not (arguments.source and arguments.target):
            raise InputError("Coverage needs both --source and --target.")
        source = load_vectors(arguments.source, max_words=max_words, progress=progress)
        target = load_vectors(arguments.target, max_words=max_words, progress=progress)
    summary = summarise_file(
        path,
        source=source,
        target=target,
        max_words=max_words,
        progress=progress,
        **reading(arguments),
    )
    if arguments.json:
        print(json.dumps(summary.as_json()))
        return 0
    print(f"{summary.name}: {summary.kind}")
    for label, value in summary.facts().items():
        print(f"{label}: {value}")
    for note in summary.notes:
        print(f"Note: {note}")
    return 0
