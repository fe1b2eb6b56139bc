"""Run a grid of experiments, or rebuild one of the papers' tables."""

import argparse
import logging
import sys
from contextlib import ExitStack
from dataclasses import fields
from functools import partial
from pathlib import Path

import pandas as pd

from bli_app.commands.flags import add_reading, reading, seed_count
from bli_app.commands.outputs import reserved
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_app.server.runs import RUNS
from bli_app.server.sweeping import in_worker
from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs.exports import table_bytes
from bli_core.inputs.file_names import expanded
from bli_core.retrieval.settings import RULES
from bli_core.storage.paper_files import FoundPairs, PaperFiles
from bli_core.storage.sweep_csv import SweepCsv
from bli_core.storage.workspace import Workspace
from bli_core.sweeping import plan_sweep, run_sweep
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.comparison import compare, correlations, doubts_in, side_by_side
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.planning import SweepPlan
from bli_core.sweeps.presets import PRESETS, PresetRequest, SweepPreset
from bli_core.sweeps.remarks import ALIGNMENT, meanings
from bli_core.sweeps.rows import ALL_SEEDS, FAILED, OK, SKIPPED, Row
from bli_core.sweeps.running import Sweep
from bli_core.sweeps.shipped import shipped_grids
from bli_core.sweeps.summaries import averages, isomorphism_table, problems

SHIPPED = "bundled"
SOME_FAILED = 1
LISTED_PROBLEMS = 10
_GRID_ONLY = ("pair", "retrievals", "repeats", "protocol", "random_seed", "isomorphism")
_NARROWING = ("pairs", "seeds", "methods", "vocabulary", "data", "published")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def listed(flag: str, metavar: str, text: str, **more: object) -> None:
        grid.add_argument(flag, nargs="+", action="extend", metavar=metavar, help=text, **more)  # type: ignore[arg-type]

    parser.add_argument(
        "--preset",
        choices=[*PRESETS, SHIPPED],
        metavar="NAME",
        help=f"{', '.join(PRESETS)}, or {SHIPPED} for the app's precomputed sweep. "
        "--pairs, --seeds and --methods keep a part of it",
    )
    parser.add_argument(
        "--published",
        action="store_true",
        default=None,
        help="run a preset's methods with their papers' settings, which are much slower",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the CSV, which a second run resumes (default: sweep.csv, or the preset's name)",
    )
    parser.add_argument(
        "--table", type=Path, metavar="FILE", help="also write the printed table: .csv, .tsv, .xlsx"
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="FOLDER",
        help="where bli download saved the papers' data (default for a preset: this folder)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    parser.add_argument("--fresh", action="store_true", help="compute finished cells again")
    parser.add_argument(
        "--dry-run", action="store_true", help="only say what would be run, and what is missing"
    )

    grid = parser.add_argument_group("the grid")
    listed("--pairs", "S-T", "language codes, such as en-de: bundled, or downloaded with --data")
    grid.add_argument(
        "--pair",
        nargs="+",
        action="append",
        metavar="FILE",
        help="SOURCE TARGET [DICTIONARY [TEST]], as bli evaluate takes them. It can be repeated",
    )
    add_reading(parser)
    add_reading(parser, test=True)
    listed("--seeds", "N", "seed counts, or all", type=seed_count)
    listed("--methods", "M", "names, with any options: goat goat:regularisation=300")
    listed(
        "--retrievals",
        "R",
        f"{OWN} (default: as in the method's paper), {', '.join(RULES)}, with any settings: "
        "csls:k=15 brtr:lambda=0.4,n=5,m=5 brsr:tuned,similarity=cosine",
    )
    grid.add_argument(
        "--repeats", type=int, metavar="N", help="those after the first draw their seeds at random"
    )
    grid.add_argument(
        "--protocol", choices=("closed", "open"), help="default: open with a TEST, else closed"
    )
    grid.add_argument("--vocabulary", type=int, metavar="N", help="as in bli evaluate")
    grid.add_argument("--random-seed", type=int, metavar="N", help="of the first repeat (0)")
    grid.add_argument(
        "--isomorphism",
        action="store_true",
        default=None,
        help="also measure each pair's isomorphism",
    )


def run(arguments: argparse.Namespace) -> int:
    out = SweepCsv(expanded(arguments.out or f"{arguments.preset or 'sweep'}.csv"), arguments.fresh)
    table_file = arguments.table and expanded(arguments.table)
    _check_outputs(out.path, table_file)
    _check_flags(arguments)
    preset, found, workspace = None, FoundPairs(), None
    if arguments.preset in PRESETS:
        request, workspace = _preset_request(arguments), Workspace()
        preset = request.preset
        found = PaperFiles(workspace, expanded(arguments.data or ".")).for_preset(preset)
        grids = request.grids(found.required())
    else:
        grids = shipped_grids() if arguments.preset == SHIPPED else [_own_grid(arguments)]
    here, progress = arguments.scheduler is None, stderr_progress()
    if arguments.dry_run:
        _announce(found, plan_sweep(grids, out.finished(), here, workspace, progress))
        return 0
    # Dask logs a traceback when it loses its scheduler, which has a message of our own.
    logging.getLogger("distributed.client").disabled = True
    if here:
        RUNS.start()  # The worker warms up while the grid is checked.
    with ExitStack() as stack:
        if table_file:
            table_file.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(reserved(table_file, force=True))
            _check_outputs(out.path, table_file)  # Another command may have written it since.
        try:
            sweep = run_sweep(
                grids,
                out,
                scheduler=arguments.scheduler,
                workspace=workspace,
                runner=in_worker,
                approve=partial(_announce, found),
                progress=progress,
            )
        finally:
            clear_progress()
        _print_tables(sweep.rows, preset, table_file)
    _conclude(sweep, out)
    return SOME_FAILED if sweep.statuses[FAILED] else 0


def _check_outputs(out: Path, table: Path | None) -> None:
    if out.suffix.lower() in (".tsv", ".xlsx"):
        raise InputError(f"--out is always a CSV. Use --table for a summary as {out.suffix}.")
    if table and table.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"Give --table a name that ends in .csv, .tsv or .xlsx, not {table.name}.")
    if table and (table.exists() or table.resolve() == out.resolve()):
        raise InputError(f"{table.name} is taken. Choose another name for --table.")


def _check_flags(arguments: argparse.Namespace) -> None:
    if arguments.data and not expanded(arguments.data).is_dir():
        raise InputError(f"{expanded(arguments.data)} is not a folder.")
    if (given := reading(arguments)) and not arguments.pair:
        raise InputError(f"--{next(iter(given)).replace('_', '-')} needs the files of a --pair.")
    if arguments.published and not arguments.preset:
        raise InputError("--published needs a --preset. In a grid, write vecmap:preset=paper.")
    for name in _GRID_ONLY + (_NARROWING if arguments.preset == SHIPPED else ()):
        if arguments.preset and getattr(arguments, name) is not None:
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} does not go with --preset {arguments.preset}.")


def _preset_request(arguments: argparse.Namespace) -> PresetRequest:
    return PresetRequest(
        arguments.preset,
        tuple(arguments.pairs or ()),
        tuple(None if count == ALL_SEEDS else count for count in arguments.seeds or ()),
        tuple(arguments.methods or ()),
        arguments.vocabulary,
        bool(arguments.published),
    )


def _own_grid(arguments: argparse.Namespace) -> Grid:
    pairs = arguments.pairs or []
    if arguments.data:
        files = PaperFiles(Workspace(), expanded(arguments.data))
        pairs = [
            files.find([name], arguments.protocol == "open").required()[name] for name in pairs
        ]
    for parts in arguments.pair or ():
        if not 2 <= len(parts) <= 4:
            raise InputError("--pair takes SOURCE TARGET [DICTIONARY [TEST]].")
        pairs.append(Pair(*parts, **reading(arguments)))
    if not pairs:
        raise InputError("Give a --preset, or a grid: --pairs en-de --seeds 25 100 --methods goat.")
    # The other flags are named as the grid's fields are.
    given = {each.name: getattr(arguments, each.name) for each in fields(Grid)[1:]}
    return Grid(pairs, **{name: value for name, value in given.items() if value is not None})


def _announce(found: FoundPairs, plan: SweepPlan) -> None:
    clear_progress()
    if found.substituted:
        _say(f"Not on the paper's own data: {' '.join(found.substituted)}")
    if found.absent:
        _say(f"Left out for want of data: {' '.join(found.absent)}")
    if found.commands:
        _say("These commands fetch what is missing:", *(f"  {line}" for line in found.commands))
    estimate = f", about {max(plan.seconds, 1):,.0f} s on two cores" if plan.work else ""
    _say(f"Rows: {len(plan.rows):,}. Cells to run: {len(plan.work):,}{estimate}.")


def _print_tables(rows: list[Row], preset: SweepPreset | None, file: Path | None) -> None:
    if preset is None:
        tables = [averages(rows), isomorphism_table(rows)]
    else:
        tables = [side_by_side(compare(preset, rows))]
        if preset.figure == "isomorphism":
            # The whole preset, since the paper's r is over all its pairs.
            tables.append(correlations(compare(PRESETS[preset.name], rows)))
        print(f"{preset.label}: {preset.title}\n{preset.guide}\n")
    tables = [table for table in tables if len(table)]
    print("\n\n".join(map(_as_text, tables)))
    for table in tables[:1]:
        if remarks := [*meanings(table.get(ALIGNMENT, ())), *doubts_in(table)]:
            print("", *remarks, sep="\n")
        if file:
            _write(table, file)


def _as_text(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), "")
    shown = cells.map(lambda value: f"{value:.2f}" if isinstance(value, float) else value)
    return str(shown.to_string(index=False))


def _write(table: pd.DataFrame, path: Path) -> None:
    cells = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    with atomic_write(path) as file:
        file.write(table_bytes(list(table.columns), cells, path.suffix[1:].lower()))  # type: ignore[arg-type]


def _conclude(sweep: Sweep, out: SweepCsv) -> None:
    troubles = list(problems(sweep.rows).itertuples(index=False, name=None))
    for status, cell, reason in troubles[:LISTED_PROBLEMS]:
        _say(f"{status.capitalize()}: {cell}: {reason}")
    if len(troubles) > LISTED_PROBLEMS:
        _say(f"The error column has {len(troubles) - LISTED_PROBLEMS:,} more.")
    counts = sweep.statuses
    _say(
        f"Wrote {out.path}: {counts[OK] - sweep.reused:,} computed, {sweep.reused:,} reused, "
        f"{counts[SKIPPED]:,} skipped, {counts[FAILED]:,} failed."
    )
    if out.earlier.exists():
        _say(f"Finished rows that this grid lacks are kept in {out.earlier}.")


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
