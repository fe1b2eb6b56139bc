"""Sweeps that earlier versions saved as folders. Those versions wrote the ones in format-1/."""

import shutil
from pathlib import Path

import pytest
from experiments_page import drawn, error_of

from bli_core import Grid, Pair
from bli_core.storage.saved_sweeps import SavedSweep, own_grids
from bli_core.storage.sweep_csv import read_rows
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.presets import PresetRequest

pytestmark = pytest.mark.usefixtures("no_worker")

SAMPLES = Path(__file__).with_name("format-1")
PAIRS = (Pair("es", "pt", "bundled"),)
# What was asked of both versions, after three parts of GOAT Table 1.
GRIDS = [
    Grid(PAIRS, (25, 50), ("procrustes", "goat:max_steps=5"), ("own",), 2, "closed", 300),
    Grid(PAIRS, (0, 25), ("procrustes", "tempered"), ("own", "brtr:tuned"), 1, "open", 200),
]


def copied(sample, home, owner="local"):
    return shutil.copytree(
        SAMPLES / sample, home / "shelves" / owner / "sweeps", dirs_exist_ok=True
    )


@pytest.mark.parametrize("sample", ["released", "numbered"])
def test_every_row_and_request_is_kept(sample, own_home):
    copied(sample, own_home, "ann")
    workspace, folder = Workspace("ann"), SAMPLES / sample
    table, grids = SavedSweep(workspace, "goat-table-1"), own_grids(workspace)[::-1]
    assert [each.request() for each in grids] == GRIDS and not own_grids(Workspace())
    assert [row for each in grids for row in each.rows()] == [
        row for path in sorted(folder.glob("own-grid*/*.csv"), key=_age) for row in read_rows(path)
    ]
    assert table.request() == PresetRequest(table.name, ("en-it",), (200,), ("procrustes",), 300)
    _, *same_vocabulary = read_rows(folder / table.name / "results.earlier.csv")
    assert table.rows() == read_rows(folder / table.name / "results.csv") + same_vocabulary[::-1]
    assert table.stored_rows() == 4 and not workspace.problems()
    assert [each.rows_to_come() for each in (table, *grids)] == [0, 0, 0]


def _age(path):
    return path.parent.name, "earlier" not in path.name


def test_migrated_rows_are_not_computed_again(own_home):
    copied("numbered", own_home)
    workspace = Workspace()
    before = [each.rows() for each in own_grids(workspace)]
    assert [error_of(workspace, grid) for grid in GRIDS] == [None, None]
    assert [each.rows() for each in own_grids(workspace)] == before


def test_a_hidden_earlier_row_returns_when_it_is_asked_for(own_home):
    hidden = read_rows(copied("released", own_home) / "goat-table-1/results.earlier.csv")[0]
    request = PresetRequest("goat-table-1", ("en-it",), (25,), ("procrustes",), 200)
    assert error_of(Workspace(), request) is None
    assert SavedSweep(Workspace(), request.name).rows() == [hidden]


def test_unnumbered_grids_take_the_next_free_numbers(own_home):
    copied("released", own_home), copied("numbered", own_home)
    assert [each.request() for each in own_grids(Workspace())[::-1]] == GRIDS + GRIDS


def test_a_damaged_file_costs_no_other_and_a_stopped_grid_can_be_resumed(own_home):
    folder = copied("numbered", own_home)
    (folder / "goat-table-1/results.csv").write_bytes(b"\x00")
    (folder / "own-grid-1/request.json").write_text("{")
    stopped = folder / "own-grid-2/results.csv"
    stopped.write_bytes(stopped.read_bytes()[:-5])
    workspace = Workspace()
    (problem,) = workspace.problems()
    assert "goat-table-1/results.csv" in problem
    assert len(SavedSweep(workspace, "goat-table-1").rows()) == 2
    second, first = own_grids(workspace)
    assert (first.request(), len(first.rows()), second.rows_to_come()) == (None, 8, 1)
    app = drawn(experiment="Your own grid")
    assert "1 row to go" in app.warning[0].value
    assert any("settings cannot be read" in each.value for each in app.caption)
