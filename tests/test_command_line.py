import json
import subprocess
import sys

import pytest
from planted import planted_languages

from bli_app.cli import main
from bli_core import METHODS, Settings, load_task, run_method
from bli_core.inputs.bundled import bundled_dictionary
from bli_core.inputs.exports import write_word2vec

BUNDLED = "evaluate --source en --target de --vocabulary 400"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *languages, dictionary = planted_languages()
    for vectors in languages:
        with (tmp_path / f"{vectors.name}.vec").open("wb") as file:
            write_word2vec(vectors.words, vectors.matrix, file)
    lines = [f"{source} {target}\n" for source, target in dictionary.pairs]
    (tmp_path / "train.txt").write_text("".join(lines[:150]))
    (tmp_path / "test.txt").write_text("".join(lines[150:]))
    return "evaluate --source s.vec --target t.vec --dictionary train.txt"


def printed(capsys, command):
    assert main([*command.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_evaluate_agrees_with_the_library(capsys):
    summary = printed(
        capsys, f"{BUNDLED} --method goat --seeds 25 --regularisation 200 --max-steps 5"
    )
    task = load_task("en", "de", seeds=25, vocabulary=400)
    run = run_method(task, Settings("goat", {"regularisation": 200, "max_steps": 5}))
    assert summary["p_at_1"] == pytest.approx(run.accuracy.percent, abs=1e-3)
    assert summary["test_words"] == 375 and summary["seconds"] > 0 and summary["p_at_5"] is None
    assert summary["p_at_1_interval"][0] < summary["p_at_1"] < summary["p_at_1_interval"][1]


def test_the_report_gives_denominators_intervals_and_copying(capsys):
    assert main(f"{BUNDLED} --method procrustes --seeds 100".split()) == 0
    lines = capsys.readouterr().out.splitlines()
    for label in ("P@1 ", "P@5", "P@10", "Copying"):
        assert any(line.startswith(label) and "of 300, 95% interval" in line for line in lines)


def test_files_run_in_either_protocol(capsys, files):
    closed = printed(capsys, f"{files} --method sgm --seeds 25")
    assert (closed["protocol"], closed["test_words"], closed["p_at_1"]) == ("closed", 125, 100)
    opened = printed(capsys, f"{files} --test test.txt --method procrustes --seeds all")
    assert (opened["protocol"], opened["seeds"], opened["test_words"]) == ("open", 150, 50)
    assert opened["p_at_1"] == opened["coverage"] == 100


@pytest.mark.parametrize("rule", ["cosine", "csls", "brtr", "brsr"])
def test_every_retrieval_is_offered(capsys, files, rule):
    summary = printed(capsys, f"{files} --method procrustes --seeds 40 --retrieval {rule}")
    assert summary["retrieval"] == rule and summary["p_at_1"] == 100


def test_tuning_reports_what_it_chose(capsys, files):
    summary = printed(capsys, f"{files} --method procrustes --seeds 100 --retrieval brtr --tune")
    assert summary["reranking"] == {"rule": "brtr", "weight": 0, "n": 3, "m": 3}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--source xx", "xx is neither a file nor one of en, de"),
        ("--source mk --target zh", "No bundled dictionary joins mk and zh"),
        ("--dictionary absent.txt", "absent.txt"),
        ("--seeds 400", "leave nothing to test"),
        ("--seeds -3", "a number from 0, or all"),
        ("--seeds all", "leave nothing to test"),
        ("--method magic", "invalid choice"),
        ("--start random", "Procrustes has no option start"),
        ("--method goat --regularisation nan", "must be a number from 1"),
        ("--lambda 0.3", "need --retrieval"),
        ("--retrieval brsr --lambda 7", "from 0 to 1"),
        ("--random-seed -1", "cannot be negative"),
        ("--vocabulary 0", "at least 2 words"),
    ],
)
def test_bad_input_exits_2_with_one_message(capsys, flags, message):
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(f"{BUNDLED} --method procrustes --seeds 25 {flags}".split()))
    out, err = capsys.readouterr()
    assert stopped.value.code == 2 and out == ""
    assert message in err and len(err.splitlines()) == 1


def test_methods_lists_the_registry(capsys):
    assert main(["methods"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines if line[0] != " "] == list(METHODS)


def test_help_imports_no_numerics():
    code = (
        "import contextlib, sys; from bli_app.cli import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize("header", ["de,es", "Front,Back", "term,definition", "0,1"])
def test_a_header_is_never_a_seed(capsys, tmp_path, header):
    rows = [",".join(pair) for pair in bundled_dictionary("de", "es").pairs[:100]]
    (tmp_path / "list.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    assert printed(capsys, f"inspect {tmp_path / 'list.csv'}")["pairs"] == 100


def test_two_files_of_one_name_are_told_apart(capsys, files, tmp_path):
    for side in "st":
        (tmp_path / side).mkdir()
        (tmp_path / f"{side}.vec").rename(tmp_path / side / "v.txt")
    summary = printed(capsys, f"{files} --source s/v.txt --target t/v.txt --method sgm --seeds 25")
    assert (summary["source"], summary["target"]) == ("s/v.txt", "t/v.txt")
