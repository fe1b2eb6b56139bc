"""Grids of one's own: their list, their test words, and those that the first release saved."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from experiments_page import drawn, error_of
from sweep_inputs import DICTIONARY, SOURCE, TARGET, until

from bli_app.sections.experiments.grid_settings import usual_test
from bli_app.server import sweeping
from bli_core import Grid, Pair, load_task, run_method
from bli_core.storage.saved_sweeps import OWN_GRID, own_grids
from bli_core.storage.sweep_csv import read_rows
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.presets import PresetRequest

pytestmark = pytest.mark.usefixtures("no_worker")

RELEASED = Path(__file__).with_name("released") / OWN_GRID
TRAINING, TEST = (
    replace(DICTIONARY, pairs=part) for part in (DICTIONARY.pairs[:80], DICTIONARY.pairs[80:])
)
TRAINED = Pair("s", "t", "train.txt")
REQUEST = Grid((TRAINED,), (10, 30), ("procrustes",), protocol="closed", vocabulary=2000)
TAB = {"experiment": "Your own grid"}


@pytest.fixture
def workspace():
    """As the first release left it, with no record of what each dictionary is for."""
    workspace = Workspace()
    workspace.add_language("s", SOURCE)
    workspace.add_language("t", TARGET)
    workspace.add_dictionary("train.txt", "s", "t", TRAINING)
    workspace.add_dictionary("test.txt", "s", "t", TEST)
    return workspace


@pytest.fixture
def released(own_home):
    """List it before `workspace`, whose first use migrates the home."""
    shutil.copytree(RELEASED, own_home / "shelves/local/sweeps" / OWN_GRID)


def finished(app, workspace):
    until(lambda: not sweeping.under_way(workspace))
    assert not app.run().exception
    return app


def test_the_test_words_are_those_that_were_added_as_such(workspace):
    workspace.add_dictionary("all.txt", "s", "t", DICTIONARY)
    assert usual_test(workspace, TRAINED) == "test.txt"
    workspace.add_dictionary("mine.txt", "t", "s", TRAINING.swapped(), for_testing=True)
    assert usual_test(workspace, TRAINED) == "mine.txt"
    workspace.add_dictionary("a few.txt", "en", "de", TEST)
    assert usual_test(workspace, Pair("en", "de", "bundled")) is None


def test_released_grids_are_listed_with_every_row_and_their_settings(released, workspace):
    rows = [*read_rows(RELEASED / "results.earlier.csv"), *read_rows(RELEASED / "results.csv")]
    grids = own_grids(workspace)
    assert grids == own_grids(workspace) and [grid.number for grid in grids] == [4, 3, 2, 1]
    kept = {row["key"]: row for grid in grids for row in grid.rows()}
    assert kept == {row["key"]: row for row in rows}
    assert grids[0].rows() == read_rows(RELEASED / "results.csv")
    # Each one's settings ask for just its rows, so running it again computes nothing.
    for grid in (each for each in grids if each.request().methods):
        before = grid.rows()
        assert error_of(workspace, grid.request()) is None
        assert grid.rows() == before
    assert own_grids(workspace) == grids


def test_released_scores_on_the_wrong_words_are_not_shown_until_they_are_right(released, workspace):
    app = drawn(**TAB)
    assert "was not tested on test" in app.warning[0].value
    assert not app.dataframe and not app.get("plotly_chart")
    app.button("sweep_mend").click().run()
    (row,) = finished(app, workspace).dataframe[0].value.to_dict("records")
    task = load_task(SOURCE, TARGET, seeds=30, dictionary=TRAINING, test=TEST)
    assert row["P@1"] == pytest.approx(run_method(task, "procrustes").accuracy.percent, abs=0.01)
    assert row["Test words"] == app.selectbox[0].value == "test.txt"

    app.button("open-own-grid-4").click().run()
    app.button("sweep_run").click().run()
    assert list(finished(app, workspace).dataframe[0].value["Test words"]) == ["held out"]
    assert len(own_grids(workspace)) == 5


def test_a_link_to_other_settings_shows_no_grids_results_beside_them(workspace):
    assert error_of(workspace, REQUEST) is None
    app = drawn(**TAB, grid_seeds="50")
    assert app.multiselect("grid_seeds").value == ["50"] and not app.dataframe
    app.button("open-own-grid-1").click().run()
    assert app.multiselect("grid_seeds").value == ["10", "30"] and len(app.dataframe) == 1


def test_opening_a_grid_of_the_other_protocol_puts_its_vocabulary_in_the_address(workspace):
    for grid in (replace(REQUEST, vocabulary=50), replace(REQUEST, protocol="open")):
        assert error_of(workspace, grid) is None
    app = drawn(**TAB)
    app.button("open-own-grid-1").click().run()
    assert app.query_params["grid_vocabulary"] == "50"


def test_a_grid_whose_languages_are_gone_still_opens(workspace):
    assert error_of(workspace, REQUEST) is None
    workspace.remove_language("s")
    assert list(drawn(**TAB).dataframe[0].value["Pair"]) == ["s-t", "s-t"]


def test_deleting_a_preset_counts_the_rows_that_are_not_shown():
    table = PresetRequest("goat-table-1", ("en-it",), (25,), ("procrustes",), 300)
    for request in (table, replace(table, vocabulary=200)):
        assert error_of(Workspace(), request) is None
    app = drawn(experiment="GOAT paper")
    app.button("sweep_delete-goat-table-1").click().run()
    (question,) = [each.value for each in app.markdown if each.value.startswith("Delete")]
    assert "your 2 rows" in question and "includes 1 that the page does not show" in question
