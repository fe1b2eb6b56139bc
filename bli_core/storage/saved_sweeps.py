"""The sweeps in a workspace: one for each preset, and one for each grid of a person's own."""

import re
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from bli_core.errors import InputError
from bli_core.storage.database import to_json
from bli_core.storage.sweep_csv import sole_writer
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.presets import PRESETS, PresetRequest
from bli_core.sweeps.rows import COLUMNS, ISOMORPHISM, OK, Row
from bli_core.sweeps.running import RowStore

# A saved grid holds tuples, and in its pairs only names in the workspace.
Request: TypeAlias = Grid | PresetRequest
OWN_GRID = "own-grid"
_EMPTY_ROW: Row = dict.fromkeys(COLUMNS)
_THIS_SWEEP = "WHERE owner = ?1 AND sweep = ?2"


@dataclass(frozen=True)
class SavedSweep(RowStore):
    """`name` is a preset's, or `OWN_GRID` with a number. It exists once a request is recorded."""

    workspace: Workspace
    name: str

    @property
    def number(self) -> int:
        """Which of a person's own grids it is, from 1. A preset's has 0."""
        match = re.fullmatch(rf"{OWN_GRID}-([0-9]{{1,9}})", self.name)
        return int(match[1]) if match else 0

    @property
    def label(self) -> str:
        return f"Grid {self.number}" if self.number else PRESETS[self.name].label

    def record(self, request: Request | None, rows: int, tests_offered: bool = True) -> None:
        """Note what is being run, and how many rows it will have."""
        with self.workspace.store.transaction() as db:
            db.execute(
                "INSERT INTO sweeps VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (owner, sweep) "
                "DO UPDATE SET request = ?3, planned_rows = ?4, tests_offered = ?5",
                (*self._id, request and to_json(asdict(request)), rows, tests_offered),
            )

    def request(self) -> Request | None:
        """What was run last, unless that cannot be read."""
        if self.number:
            return self.grid()
        fields = self._request_fields()
        return PresetRequest(**fields) if fields else None

    def grid(self) -> Grid | None:
        """The request of a person's own grid."""
        if fields := self._request_fields():
            pairs = tuple(Pair(**each) for each in fields.pop("pairs"))
            with suppress(InputError):  # It may name a method that is no more.
                return Grid(pairs, **fields)
        return None

    def tests_offered(self) -> bool:
        """False if it was saved when the page had no choice of test words."""
        return bool(self._value("tests_offered FROM sweeps"))

    def rows(self) -> list[Row]:
        """The last request's. A preset adds those of earlier requests on the same vocabulary."""
        rows = self._rows("AND latest ORDER BY id")
        if self.number or (request := self.request()) is None:
            return rows
        return rows + [
            row
            for row in self._rows("AND NOT latest ORDER BY id DESC")
            if row["vocabulary"] == request.vocabulary or row["method"] == ISOMORPHISM
        ]

    def stored_rows(self) -> int:
        """How many rows `delete` would remove, whether `rows` gives them or not."""
        return int(self._value("count(*) FROM sweep_rows"))

    def rows_to_come(self) -> int:
        planned = self._value("planned_rows FROM sweeps") or 0
        return int(planned - self._value("total(latest) FROM sweep_rows"))

    def delete(self) -> None:
        with self.workspace.store.transaction() as db:
            db.execute(f"DELETE FROM sweeps {_THIS_SWEEP}", self._id)

    def finished(self) -> dict[str, Row]:
        """Its own rows, and those of the workspace's other sweeps unless they are unchecked."""
        stored = self.workspace.store.query(
            "SELECT sweep = ?2, fields FROM sweep_rows WHERE owner = ?1 AND status = ?3 ORDER BY 1",
            *self._id,
            OK,
        )
        return {
            fields["key"]: _EMPTY_ROW | fields
            for is_own, fields in stored
            if is_own or "collapsed" in fields or "p_at_1" not in fields
        }

    def claimed(self) -> AbstractContextManager[None]:
        return sole_writer(self.workspace.store.root / "-".join(self._id), self.label)

    def replace(self, rows: list[Row]) -> None:
        with self.workspace.store.transaction() as db:
            db.execute(f"DELETE FROM sweep_rows {_THIS_SWEEP} AND status != ?3", (*self._id, OK))
            db.execute(f"UPDATE sweep_rows SET latest = 0 {_THIS_SWEEP}", self._id)
            self.add(rows)

    def add(self, rows: list[Row]) -> None:
        filled = ({name: each for name, each in row.items() if each is not None} for row in rows)
        with self.workspace.store.transaction() as db:
            db.executemany(
                "INSERT OR REPLACE INTO sweep_rows VALUES (NULL, ?, ?, ?, ?, 1, ?)",
                [(*self._id, row["key"], row["status"], to_json(row)) for row in filled],
            )

    @property
    def _id(self) -> tuple[str, str]:
        return self.workspace.owner, self.name

    def _value(self, selection: str) -> Any:
        found = self.workspace.store.query(f"SELECT {selection} {_THIS_SWEEP}", *self._id)
        return found[0][0] if found else None

    def _request_fields(self) -> dict[str, Any]:
        stored = self._value("request FROM sweeps") or {}
        return {name: as_tuples(value) for name, value in stored.items()}

    def _rows(self, clauses: str) -> list[Row]:
        sql = f"SELECT fields FROM sweep_rows {_THIS_SWEEP} {clauses}"
        return [_EMPTY_ROW | row for (row,) in self.workspace.store.query(sql, *self._id)]


def own_grids(workspace: Workspace) -> list[SavedSweep]:
    """The newest first."""
    names = workspace.store.query("SELECT sweep FROM sweeps WHERE owner = ?", workspace.owner)
    sweeps = (SavedSweep(workspace, name) for (name,) in names)
    return sorted((each for each in sweeps if each.number), key=lambda each: -each.number)


def new_grid(workspace: Workspace) -> SavedSweep:
    last = max((grid.number for grid in own_grids(workspace)), default=0)
    return SavedSweep(workspace, f"{OWN_GRID}-{last + 1}")


def sweep_for(workspace: Workspace, request: Request) -> SavedSweep:
    """Where a request's rows are kept: with its preset, with the same grid, or in a new one."""
    if isinstance(request, PresetRequest):
        return SavedSweep(workspace, request.name)
    same = (grid for grid in own_grids(workspace) if grid.request() == request)
    return next(same, None) or new_grid(workspace)


def as_tuples(value: Any) -> Any:
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value
