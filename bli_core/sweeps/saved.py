"""The sweeps in a person's workspace: one for each preset, and one for each grid of their own."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bli_core.atomic import atomic_write
from bli_core.evaluation.task import Protocol
from bli_core.storage.store import DAMAGE, files_in
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.choices import ISOMORPHISM, OWN
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.papers import Holdings
from bli_core.sweeps.preset_grids import Supply
from bli_core.sweeps.presets import preset_named
from bli_core.sweeps.results_file import ResultsFile, read_rows
from bli_core.sweeps.rows import Row

OWN_GRID = "own-grid"
_NUMBERED = re.compile(rf"{OWN_GRID}-([0-9]{{1,9}})")


@dataclass(frozen=True)
class Request:
    """A part of the preset `name`, or else `OWN_GRID`. It holds names in a workspace, never paths.

    A preset's pairs are like `("en-de",)`. The others are a source, a target and dictionaries.
    `tests_offered` is false in a grid that was saved when the page had no choice of test words.
    """

    name: str
    pairs: tuple[tuple[str, ...], ...] = ()
    seeds: tuple[int | None, ...] = ()
    methods: tuple[str, ...] = ()
    vocabulary: int | None = None
    retrievals: tuple[str, ...] = (OWN,)
    repeats: int = 1
    protocol: Protocol = "closed"
    isomorphism: bool = False
    published: bool = False
    tests_offered: bool = field(default=True, compare=False)

    def grids(self, holdings: Holdings) -> list[Grid]:
        if self.name != OWN_GRID:
            codes = [pair for (pair,) in self.pairs]
            preset = preset_named(self.name).narrowed(codes, self.seeds, self.methods)
            return Supply.of(preset, holdings).grids((), self.vocabulary, self.published)
        pairs = [Pair(*names, workspace=holdings.workspace) for names in self.pairs]  # type: ignore[arg-type,misc]
        return [
            Grid(
                pairs,
                self.seeds,
                self.methods,
                self.retrievals,
                self.repeats,
                self.protocol,
                self.vocabulary,
                isomorphism=self.isomorphism,
            )
        ]


@dataclass(frozen=True)
class SavedSweep:
    """`name` is a preset's, or `OWN_GRID` with a number."""

    workspace: Workspace
    name: str

    @classmethod
    def numbered(cls, workspace: Workspace, number: int) -> "SavedSweep":
        return cls(workspace, f"{OWN_GRID}-{number}")

    @property
    def number(self) -> int:
        """Which of a person's own grids it is, from 1. Any other sweep has 0."""
        match = _NUMBERED.fullmatch(self.name)
        return int(match[1]) if match else 0

    @property
    def label(self) -> str:
        return f"Grid {self.number}" if self.number else preset_named(self.name).label

    @property
    def path(self) -> Path:
        folder = self.name if self.number else preset_named(self.name).name
        return self.workspace.folder / "sweeps" / folder / "results.csv"

    def rows(self) -> list[Row]:
        """The last request's. A preset adds those of earlier requests on the same vocabulary."""
        rows = read_rows(self.path)
        if self.number or (request := self.request()) is None:
            return rows
        keys = {row["key"] for row in rows}
        return rows + [
            row
            for row in read_rows(ResultsFile(self.path).earlier)[::-1]
            if row["key"] not in keys
            and (row["vocabulary"] == request.vocabulary or row["method"] == ISOMORPHISM)
        ]

    def stored_rows(self) -> int:
        """How many rows `delete` would remove, whether `rows` gives them or not."""
        return _row_count(self.path) + _row_count(ResultsFile(self.path).earlier)

    def record(self, request: Request, rows: int) -> None:
        """Note what is being run, and how many rows it will have."""
        with atomic_write(self._request_path) as file:
            file.write(json.dumps({"request": asdict(request), "rows": rows}).encode())

    def request(self) -> Request | None:
        """What was run last."""
        return self._recorded()[0]

    def rows_to_come(self) -> int:
        return self._recorded()[1] - _row_count(self.path)

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path.parent)

    def _recorded(self) -> tuple[Request | None, int]:
        with suppress(*DAMAGE, AttributeError):
            fields = json.loads(self._request_path.read_bytes())
            values = {name: _frozen(value) for name, value in fields["request"].items()}
            values.setdefault("tests_offered", False)
            return Request(**values), int(fields["rows"])
        return None, 0

    @property
    def _request_path(self) -> Path:
        return self.path.with_name("request.json")


def finished_rows(workspace: Workspace) -> list[Row]:
    """Of the workspace's sweeps, since presets have cells in common, but for unjudged scores."""
    rows = []
    for path in files_in(workspace.folder, "sweeps/*/*.csv"):
        with suppress(*DAMAGE):
            rows += read_rows(path)
    return [row for row in rows if row["p_at_1"] is None or row["collapsed"] is not None]


def _row_count(path: Path) -> int:
    """By its lines, which is quick enough to list every grid with."""
    with suppress(OSError):
        return max(path.read_bytes().count(b"\n") - 1, 0)
    return 0


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
