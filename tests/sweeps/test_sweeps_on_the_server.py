"""Sweeps on behalf of browsers: whose they are, their limits, and the page that draws them."""

from dataclasses import replace
from pathlib import Path

import pytest
from experiments_page import drawn, error_of, saved_with
from sweep_inputs import DICTIONARY, SOURCE, TARGET, until, write_files, write_vectors

from bli_app.server import sweeping
from bli_core import Grid, InputError, Pair
from bli_core.storage import workspace as workspaces
from bli_core.storage.saved_sweeps import SavedSweep, own_grids
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.choices import parse_method
from bli_core.sweeps.presets import PRESETS, PresetRequest
from bli_core.sweeps.rows import to_csv
from bli_core.sweeps.shipped import shipped_rows

ODD = "<b>![x](y)"
REQUEST = Grid((Pair(ODD, "t", "planted"),), (10, 30), ("procrustes", "goat"), protocol="closed")
TABS = {"goat": "GOAT paper", "brtr": "Retrieval paper"}


pytestmark = pytest.mark.usefixtures("no_worker")


def stocked(owner="local"):
    workspace = Workspace(owner)
    workspace.add_language(ODD, SOURCE)
    workspace.add_language("t", TARGET)
    workspace.add_dictionary("planted", ODD, "t", DICTIONARY)
    return workspace


def test_a_visitors_sweep_is_theirs_alone_and_counts_towards_their_allowance(monkeypatch):
    ann, bob = stocked("ann"), Workspace("bob")
    before = ann.used_bytes()
    assert error_of(ann, REQUEST) is None
    (saved,) = own_grids(ann)
    assert len(saved.rows()) == 4 and (saved.request(), saved.rows_to_come()) == (REQUEST, 0)
    assert ann.used_bytes() > before + len(to_csv(saved.rows()))
    assert not own_grids(bob) and not own_grids(Workspace())
    assert error_of(bob, REQUEST) == f"There is no language named {ODD}."
    monkeypatch.setattr(workspaces, "VISITOR_BYTES", ann.used_bytes())
    with pytest.raises(InputError, match="A visitor may keep"):
        error_of(ann, REQUEST)
    saved.delete()
    assert ann.used_bytes() == before


def test_a_visitor_reaches_no_file_and_nothing_of_the_owners(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stocked()
    visitor, files = Workspace("ann"), tuple(map(str, write_files(tmp_path)))
    for pair in (Pair(*files), REQUEST.pairs[0], Pair("en", "de", files[2])):
        assert " named " in error_of(visitor, replace(REQUEST, pairs=(pair,)))
    write_vectors(tmp_path / "wiki.en.vec", SOURCE)
    write_vectors(tmp_path / "wiki.bn.vec", TARGET)
    Path(files[2]).rename("en-bn.0-5000.txt")
    preset = PresetRequest("goat-table-1", ("en-bn",), (25,))
    with pytest.raises(InputError, match="no data for en-bn"):
        error_of(visitor, preset)
    assert error_of(Workspace(), preset) is None


def test_only_visitors_are_limited_in_rows_and_time(monkeypatch):
    visitor = stocked("ann")
    assert "a shared server allows" in error_of(visitor, REQUEST, seconds=0)
    assert not own_grids(visitor)
    monkeypatch.setattr(sweeping, "VISITOR_ROWS", 3)
    with pytest.raises(InputError, match="may have 3 rows"):
        error_of(visitor, REQUEST)
    assert error_of(stocked(), REQUEST, seconds=0) is None


def test_presets_reuse_each_others_cells_and_gather_their_parts():
    workspace = Workspace()
    table = PresetRequest("goat-table-1", ("en-it",), (25,), ("procrustes",), 300)
    figure = replace(table, name="goat-figure-3")
    for request in (table, figure, replace(figure, seeds=(50,))):
        assert error_of(workspace, request) is None
    later, first = SavedSweep(workspace, figure.name).rows()
    assert [first] == SavedSweep(workspace, table.name).rows() and later["seeds"] == 50
    assert error_of(workspace, replace(figure, vocabulary=200)) is None
    assert [row["vocabulary"] for row in SavedSweep(workspace, figure.name).rows()] == [200]


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_every_preset_opens_on_precomputed_values(preset):
    app = drawn(experiment=TABS[preset.paper], **{f"{preset.paper}_preset": preset.part})
    table = app.dataframe[-1].value
    assert table[preset.entries[-1].column].notna().any()
    assert len(app.get("plotly_chart")) == bool(preset.figure)
    captions = " ".join(each.value for each in app.caption)
    assert "Precomputed" in captions
    assert ("Not comparable" in captions) == bool(preset.tables)
    assert ("These curves are ours" in captions) == (preset.figure == "lambda")
    assert "bli download vectors en" in app.code[0].value


def test_the_page_can_ask_for_the_published_settings(monkeypatch):
    requests = []
    monkeypatch.setattr(sweeping, "_sweep", lambda _, request, *__, **___: requests.append(request))
    app = drawn(experiment="GOAT paper", goat_preset="Table A5")
    app.toggle("goat-table-a5.published").set_value(True).run()
    app.button("sweep_run").click().run()
    (grid,) = sweeping.paper_files(Workspace()).grids(until(lambda: requests)[0])
    published = ["iter-procrustes", "iter-sgm:preset=paper", "iter-goat:preset=paper"]
    assert grid.methods == list(map(parse_method, published))


@pytest.mark.parametrize(
    "kept",
    [{"method": "isomorphism"}, {"source": "de", "method": "goat"}, {"status": "failed"}],
    ids=str,
)
def test_a_figure_is_drawn_from_whatever_a_stopped_sweep_left(kept):
    rows = [row for row in shipped_rows() if kept.items() <= row.items()]
    failed = shipped_rows()[0] | {"status": "failed", "error": "It broke."}
    for name in ("goat-figure-3", "goat-figure-4"):
        saved_with(name, [*rows, failed])
        app = drawn(experiment="GOAT paper", goat_preset=PRESETS[name].part)
        assert list(app.dataframe[-1].value["Reason"]) == ["It broke."]


def test_an_unusual_grid_is_drawn_with_its_problems_and_its_names_as_text():
    request = replace(
        REQUEST,
        seeds=(None, 0, 10, 999),
        methods=("procrustes", "goat:max_steps=2"),
        retrievals=("own", "cosine"),
        repeats=2,
        protocol="open",
        isomorphism=True,
    )
    assert error_of(stocked(), request) is None
    app = drawn(experiment="Your own grid")
    means, measures, problems = (each.value for each in app.dataframe)
    assert set(means["Seeds"]) == {"0", "10", "all"} and list(measures["Pair"]) == [f"{ODD}-t"]
    assert list(problems["Status"]) == ["skipped"] * 3
    assert "<b>" not in app.get("plotly_chart")[0].proto.spec.encode().decode("unicode_escape")


def test_two_servers_cannot_write_one_sweep():
    workspace = stocked()
    with SavedSweep(workspace, "own-grid-1").claimed():
        assert error_of(workspace, REQUEST) == "Another sweep is writing Grid 1."
