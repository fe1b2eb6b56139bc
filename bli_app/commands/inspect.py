"""Show what is understood of a vector file or a dictionary."""

import argparse
import json
from pathlib import Path

from bli_app.commands.flags import add_reading, reading
from bli_app.commands.terminal import stderr_progress
from bli_core.errors import InputError
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.file_names import expanded
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.summary import FileSummary, summarise_dictionary, summarise_vectors
from bli_core.inputs.vector_files import holds_vectors
from bli_core.loading import load_vectors
from bli_core.storage.vector_cache import open_vectors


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
    summary = _summary(arguments)
    if arguments.json:
        print(json.dumps(summary.as_json()))
        return 0
    print(f"{summary.name}: {summary.kind}")
    for label, value in summary.facts.items():
        print(f"{label}: {value}")
    for note in summary.notes:
        print(f"Note: {note}")
    return 0


def _summary(arguments: argparse.Namespace) -> FileSummary:
    path, sides = expanded(arguments.file), (arguments.source, arguments.target)
    options = {"max_words": arguments.max_words, "progress": stderr_progress()}
    if holds_vectors(path):
        if any(sides) or reading(arguments):
            raise InputError(
                f"{path.name} holds vectors. "
                "--source, --target, --columns and --encoding need a dictionary."
            )
        return summarise_vectors(open_vectors(path, **options))
    if any(sides) and not all(sides):
        raise InputError("Coverage needs both --source and --target.")
    source, target = (load_vectors(side, **options) if side else None for side in sides)
    pairs = read_dictionary(path, source=source, target=target, **reading(arguments))
    return summarise_dictionary(pairs, source, target)
