"""Run a grid of experiments, or rebuild one of the papers' tables."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bli_app.commands.flags import add_reading, reading, seed_count
from bli_app.commands.outputs import reserved
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_core.errors import InputError
from bli_core.retrieval.settings import RULES
from bli_core.sweeps.choices import OWN, MethodChoice
from bli_core.sweeps.presets import PRESETS, Preset

if TYPE_CHECKING:
    import pandas as pd

    from bli_core.sweeps.grid import Grid
    from bli_core.sweeps.planning import SweepPlan
    from bli_core.sweeps.preset_grids import Supply
    from bli_core.sweeps.running import Sweep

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
        "--isomorphism", action="store_true", default=None, help="also measure each pair's likeness"
    )


def run(arguments: argparse.Namespace) -> int:
    from bli_app.server.runs import RUNS
    from bli_app.server.sweeping import in_worker
    from bli_core.inputs.file_names import expanded
    from bli_core.sweeps.planning import make_plan
    from bli_core.sweeps.results_file import ResultsFile
    from bli_core.sweeps.rows import FAILED
    from bli_core.sweeps.running import run_sweep

    out = expanded(arguments.out or f"{arguments.preset or 'sweep'}.csv")
    if out.suffix.lower() in (".tsv", ".xlsx"):
        raise InputError(f"--out is always a CSV. Use --table for a summary as {out.suffix}.")
    table_file = arguments.table and _checked_table_file(expanded(arguments.table), out)
    grids, supply = _grids(arguments)
    progress = stderr_progress()

    if arguments.dry_run:
        finished = ResultsFile(out).finished()
        here = arguments.scheduler is None
        _announce(supply, make_plan(grids, {} if arguments.fresh else finished, here, progress))
        return 0
    # Dask logs a traceback when it loses its scheduler, which has a message of our own.
    logging.getLogger("distributed.client").disabled = True
    if arguments.scheduler is None:
        RUNS.start()  # The worker warms up while the grid is checked.
    with _held(table_file, out):
        try:
            sweep = run_sweep(
                grids,
                out,
                scheduler=arguments.scheduler,
                fresh=arguments.fresh,
                runner=in_worker,
                approve=partial(_announce, supply),
                progress=progress,
            )
        finally:
            clear_progress()
        _print_tables(sweep, supply.preset if supply else None, table_file)
    _conclude(sweep, out)
    return SOME_FAILED if sweep.statuses[FAILED] else 0


def _grids(arguments: argparse.Namespace) -> tuple[list["Grid"], "Supply | None"]:
    from bli_core.inputs.file_names import expanded
    from bli_core.sweeps.papers import Holdings
    from bli_core.sweeps.preset_grids import Supply
    from bli_core.sweeps.shipped import shipped_grids

    folder = arguments.data and expanded(arguments.data)
    if folder and not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if (given := reading(arguments)) and not arguments.pair:
        raise InputError(f"--{next(iter(given)).replace('_', '-')} needs the files of a --pair.")
    seeds = [None if count == "all" else count for count in arguments.seeds or ()]
    if arguments.preset is None:
        if arguments.published:
            raise InputError("--published needs a --preset. In a grid, write vecmap:preset=paper.")
        return [_own_grid(arguments, seeds, folder)], None
    for name in _GRID_ONLY + _NARROWING * (arguments.preset == SHIPPED):
        if getattr(arguments, name) is not None:
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} does not go with --preset {arguments.preset}.")
    if arguments.preset == SHIPPED:
        return shipped_grids(), None
    methods = arguments.methods or []
    names = [MethodChoice.parse(text).name for text in methods]
    preset = PRESETS[arguments.preset].narrowed(arguments.pairs or (), seeds, names)
    supply = Supply.of(preset, Holdings(folder=folder or Path()))
    return supply.grids(methods, arguments.vocabulary, bool(arguments.published)), supply


def _own_grid(
    arguments: argparse.Namespace, seeds: list[int | None], folder: Path | None
) -> "Grid":
    from bli_core.sweeps.grid import Grid, Pair, split_codes
    from bli_core.sweeps.papers import Holdings

    def downloaded(codes: str) -> Pair:
        found = Holdings(folder=folder).find(split_codes(codes), arguments.protocol == "open")
        if found.pair is None:
            raise InputError(f"There is no data for {codes}. Fetch it: {'; '.join(found.commands)}")
        return found.pair

    pairs = [downloaded(codes) if folder else codes for codes in arguments.pairs or ()]
    for parts in arguments.pair or ():
        if not 2 <= len(parts) <= 4:
            raise InputError("--pair takes SOURCE TARGET [DICTIONARY [TEST]].")
        pairs.append(Pair(*parts, **reading(arguments)))
    if not pairs:
        raise InputError("Give a --preset, or a grid: --pairs en-de --seeds 25 100 --methods goat.")
    return Grid(
        pairs,
        seeds,
        arguments.methods or (),
        arguments.retrievals or (OWN,),
        1 if arguments.repeats is None else arguments.repeats,
        arguments.protocol,
        arguments.vocabulary,
        arguments.random_seed or 0,
        bool(arguments.isomorphism),
    )


def _checked_table_file(path: Path, out: Path) -> Path:
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"Give --table a name that ends in .csv, .tsv or .xlsx, not {path.name}.")
    if path.exists() or path.resolve() == out.resolve():
        raise InputError(f"{path.name} is taken. Choose another name for --table.")
    return path


@contextmanager
def _held(table_file: Path | None, out: Path) -> Iterator[None]:
    """Keeps a second command from writing the same table while this one works."""
    if table_file is None:
        yield
        return
    table_file.parent.mkdir(parents=True, exist_ok=True)
    with reserved(table_file, force=True):
        _checked_table_file(table_file, out)
        yield


def _announce(supply: "Supply | None", plan: "SweepPlan") -> None:
    clear_progress()
    if supply and supply.commands:
        if supply.substituted:
            _say(f"Not on the paper's own data: {' '.join(supply.substituted)}")
        if supply.absent:
            _say(f"Left out for want of data: {' '.join(supply.absent)}")
        _say("These commands fetch what is missing:", *(f"  {line}" for line in supply.commands))
    estimate = f", about {max(plan.seconds, 1):,.0f} s on two cores" if plan.work else ""
    _say(f"Rows: {len(plan.rows):,}. Cells to run: {len(plan.work):,}{estimate}.")


def _print_tables(sweep: "Sweep", preset: Preset | None, file: Path | None) -> None:
    from bli_core.sweeps.comparison import compare, correlations, doubts_in, side_by_side
    from bli_core.sweeps.summaries import averages, isomorphism_table
    from bli_core.sweeps.verdicts import ALIGNMENT, meanings

    if preset is None:
        tables = [averages(sweep.rows), isomorphism_table(sweep.rows)]
    else:
        tables = [side_by_side(compare(preset, sweep.rows))]
        if preset.figure == "isomorphism":
            # The whole preset, since the paper's r is over all its pairs.
            tables.append(correlations(compare(PRESETS[preset.name], sweep.rows)))
        print(f"{preset.label}: {preset.title}\n{preset.guide}\n")
    tables = [table for table in tables if len(table)]
    print("\n\n".join(map(_as_text, tables)))
    for table in tables[:1]:
        if remarks := [*meanings(table.get(ALIGNMENT, ())), *doubts_in(table)]:
            print("", *remarks, sep="\n")
    if file and tables:
        _write(tables[0], file)


def _as_text(table: "pd.DataFrame") -> str:
    cells = table.astype(object).where(table.notna(), "")
    shown = cells.map(lambda value: f"{value:.2f}" if isinstance(value, float) else value)
    return str(shown.to_string(index=False))


def _write(table: "pd.DataFrame", path: Path) -> None:
    from bli_core.atomic import atomic_write
    from bli_core.inputs.exports import table_bytes

    cells = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    with atomic_write(path) as file:
        file.write(table_bytes(list(table.columns), cells, path.suffix[1:].lower()))  # type: ignore[arg-type]


def _conclude(sweep: "Sweep", out: Path) -> None:
    from bli_core.sweeps.results_file import ResultsFile
    from bli_core.sweeps.rows import FAILED, OK, SKIPPED
    from bli_core.sweeps.summaries import problems

    troubles = list(problems(sweep.rows).itertuples(index=False, name=None))
    for status, cell, reason in troubles[:LISTED_PROBLEMS]:
        _say(f"{status.capitalize()}: {cell}: {reason}")
    if len(troubles) > LISTED_PROBLEMS:
        _say(f"The error column has {len(troubles) - LISTED_PROBLEMS:,} more.")
    counts = sweep.statuses
    _say(
        f"Wrote {out}: {counts[OK] - sweep.reused:,} computed, {sweep.reused:,} reused, "
        f"{counts[SKIPPED]:,} skipped, {counts[FAILED]:,} failed."
    )
    if (earlier := ResultsFile(out).earlier).exists():
        _say(f"Finished rows that this grid lacks are kept in {earlier}.")


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
