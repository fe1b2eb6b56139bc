"""What is exported can be opened, repeated and used elsewhere."""

import json
import re
import shlex
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from kept_work import assert_same, files_under, fill, other_run
from planted import planted_languages, planted_task

from bli_app.cli import main
from bli_app.figures.saved_runs import by_protocol, comparison_table, saved_accuracy_bars
from bli_app.server.tasks import TaskChoice
from bli_core import METHODS, InputError, Retrieval, SavedRuns, Settings, run_method, summarise
from bli_core.evaluation.protocols import open_task
from bli_core.evaluation.report import repetition, reproduction
from bli_core.evaluation.task import Recipe
from bli_core.kernels.mapping import OPERATIONS
from bli_core.storage.run_exports import write_mapping
from bli_core.storage.workspace import Workspace

DOCS = Path(__file__).parents[2] / "docs" / "saved-work.md"
OWN = ("it's <mine>", "~t", "-pairs, 2")
CASES = {
    "bundled": (("es", "pt", Recipe("closed", "bundled", None, 20, 150)), Settings("goat")),
    "added": (
        (*OWN[:2], Recipe("closed", OWN[2], None, 5, 100)),
        Settings("sgm", {"start": "random"}, random_seed=3),
    ),
    "reversed, with test words": (
        (*OWN[1::-1], Recipe("open", OWN[2], "tests", None, 180)),
        Settings("procrustes", retrieval=Retrieval.named("brsr")),
    ),
}


def exported(run, what, path):
    SavedRuns().save(run)
    assert main(["runs", "export", run.id, "--what", what, "--out", str(path)]) == 0
    return path


def run_of(code):
    names = {}
    exec(code, names)
    return names["run"]


@pytest.mark.parametrize("case", CASES)
def test_the_command_and_the_python_reproduce_a_run_of_the_app(case, capsys):
    workspace, (source, target, pairs) = Workspace(), planted_languages(noise=0.8)
    workspace.add_language(OWN[0], source)
    workspace.add_language(OWN[1], target)
    workspace.add_dictionary(OWN[2], *OWN[:2], replace(pairs, pairs=pairs.pairs[:120]))
    workspace.add_dictionary("tests", *OWN[:2], replace(pairs, pairs=pairs.pairs[120:]))
    choice, settings = CASES[case]
    run = run_method(TaskChoice(*choice).task(workspace), settings)
    code = reproduction(run)

    assert main([*shlex.split(code.command)[1:], "--json", "--save"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed | {"seconds": 0} == summarise(run) | {"seconds": 0}
    for again in (SavedRuns().open(run.id), run_of(code.python)):
        assert again.id == run.id
        np.testing.assert_array_equal(again.result.candidates, run.result.candidates)


def test_another_person_opens_and_repeats_an_export(tmp_path, monkeypatch, capsys):
    run = fill(Workspace())
    path = exported(run, "run", tmp_path / "my run.bli")
    monkeypatch.setenv("BLI_HOME", str(tmp_path / "elsewhere"))
    imported = SavedRuns().add_file(path)
    assert_same(SavedRuns().open(imported.id), run)
    # A file can claim anything, so it must never be taken for a computed result.
    assert imported.id != run.id
    assert [each.imported for each in SavedRuns().listings()] == [True]

    code = repetition(str(path))
    assert main(shlex.split(code.command)[1:]) == 0
    assert "22 of 22 test words have the same answer" in capsys.readouterr().out
    np.testing.assert_array_equal(run_of(code.python).result.candidates, run.result.candidates)


def test_a_run_opens_without_its_method():
    run = replace(other_run(), settings=Settings("from-another-version", {"rate": float("inf")}))
    SavedRuns().save(run)
    assert [each.summary["method"] for each in SavedRuns().listings()] == [run.settings.method]
    assert_same(SavedRuns().open(run.id), run)


def test_gensim_finds_the_same_neighbours_in_the_aligned_vectors(tmp_path):
    gensim = pytest.importorskip("gensim.models")
    run = run_method(planted_task(noise=0.8), Settings("procrustes", retrieval=Retrieval("cosine")))
    with zipfile.ZipFile(exported(run, "vectors", tmp_path / "aligned.zip")) as archive:
        archive.extractall(tmp_path)
    source, target = (
        gensim.KeyedVectors.load_word2vec_format(str(tmp_path / f"{side}.vec"))
        for side in ("source", "target")
    )
    words = [run.task.source.words[row] for row in run.task.test_rows]
    nearest = [target.similar_by_vector(source[word], 1)[0][0] for word in words]
    assert nearest == [run.task.target.words[column] for column in run.result.candidates[:, 0]]


def test_the_documented_code_applies_every_kind_of_layer(tmp_path):
    (code,) = re.findall(r"```python\n(import numpy.*?)```", DOCS.read_text("utf-8"), re.DOTALL)
    names = {}
    exec(code, names)
    run, rng = run_method(planted_task(), "procrustes"), np.random.default_rng(0)
    mapping = run.result.alignment.source_map
    for operation in OPERATIONS:
        shape = (20, 20) if operation == "multiply" else 20
        mapping = mapping.then(operation, rng.uniform(0.1, 0.9, shape))
    alignment = replace(run.result.alignment, source_map=mapping)
    run = replace(run, result=replace(run.result, alignment=alignment))
    with (tmp_path / "mapping.npz").open("wb") as file:
        write_mapping(run, file)
    for side in ("source", "target"):
        mapped = names["apply"](tmp_path / "mapping.npz", side, getattr(run.task, side).matrix)
        np.testing.assert_allclose(mapped, getattr(run.space, side), atol=1e-5)


def test_a_run_outlives_its_data_and_the_last_deletion_leaves_nothing(own_home):
    workspace = Workspace()
    fill(workspace)
    # An open task on every word shares its vector files with the languages.
    run = run_method(
        TaskChoice("s", "t", Recipe("open", "planted", None, 8, 30)).task(workspace), "sgm"
    )
    SavedRuns().save(run)
    for name in "st":
        workspace.remove_language(name)
    workspace.remove_dictionary("planted")
    assert_same(SavedRuns().open(run.id), run)
    for run_id in SavedRuns().ids():
        SavedRuns().delete(run_id)
    assert files_under(own_home) == []


@pytest.mark.parametrize("content", [b"", b"cat Katze\n", b"PK\x05\x06" + bytes(18)])
def test_what_is_no_run_is_refused(own_home, tmp_path, content):
    (tmp_path / "list.bli").write_bytes(content)
    with pytest.raises(InputError, match=r"^list\.bli is damaged, or is not a BLI Explorer run"):
        SavedRuns().add_file(tmp_path / "list.bli")
    assert files_under(own_home) == []


def test_a_comparison_never_mixes_the_protocols():
    opened = run_method(open_task(*planted_languages(), 25), "procrustes")
    runs = [other_run(1), other_run(2), run_method(planted_task(), "procrustes"), opened]
    for run in runs:
        SavedRuns().save(run)
    groups = by_protocol(SavedRuns().listings())
    assert {name: {each.id for each in group.values()} for name, group in groups.items()} == {
        "closed": {run.id for run in runs[:3]},
        "open": {opened.id},
    }
    assert list(groups["open"]) == [METHODS["procrustes"].label]
    scores = {run.id: run.accuracy.percent for run in runs}
    expected = [scores[each.id] for each in groups["closed"].values()]
    assert list(saved_accuracy_bars(groups["closed"]).data[0].x) == expected
    assert list(comparison_table(groups["closed"])["P@1 (%)"]) == pytest.approx(expected, abs=1e-3)
