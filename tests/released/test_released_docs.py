"""Programs that follow the released docs keep working.

The names and module paths here are as those docs gave them. A rename must not reach this file.
pytest runs the `>>>` examples of examples.md itself.
"""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import bli_core
from bli_app.cli import main
from bli_core import (
    AlignmentFailed,
    Dictionary,
    Grid,
    InputError,
    Pair,
    Run,
    Settings,
    Vectors,
    induce,
    load_task,
    read_run,
    run_method,
    run_sweep,
)
from bli_core.analysis.isomorphism import measure_isomorphism
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.tempered.verdict import judge

EXAMPLES = Path(__file__).with_name("examples.md").read_text(encoding="utf-8")
EXPORTED = """AlignmentFailed Decision Dictionary Grid InputError Lexicon METHODS Pair Reranking
Retrieval Run SavedRuns Settings Vectors induce load_dictionary load_task load_vectors read_run
run_method run_sweep summarise write_run"""


def run_example(page):
    """The names that the page's script defines."""
    names = {}
    exec(re.search(rf"## {page}\n\n```python\n(.*?)```", EXAMPLES, re.DOTALL)[1], names)
    return names


@pytest.fixture(scope="module")
def task():
    return load_task("es", "pt", seeds=400, vocabulary=600)


@pytest.fixture(scope="module")
def pairs(task):
    rows = np.vstack([task.seeds, task.gold])
    return [(task.source.words[row], task.target.words[column]) for row, column in rows]


@pytest.fixture
def files(task, pairs, tmp_path, monkeypatch):
    """The vector files and the dictionary that the docs name, in the working folder."""
    monkeypatch.chdir(tmp_path)
    for name, side in ("wiki.en.vec", task.source), ("wiki.de.vec", task.target):
        rows = (" ".join(map(str, row)) for row in side.matrix)
        lines = (f"{word} {row}\n" for word, row in zip(side.words, rows, strict=True))
        Path(name).write_text("".join(lines), encoding="utf-8")
    Path("en-de.txt").write_text("\n".join(map("\t".join, pairs)), encoding="utf-8")


def test_every_exported_name_is_still_there():
    for name in EXPORTED.split():
        assert name in bli_core.__all__ and getattr(bli_core, name)


def test_the_baselines_example(capsys, monkeypatch):
    # On all 16,000 words it takes twenty seconds.
    monkeypatch.setattr("bli_core.load_task", partial(load_task, vocabulary=2000))
    run = run_example("baselines.md")["run"]
    assert run.accuracy.percent > 30
    assert "self-learning" in capsys.readouterr().out


def test_the_bundled_vectors_open_with_numpy_alone(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    names = run_example("data.md")
    assert names["vectors"].shape == (len(names["words"]), 300) == (16_000, 300)


def test_the_files_example(files, capsys):
    assert len(run_example("files.md")["source"]) == 600
    assert capsys.readouterr().out.endswith(" 1.0\n")


def test_an_exported_run_repeats_and_its_mapping_applies(files, capsys):
    flags = "--source wiki.en.vec --target wiki.de.vec --dictionary en-de.txt --seeds 400"
    assert main(f"evaluate {flags} --method procrustes --save".split()) == 0
    run_id = re.search(r"\b[0-9a-f]{20}\b", "".join(capsys.readouterr()))[0]
    assert main(f"runs export {run_id} --out run.bli".split()) == 0
    saved = read_run("run.bli")
    run = run_method(saved.task, saved.settings)
    assert isinstance(saved, Run) and run.id == saved.id
    assert np.array_equal(run.result.candidates, saved.result.candidates)

    assert main(f"runs export {run_id} --what mapping --out mapping.npz".split()) == 0
    mapped = run_example("saved-work.md")["apply"]("mapping.npz", "source", run.task.source.matrix)
    np.testing.assert_allclose(mapped, run.space.source, atol=1e-5)


def test_a_task_from_objects_with_progress_a_trace_and_rounds(task, pairs):
    sides = [Vectors(side.name, side.words, side.matrix) for side in (task.source, task.target)]
    own = load_task(*sides, dictionary=Dictionary("own", tuple(pairs)), seeds=25, vocabulary=100)
    shares = []
    run = run_method(own, "iter-sgm", progress=lambda share, message: shares.append(share))
    assert shares and run.result.alignment.rounds
    assert run_method(own, "sgm").result.alignment.trace.steps
    with pytest.raises(InputError):
        run_method(own, Settings("goat", {"regularisation": -1}))


def test_a_lexicon_from_a_list_of_pairs(files, pairs):
    lexicon = induce("wiki.en.vec", "wiki.de.vec", pairs[:50])
    lexicon.write(Path("lexicon.tsv"))
    assert len(Path("lexicon.tsv").read_bytes().splitlines()) > len(list(lexicon.entries())) >= 600
    assert len(lexicon.doubtful) < 10
    assert issubclass(AlignmentFailed, Exception)


def test_a_sweep_of_files_is_written_to_a_csv(files):
    pair = Pair("wiki.en.vec", "wiki.de.vec", "en-de.txt")
    grid, shares = Grid([pair], seeds=[400], methods=["procrustes"]), []
    sweep = run_sweep(grid, "out.csv", scheduler=None, progress=lambda *told: shares.append(told))
    assert shares and sweep.table["status"].tolist() == ["ok"]
    assert len(Path("out.csv").read_bytes().splitlines()) == 2


def test_the_criterion_takes_any_methods_space(task):
    run = run_method(task, "procrustes")
    verdict = judge(task.problem(), run.space)
    assert verdict.sound and verdict.agreement >= 0.35 and verdict.evidence >= 0.05


def test_frank_wolfe_matches_two_adjacency_matrices():
    rng, numbers = np.random.default_rng(0), []
    graph = rng.random((6, 6))
    solver = FrankWolfe(on_step=lambda number, step: numbers.append(number))
    matching = solver.match_graphs(graph, graph[::-1, ::-1], np.array([[0, 5]]), rng)
    assert matching.converged and numbers[-1] == len(matching.trace.steps) - 1
    assert matching.partners.tolist() == [5, 4, 3, 2, 1, 0]


def test_a_space_has_its_own_shape(task):
    same = Dictionary("same", tuple(zip(task.source.words, task.source.words, strict=True)))
    measures = measure_isomorphism(task.source, task.source, same)
    assert (measures.eigenvector_similarity, measures.gromov_hausdorff) == pytest.approx((0, 0))
    assert measures.relational_similarity == pytest.approx(1)
