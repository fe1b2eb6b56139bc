"""Measure how alike two languages' spaces are in shape."""

import argparse
import json
import math
from dataclasses import asdict

from bli_app.commands.flags import add_languages, reading
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_core.analysis.isomorphism import MEASURES, measure_isomorphism
from bli_core.inputs.bundled import bundled_targets
from bli_core.inputs.dictionary import Dictionary
from bli_core.loading import load_dictionary, load_vectors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_languages(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    progress = stderr_progress()
    source = load_vectors(arguments.source, progress=progress)
    target = load_vectors(arguments.target, progress=progress)
    if arguments.dictionary is None and target.name not in bundled_targets(source.name):
        # Two of the three measures need no dictionary.
        dictionary = Dictionary("none", ())
    else:
        dictionary = load_dictionary(arguments.dictionary, source, target, **reading(arguments))
    measured = asdict(measure_isomorphism(source, target, dictionary, progress))
    clear_progress()
    values = {name: None if math.isnan(measured[name]) else measured[name] for name in MEASURES}
    notes = [*source.notes, *target.notes, *dictionary.notes, *measured["notes"]]
    if arguments.json:
        print(json.dumps({"source": source.name, "target": target.name, **values, "notes": notes}))
        return 0
    print(f"{source.name} and {target.name}")
    for name, (label, alike) in MEASURES.items():
        shown = "not measured" if values[name] is None else f"{values[name]:.3f}"
        print(f"{label:<26}{shown:>12}  ({alike} is more alike)")
    for note in notes:
        print(f"Note: {note}")
    return 0
