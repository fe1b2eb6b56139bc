"""Files that need a flag, or whose names are not UTF-8, from the command to its repetition."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from planted import planted_languages

from bli_app.cli import main
from bli_core import SavedRuns
from bli_core.evaluation.report import reproduction
from bli_core.inputs.exports import write_word2vec

SOURCE, TARGET, PAIRS = planted_languages()


@pytest.fixture
def bli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def bli(command, status=0):
        sys.stderr.reconfigure(errors="backslashreplace")  # As Python sets up the real one.
        assert main(shlex.split(command.removeprefix("bli "))) == status, capsys.readouterr().err
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return bli


def write_languages(source, target):
    for name, vectors in ((source, SOURCE), (target, TARGET)):
        with Path(name).open("wb") as file:
            write_word2vec(vectors.words, vectors.matrix, file)
    return f"--source {source} --target {target}"


def assert_saved_run_repeats(bli):
    [run_id] = SavedRuns().ids()
    run = SavedRuns().open(run_id)
    code, names = reproduction(run), {}
    assert json.loads(bli(f"{code.command} --json"))["p_at_1"] == run.accuracy.percent == 100
    exec(code.python, names)
    assert names["run"].id == run_id
    return run_id


def test_every_command_takes_columns_and_an_encoding(bli):
    languages = write_languages("s.vec", "t.vec")
    rows = [f"é{source};{source};{target}\n" for source, target in PAIRS.pairs]
    Path("a.csv").write_text("".join(rows[:100]), "cp1252")
    Path("b.csv").write_text("".join(rows[100:]), "cp850")
    files = f"{languages} --dictionary a.csv"
    evaluate = f"evaluate {files} --test b.csv --seeds all --method procrustes --save"
    answers = ["--encoding cp1252", "--columns 2,3", "--test-encoding cp850", "--test-columns 2,3"]
    for given, answer in enumerate(answers):
        assert f"{answer.split()[0]} " in bli(" ".join([evaluate, *answers[:given]]), 2)
    bli(" ".join([evaluate, *answers]))
    assert_saved_run_repeats(bli)

    reading = " ".join(answers[:2])
    assert "100 seeds" in bli(f"induce {files} {reading} --method procrustes --out out.tsv")
    assert json.loads(bli(f"similarity {files} {reading} --json"))["relational_similarity"] > 0.9
    grid = "--pair s.vec t.vec a.csv b.csv --seeds 50 --methods procrustes --out grid.csv"
    assert "100.0" in bli(f"sweep {grid} {' '.join(answers)}")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_names_that_are_not_utf8(bli):
    odd = os.fsdecode(b"caf\xe9")
    files = write_languages(f"{odd}.vec", f"{odd}2.vec") + f" --dictionary {odd}.txt"
    Path(f"{odd}.txt").write_text("\n".join(map(" ".join, PAIRS.pairs)))
    assert r"caf\xe9.vec: vectors" in bli(f"inspect {odd}.vec")
    assert json.loads(bli(f"inspect {odd}.txt --json"))["name"] == r"caf\xe9.txt"
    bli(f"similarity {files}")
    bli(f"induce {files} --seeds 25 --method procrustes --out {odd}.xlsx")
    grid = f"--pair {odd}.vec {odd}2.vec {odd}.txt --seeds 50 --methods procrustes"
    bli(f"sweep {grid} --out {odd}.csv --table {odd}.tsv")
    assert r"caf\xe9.vec" in Path(f"{odd}.csv").read_text()

    bli(f"evaluate {files} --seeds 50 --method procrustes --save")
    run_id = assert_saved_run_repeats(bli)
    assert r"caf\xe9.vec" in bli("runs list")
    for action in (f"export {run_id} --out", "repeat", "import"):
        bli(f"runs {action} {odd}.bli")
