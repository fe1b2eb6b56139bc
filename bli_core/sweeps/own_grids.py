"""A person's own grids, each kept with its settings, and the words that they test on."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bli_core.errors import InputError
from bli_core.storage.store import files_in
from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.choices import ISOMORPHISM, OWN
from bli_core.sweeps.results_file import ResultsFile, read_rows
from bli_core.sweeps.rows import ALL_SEEDS, Row
from bli_core.sweeps.saved import OWN_GRID, Request, SavedSweep


def own_grids(workspace: Workspace) -> list[SavedSweep]:
    """The newest first."""
    if (shared := workspace.folder / "sweeps" / OWN_GRID).is_dir():
        with workspace.store.locked():
            if shared.is_dir():
                _split(workspace, shared)
    return _numbered(workspace)


def place_for(workspace: Workspace, request: Request) -> SavedSweep:
    """Where a request's rows are kept: with its preset, with the same grid, or in a new one."""
    if request.name != OWN_GRID:
        return SavedSweep(workspace, request.name)
    same = (grid for grid in own_grids(workspace) if grid.request() == request)
    return next(same, None) or _next_free(workspace)


def usual_test(workspace: Workspace, source: str, target: str, training: str) -> str | None:
    """The dictionary that was added as these languages' test words, if one was.

    Where the workspace did not record what an added dictionary is for, it counts as the test of
    another added one. Of several, it is the one that has least in common with `training`.
    """
    added = workspace.added_dictionaries()
    names = workspace.dictionaries(source, target)
    if training not in names:
        return None
    others = [added[name] for name in names if name not in (training, BUNDLED)]
    tests = [each.name for each in others if each.for_testing] or [
        each.name for each in others if each.for_testing is None and training != BUNDLED
    ]

    def words(name: str) -> set[str]:
        return {word for word, _ in workspace.dictionary(name, source, target).pairs}

    def overlap(name: str) -> float:
        return len(words(name) & words(training)) / len(words(name))

    return min(tests, key=overlap, default=None)


def with_ignored_tests(workspace: Workspace, request: Request) -> Request:
    """The request as it would have been, had the page offered it the test dictionaries."""
    if request.tests_offered or request.protocol != "open":
        return request
    pairs = (
        (*pair, test) if len(pair) == 3 and (test := usual_test(workspace, *pair)) else pair
        for pair in request.pairs
    )
    return replace(request, pairs=tuple(pairs), tests_offered=True)


def _numbered(workspace: Workspace) -> list[SavedSweep]:
    # By their files, since a sweep that was refused leaves an empty folder.
    grids = {
        SavedSweep(workspace, path.parent.name)
        for path in files_in(workspace.folder, "sweeps/*/[!.]*")
    }
    return sorted((grid for grid in grids if grid.number), key=lambda grid: -grid.number)


def _next_free(workspace: Workspace) -> SavedSweep:
    return SavedSweep.numbered(
        workspace, max((grid.number for grid in _numbered(workspace)), default=0) + 1
    )


def _split(workspace: Workspace, folder: Path) -> None:
    """Number the grids of a folder that holds the last one, and the bare rows of all before it."""
    earlier = ResultsFile(folder / "results.csv").earlier
    # A file that cannot be read stays with the last grid.
    with suppress(InputError):
        kinds: dict[tuple[object, ...], list[Row]] = {}
        for row in read_rows(earlier):
            kinds.setdefault((row["protocol"], row["vocabulary"], row["test"]), []).append(row)
        for rows in kinds.values():
            grid = _next_free(workspace)
            ResultsFile(grid.path).finish(rows)
            grid.record(_request_of(rows), len(rows))
        earlier.unlink(missing_ok=True)
    folder.rename(_next_free(workspace).path.parent)


def _request_of(rows: list[Row]) -> Request:
    """The smallest grid that holds these rows, which share a protocol and a vocabulary."""
    names = ("source", "target", "dictionary", "test")
    runs = [row for row in rows if row["method"] != ISOMORPHISM]
    return Request(
        OWN_GRID,
        _distinct(tuple(row[name] for name in names if row[name]) for row in rows),
        _distinct(None if row["seeds"] == ALL_SEEDS else row["seeds"] for row in runs),
        _distinct(":".join(filter(None, (row["method"], row["options"]))) for row in runs),
        rows[0]["vocabulary"],
        _distinct(row["retrieval"] for row in runs) or (OWN,),
        max((row["repeat"] for row in runs), default=1),
        rows[0]["protocol"] or ("open" if rows[0]["test"] else "closed"),
        isomorphism=not runs,
        tests_offered=False,
    )


def _distinct(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))
