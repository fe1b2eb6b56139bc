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
from bli_core.inputs.exports import frame_bytes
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
from bli_core.sweeps.rows import ALL_SEEDS, FAILED, OK, SKIPPED, Row
from bli_core.sweeps.running import Sweep
from bli_core.sweeps.shipped import shipped_grids
from bli_core.sweeps.summaries import ALIGNMENT, averages, isomorphism_table, meanings, problems

SHIPPED = "bundled"
SOME_FAILED = 1
LISTED_PROBLEMS = 10
_GRID_ONLY = ("pair", "retrievals", "repeats", "protocol", "random_seed", "isomorphism")
_NARROWING = ("pairs", "seeds", "methods", "vocabulary", "data", "published")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    switch = partial(add, action="store_true", default=None)
    file = partial(add, type=expanded, metavar="FILE")
    add(
        "--preset",
        choices=[*PRESETS, SHIPPED],
        metavar="NAME",
        help=f"{', '.join(PRESETS)}, or {SHIPPED} for the app's precomputed sweep. "
        "--pairs, --seeds and --methods keep a part of it",
    )
    switch("--published", help="give a preset's methods their papers' much slower settings")
    file("--out", help="the CSV, which a second run resumes (default: sweep.csv or PRESET.csv)")
    file("--table", help="also write the printed table: .csv, .tsv, .xlsx")
    file(
        "--data",
        metavar="FOLDER",
        help="where bli download saved the papers' data (default for a preset: this folder)",
    )
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    switch("--fresh", help="compute finished cells again")
    switch("--dry-run", help="only say what would be run, and what is missing")

    add = parser.add_argument_group("the grid").add_argument
    several = partial(add, nargs="+", action="extend")
    count = partial(add, type=int, metavar="N")
    several("--pairs", metavar="S-T", help="codes such as en-de: bundled, or downloaded to --data")
    several(
        "--pair",
        action="append",
        metavar="FILE",
        help="SOURCE TARGET [DICTIONARY [TEST]], as bli evaluate takes them. It can be repeated",
    )
    add_reading(parser)
    add_reading(parser, test=True)
    several("--seeds", metavar="N", type=seed_count, help="seed counts, or all")
    several("--methods", metavar="M", help="names, with any options: goat goat:regularisation=300")
    several(
        "--retrievals",
        metavar="R",
        help=f"{OWN} (default: as in the method's paper), {', '.join(RULES)}, with any settings: "
        "csls:k=15 brtr:lambda=0.4,n=5,m=5 brsr:tuned,similarity=cosine",
    )
    count("--repeats", help="those after the first draw their seeds at random")
    add("--protocol", choices=("closed", "open"), help="default: open with a TEST, else closed")
    count("--vocabulary", help="as in bli evaluate")
    count("--random-seed", help="of the first repeat (0)")
    switch = partial(add, action="store_true", default=None)
    switch("--isomorphism", help="also measure how alike each pair's spaces are")


def run(arguments: argparse.Namespace) -> int:
    out = SweepCsv(arguments.out or Path(f"{arguments.preset or 'sweep'}.csv"), arguments.fresh)
    _check_outputs(out.path, arguments.table)
    _check_flags(arguments)
    preset, found, workspace = None, FoundPairs(), None
    if arguments.preset in PRESETS:
        request, workspace = _preset_request(arguments), Workspace()
        preset = request.preset
        found = PaperFiles(workspace, arguments.data or Path()).for_preset(preset)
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
        if arguments.table:
            arguments.table.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(reserved(arguments.table, force=True))
            _check_outputs(out.path, arguments.table)  # Another command may have written it since.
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
        _print_tables(sweep.rows, preset, arguments.table)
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
    if arguments.data and not arguments.data.is_dir():
        raise InputError(f"{arguments.data} is not a folder.")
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
        files, with_test = PaperFiles(Workspace(), arguments.data), arguments.protocol == "open"
        pairs = [files.find([name], with_test).required()[name] for name in pairs]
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
            with atomic_write(file) as opened:
                opened.write(frame_bytes(table, file.suffix[1:].lower()))  # type: ignore[arg-type]


def _as_text(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), "")
    shown = cells.map(lambda value: f"{value:.2f}" if isinstance(value, float) else value)
    return str(shown.to_string(index=False))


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
