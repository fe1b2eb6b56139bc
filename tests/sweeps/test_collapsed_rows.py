"""A run that collapsed says so wherever a sweep shows its score."""

import pytest
from experiments_page import drawn, saved_with, traces

from bli_app.cli import main
from bli_core import Grid, load_task, run_method, run_sweep
from bli_core.storage.sweep_csv import read_rows
from bli_core.sweeps.presets import PRESETS
from bli_core.sweeps.shipped import shipped_rows
from bli_core.sweeps.summaries import averages

# Two seeds fix no rotation, and five hundred do.
GRID = Grid(["es-pt"], [2, 500], ["procrustes"], vocabulary=1000)


def test_the_csv_and_the_terminal_have_the_verdict_of_the_run_made_alone(tmp_path, capsys):
    command = "sweep --pairs es-pt --seeds 2 500 --methods procrustes --vocabulary 1000 --out"
    run_sweep(GRID, tmp_path / "out.csv")
    assert main([*command.split(), str(tmp_path / "out.csv")]) == 0
    tasks = (load_task("es", "pt", seeds=seeds, vocabulary=1000) for seeds in GRID.seeds)
    alone = [run_method(task, "procrustes").collapsed for task in tasks]
    assert [row["collapsed"] for row in read_rows(tmp_path / "out.csv")] == alone == [True, False]
    _, few, many, _, meaning = capsys.readouterr().out.splitlines()
    assert "collapsed" in few and "collapsed" not in many and meaning.startswith("Collapsed: ")


@pytest.mark.parametrize(
    ("verdicts", "said"),
    [
        ((True, False), "collapsed in 1 of 2"),
        ((None, False), "not checked"),
        ((False, False), None),
    ],
)
def test_a_mean_says_how_many_of_its_repeats_collapsed(verdicts, said):
    rows = [shipped_rows()[0] | {"collapsed": each} for each in verdicts]
    assert averages(rows).iloc[0].get("Alignment") == said


@pytest.mark.parametrize(("verdict", "said"), [(True, "collapsed"), (None, "not checked")])
@pytest.mark.parametrize(
    "name", ["own-grid-1", "goat-figure-3", "goat-figure-4", "retrieval-figure-4"]
)
def test_every_figure_and_table_marks_it(name, verdict, said):
    preset = PRESETS.get(name)
    # The runs of one method on one pair are the marked ones.
    method, protocol = ("vecmap", "open") if name.startswith("retrieval") else ("goat", "closed")
    rows = [
        row | {"collapsed": verdict if (row["target"], row["method"]) == ("zh", method) else False}
        for row in shipped_rows()
        if row["source"] == "en" and row["target"] in ("es", "zh")
        if row["protocol"] in (protocol, None)
    ]
    saved_with(name, rows)
    tab = {"experiment": "Your own grid"}
    if preset:
        title = "GOAT paper" if preset.paper == "goat" else "Retrieval paper"
        tab = {"experiment": title, f"{preset.paper}_preset": preset.part}
    app = drawn(**tab)
    marks = {y for each in traces(app) if each.get("name") == said.capitalize() for y in each["y"]}
    scores = {row["p_at_1"] for row in rows if row["collapsed"] is not False}
    # The λ figure draws gains, not scores.
    assert marks and (method == "vecmap" or marks <= scores | {round(y, 2) for y in scores})
    tables = [each.value for each in app.dataframe if "EVS" not in each.value or preset]
    assert all(table["Alignment"].str.contains(said).any() for table in tables)
    assert set(tables[-1]["Pair"][tables[-1]["Alignment"] != ""]) == {"en-zh"}


def test_every_shipped_score_was_checked():
    scored = [row for row in shipped_rows() if row["p_at_1"] is not None]
    assert {row["collapsed"] for row in scored} == {True, False}
