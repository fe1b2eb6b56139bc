"""A run that failed says so beside its score, whatever its method."""

import json
import zipfile

import pytest

from bli_app import tables
from bli_app.cli import main
from bli_app.figures.saved_runs import listing_table
from bli_app.figures.scores import accuracy_bars
from bli_core import SavedRuns, load_task, run_method

EVALUATE = "evaluate --source en --target de --vocabulary 400"


@pytest.mark.parametrize(
    ("method", "seeds", "collapsed"),
    [("procrustes", 10, True), ("sgm", 3, True), ("goat", 200, False), ("vecmap", 200, False)],
)
def test_evaluate_judges_every_method(capsys, method, seeds, collapsed):
    command = f"{EVALUATE} --method {method} --seeds {seeds}".split()
    assert main([*command, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["collapsed"] is collapsed
    assert summary["p_at_1"] < 10 if collapsed else summary["p_at_1"] > 60
    assert main([*command, "--save"]) == main(["runs"]) == 0
    assert capsys.readouterr().out.count("collapsed") == 2 * collapsed


def test_a_perfect_run_on_few_words_is_not_called_collapsed():
    run = run_method(load_task("es", "pt", seeds=10, vocabulary=25), "tempered")
    assert run.accuracy.percent == 100 and not run.collapsed
    assert "failed" not in " ".join(run.result.alignment.notes)


def test_the_bars_and_tables_mark_only_the_collapsed_run():
    task = load_task("es", "pt", seeds=10, vocabulary=400)
    runs = {name: run_method(task, name) for name in ("procrustes", "goat")}
    marked = ["procrustes (collapsed)", "goat"]
    assert list(tables.score_table(runs)["Method"][:2]) == marked
    assert set(marked) < set(tables.answer_table(runs, with_verdicts=True))
    assert ["collapsed" in text for text in accuracy_bars(runs).data[1].text] == [1, 0, 0]


def test_a_run_saved_without_a_verdict_gets_one_and_keeps_its_date(own_home):
    run = run_method(load_task("en", "de", seeds=10, vocabulary=400), "procrustes")
    SavedRuns().save(run)
    path = own_home / "store" / "runs" / f"{run.id}.bli"
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    head, body = json.loads(members["head.json"]), json.loads(members["run.json"])
    del head["summary"]["collapsed"], body["result"]["alignment"]["collapsed"]
    head["saved"] = "2026-01-01T00:00:00+00:00"
    with zipfile.ZipFile(path, "w") as archive:
        old = members | {"head.json": json.dumps(head), "run.json": json.dumps(body)}
        for name, content in old.items():
            archive.writestr(name, content)
    SavedRuns().index_run(run.id)
    for _ in range(2):
        (listing,) = SavedRuns().listings()
        assert listing.saved == head["saved"]
        assert list(listing_table([listing])["Method"]) == ["Procrustes (collapsed)"]
    assert SavedRuns().open(run.id).result.alignment.collapsed is True
