"""List, export, import, repeat and delete saved runs."""

import argparse
import sys
from pathlib import Path
from typing import Any

from bli_app.commands.outputs import reserved
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_core import SavedRuns, read_run, run_method, write_run
from bli_core.atomic import atomic_write
from bli_core.evaluation.report import marked
from bli_core.storage.run_exports import write_aligned_vectors, write_mapping


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="newest first (the default)")
    export = actions.add_parser("export", help="write a run, its aligned vectors or its mapping")
    export.add_argument("id", metavar="ID")
    export.add_argument("--out", type=Path, required=True, metavar="FILE")
    export.add_argument(
        "--what", choices=("run", "vectors", "mapping"), default="run", help="default: run"
    )
    export.add_argument("--force", action="store_true", help="replace FILE if it exists")
    actions.add_parser("import", help="keep an exported run").add_argument("file", type=Path)
    repeat = actions.add_parser("repeat", help="compute an exported run again, and compare")
    repeat.add_argument("file", type=Path)
    actions.add_parser("delete", help="delete a run").add_argument("id", metavar="ID")


def run(arguments: argparse.Namespace) -> int:
    saved = SavedRuns()
    if arguments.action == "export":
        writers = {"vectors": write_aligned_vectors, "mapping": write_mapping}
        chosen = saved.open(arguments.id)
        arguments.out.parent.mkdir(parents=True, exist_ok=True)
        with reserved(arguments.out, arguments.force), atomic_write(arguments.out) as file:
            writers.get(arguments.what, write_run)(chosen, file)
    elif arguments.action == "import":
        print(f"Saved as run {saved.add_file(arguments.file).id}.")
    elif arguments.action == "repeat":
        _repeat(arguments.file)
    elif arguments.action == "delete":
        saved.delete(arguments.id)
    else:
        for problem in saved.workspace.problems():
            print(problem, file=sys.stderr)
        for each in saved.listings():
            print(each.id, each.problem or f"{each.saved}  {_described(each.summary)}", sep="  ")
    return 0


def _described(summary: dict[str, Any]) -> str:
    line = "{source} to {target}, {protocol}, {method}, {seeds} seeds, P@1 {p_at_1:.1f}"
    return marked(line.format(**summary), summary["collapsed"])


def _repeat(path: Path) -> None:
    saved = read_run(path)
    again = run_method(saved.task, saved.settings, stderr_progress())
    clear_progress()
    same = saved.result.candidates[:, 0] == again.result.candidates[:, 0]
    now, then = (marked(f"{each.accuracy.percent:.2f}%", each.collapsed) for each in (again, saved))
    print(f"P@1 {now} now, and {then} in the file.")
    print(f"{same.sum():,} of {len(same):,} test words have the same answer.")
