"""Sweeps of format 1: a folder each, with results.csv, results.earlier.csv and request.json."""

import json
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from bli_core.errors import InputError
from bli_core.storage.archives import DAMAGE
from bli_core.storage.saved_sweeps import OWN_GRID, Request, SavedSweep, as_tuples, new_grid
from bli_core.storage.sweep_csv import read_rows
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.presets import PRESETS, PresetRequest
from bli_core.sweeps.rows import ALL_SEEDS, ISOMORPHISM, Row


def migrate_sweeps(
    workspace: Workspace, folders: list[Path], entry: Callable[[Path], AbstractContextManager[None]]
) -> None:
    """Inside an `entry`, a file that cannot be read is reported and costs no other file."""

    def rows_in(path: Path) -> list[Row]:
        with entry(path):
            return read_rows(path)
        return []

    # The unnumbered folder comes last, since its grids take the next free numbers.
    for path in sorted(folders, key=lambda each: each.name == OWN_GRID):
        saved = SavedSweep(workspace, path.name)
        if not (saved.number or path.name in (OWN_GRID, *PRESETS)):
            continue
        earlier, latest = rows_in(path / "results.earlier.csv"), rows_in(path / "results.csv")
        with entry(path):
            if path.name == OWN_GRID:
                _save_as_grids(workspace, earlier)
                saved, earlier = new_grid(workspace), []
            request, planned, tests_offered = _recorded(path / "request.json")
            if request or earlier or latest:
                saved.record(request, planned, tests_offered)
                saved.replace(earlier)
                saved.replace(latest)


def _recorded(path: Path) -> tuple[Request | None, int, bool]:
    with suppress(*DAMAGE, AttributeError):
        content = json.loads(path.read_bytes())
        fields = {name: as_tuples(value) for name, value in content["request"].items()}
        name, pairs, published = map(fields.pop, ("name", "pairs", "published"))
        planned, tests_offered = int(content["rows"]), fields.pop("tests_offered", False)
        if name == OWN_GRID:
            return Grid(tuple(Pair(*names) for names in pairs), **fields), planned, tests_offered
        part = (fields["seeds"], fields["methods"], fields["vocabulary"], published)
        return PresetRequest(name, tuple(codes for (codes,) in pairs), *part), planned, True
    return None, 0, True


def _save_as_grids(workspace: Workspace, rows: list[Row]) -> None:
    """The first release kept the rows of all grids but the last together, without settings."""
    kinds: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        kinds.setdefault((row["protocol"], row["vocabulary"], row["test"]), []).append(row)
    for alike in kinds.values():
        saved = new_grid(workspace)
        saved.record(_smallest_grid(alike), len(alike), tests_offered=False)
        saved.replace(alike)


def _smallest_grid(rows: list[Row]) -> Grid | None:
    """The grid that holds these rows, which share a protocol and a vocabulary, if one can."""
    runs = [row for row in rows if row["method"] != ISOMORPHISM]
    with suppress(InputError):
        return Grid(
            _distinct(Pair(r["source"], r["target"], r["dictionary"], r["test"]) for r in rows),
            _distinct(None if row["seeds"] == ALL_SEEDS else row["seeds"] for row in runs),
            _distinct(":".join(filter(None, (row["method"], row["options"]))) for row in runs),
            _distinct(row["retrieval"] for row in runs) or (OWN,),
            max((row["repeat"] for row in runs), default=1),
            rows[0]["protocol"] or ("open" if rows[0]["test"] else "closed"),
            rows[0]["vocabulary"],
            isomorphism=not runs,
        )
    return None


def _distinct(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))
