"""What a grid's rows hold."""

import csv
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from planted import planted_languages
from sweep_inputs import (
    DICTIONARY,
    PLANTED,
    SOURCE,
    TARGET,
    calls_of,
    grid,
    untimed,
    write_files,
    write_vectors,
)

from bli_core import (
    GOAT,
    Dictionary,
    Grid,
    InputError,
    Pair,
    Procrustes,
    Reranking,
    Retrieval,
    Settings,
    load_task,
    run_method,
    run_sweep,
    summarise,
    sweeping,
)
from bli_core.evaluation.protocols import TaskData
from bli_core.evaluation.tuning import held_out_scorer
from bli_core.retrieval.round_trips import RoundTrips
from bli_core.storage.sweep_csv import read_rows
from bli_core.sweeps import cells
from bli_core.sweeps.choices import RetrievalChoice
from bli_core.sweeps.summaries import averages
from bli_core.sweeps.tasks import TaskMaker

DATA = TaskData(SOURCE, TARGET, DICTIONARY)
RETRIEVALS = {
    "own": None,
    "cosine": Retrieval("cosine"),
    "csls": Retrieval(),
    "brtr:lambda=0.8,n=5,similarity=cosine": Retrieval("cosine", Reranking("brtr", 0.8, 5)),
    "brsr": Retrieval.named("brsr"),
}


@pytest.mark.parametrize("protocol", ["closed", "open"])
def test_every_row_equals_the_run_made_alone_though_one_alignment_serves_all(protocol, monkeypatch):
    alignments = calls_of(monkeypatch, cells, "align")
    # Words outside the dictionary, which the closed protocol leaves behind.
    pair = replace(PLANTED, dictionary=replace(DICTIONARY, pairs=DICTIONARY.pairs[:90]))
    rows = run_sweep(grid(pairs=[pair], retrievals=list(RETRIEVALS), protocol=protocol)).rows
    assert (len(rows), len(alignments)) == (20, 4)
    for row in rows:
        task = load_task(
            SOURCE, TARGET, seeds=row["seeds"], dictionary=pair.dictionary, protocol=protocol
        )
        settings = Settings(row["method"], retrieval=RETRIEVALS[row["retrieval"]])
        alone = summarise(run_method(task, settings))
        for name in ("p_at_1", "p_at_5", "p_at_10", "test_words", "candidates", "protocol"):
            assert row.get(name) == alone[name], (name, row)
        assert [row["p_at_1_low"], row["p_at_1_high"]] == alone["p_at_1_interval"]


def test_rerankings_over_one_similarity_share_a_search(monkeypatch):
    searches = calls_of(monkeypatch, RoundTrips, "of")
    retrievals = ["brtr", "brtr:lambda=0.9", "brsr", "brsr:similarity=cosine"]
    run_sweep(grid(seeds=[10], methods=["procrustes"], retrievals=retrievals))
    assert [similarity for *_, similarity in searches] == ["csls", "cosine"]


def test_estimators_and_all_give_the_rows_of_their_other_spellings():
    objects = grid(seeds=["all", None], methods=[Procrustes(), GOAT(max_steps=3)], protocol="open")
    texts = grid(seeds=[None], methods=["procrustes", "goat:max_steps=3"], protocol="open")
    sweep = run_sweep(objects)
    assert untimed(sweep.rows) == untimed(run_sweep(texts).rows)
    assert repr(sweep) == "<Sweep of 2 rows: 2 ok>"


def test_keyed_vectors_and_plain_pairs_score_the_same_and_keep_apart_in_the_table():
    source, target, noisier = (
        SimpleNamespace(index_to_key=list(each.words), vectors=each.matrix)
        for each in (SOURCE, TARGET, planted_languages(120, 12, 2.0)[1])
    )
    listed = list(DICTIONARY.pairs)
    pairs = [PLANTED, Pair(source, target, listed), Pair(source, noisier, dict(listed))]
    means = averages(run_sweep(grid(pairs=pairs, seeds=[30], methods=["procrustes"])).rows)
    assert list(means["Pair"]) == ["s-t", "source-target", "source-target 2"]
    assert means["P@1"][0] == means["P@1"][1] > means["P@1"][2]


def test_another_k_is_csls_with_that_many_neighbours():
    settings = {"seeds": [10], "methods": ["procrustes"]}
    usual, other = run_sweep(grid(retrievals=["csls", "csls:k=1"], **settings)).rows
    run = run_method(DATA.task(10), "procrustes")
    cosines, rows = run.space.source @ run.space.target.T, run.task.test_rows
    hits = run.task.is_gold(rows, np.argsort(cosines.max(axis=0) - 2 * cosines[rows]))
    expected = [round(100 * hits[:, :k].any(axis=1).mean(), 3) for k in (1, 5, 10)]
    names = ["p_at_1", "p_at_5", "p_at_10"]
    assert [other[n] for n in names] == expected != [usual[n] for n in names]


def test_a_language_is_read_once_and_files_of_one_name_are_told_apart(tmp_path, monkeypatch):
    source, target, pairs = write_files(tmp_path)
    (tmp_path / "noisier").mkdir()
    other = write_vectors(tmp_path / "noisier" / "t.vec", planted_languages(120, 12, 2.0)[1])
    readings = calls_of(monkeypatch, sweeping, "load_vectors")
    table = run_sweep(grid(pairs=[Pair(source, target, pairs), Pair(source, other, pairs)])).table
    assert len(readings) == 3
    assert list(table["target"].unique()) == [f"{tmp_path.name}/t.vec", "noisier/t.vec"]


@pytest.mark.parametrize("protocol", ["closed", "open"])
def test_repeats_differ_and_come_out_the_same_again(protocol, monkeypatch):
    alignments = calls_of(monkeypatch, cells, "align")
    repeated = grid(seeds=[20], methods=["procrustes"], repeats=4, protocol=protocol)
    rows = run_sweep(repeated).rows
    assert [row["draw"] for row in rows] == ["first", "random", "random", "random"]
    assert len({frozenset(task.seeds[:, 0]) for task, *_ in alignments}) == 4
    assert [settings.random_seed for _, settings, _ in alignments] == [0, 1, 2, 3]
    assert len({row["p_at_1"] for row in rows}) > 1
    assert untimed(run_sweep(repeated).rows) == untimed(rows)
    (mean,) = averages(rows).to_dict("records")
    scores = [row["p_at_1"] for row in rows]
    assert [mean["P@1"], mean["SD"]] == pytest.approx(
        [np.mean(scores), np.std(scores, ddof=1)], abs=0.006
    )


@pytest.mark.parametrize("protocol", ["closed", "open"])
def test_drawn_seeds_are_right_nested_and_never_tested(protocol):
    row = {"protocol": protocol, "vocabulary": None, "random_seed": 1}
    first, few, many = (
        TaskMaker().task(DATA, row | {"seeds": seeds, "draw": draw})
        for seeds, draw in ((10, "first"), (10, "random"), (40, "random"))
    )
    assert set(few.seeds[:, 0]) != set(first.seeds[:, 0])
    assert set(few.seeds[:, 0]) < set(many.seeds[:, 0])
    assert not set(many.seeds[:, 0]) & set(many.test_rows)
    assert all(many.source.words[s][1:] == many.target.words[t][1:] for s, t in many.seeds)
    if protocol == "open":
        assert list(many.test_rows) == list(first.test_rows)


@pytest.mark.parametrize("seeds", [None, 0])
def test_tuning_is_blind_to_the_test_pairs(seeds):
    source, target, planted = planted_languages(words=300, dimension=8, noise=0.5)
    training, test = Dictionary("train", planted.pairs[:200]), planted.pairs[200:]
    wrong = tuple(zip([s for s, _ in test], [t for _, t in reversed(test)], strict=True))
    method = "procrustes" if seeds is None else "goat"

    def tuned(pairs):
        pair = Pair(source, target, training, Dictionary("test", pairs))
        return run_sweep(Grid([pair], [seeds], [method], ["brtr:tuned", "brtr:lambda=tuned"])).rows

    def choices(rows):
        return [(row["lambda"], row["n"], row["m"]) for row in rows]

    rows, misled = tuned(test), tuned(wrong)
    assert choices(rows) == choices(misled)
    assert choices(rows)[1][1:] == (10, 10)
    if seeds is None:
        assert rows[0]["p_at_1"] > misled[0]["p_at_1"]
        task = load_task(source, target, seeds=None, dictionary=training, test=Dictionary("", test))
        best = held_out_scorer(task, Settings(method)).tuned(Retrieval.named("brtr")).reranking
        assert choices(rows)[0] == (best.weight, best.n, best.m)


def broken(*_):
    raise ZeroDivisionError("two\nlines")


def test_failed_and_impossible_cells_stop_nothing_and_failures_are_retried(tmp_path, monkeypatch):
    out, wide = tmp_path / "out.csv", grid(seeds=[0, 10, 500])
    with monkeypatch.context() as patch:
        patch.setattr(GOAT, "solve", broken)
        run_sweep(wide, out)
    rows = read_rows(out)
    assert [row["status"] for row in rows] == [
        "skipped",
        "failed",
        "ok",
        "failed",
        *["skipped"] * 2,
    ]
    assert rows[1]["error"] == "ZeroDivisionError: two lines"
    assert "at least 1 seed" in rows[0]["error"] and "nothing to test" in rows[4]["error"]
    again = run_sweep(wide, out)
    assert (again.reused, again.statuses["ok"], again.statuses["failed"]) == (1, 3, 0)


def test_a_users_names_stay_text_and_read_back(tmp_path):
    pair = Pair(replace(SOURCE, name="=1+1"), replace(TARGET, name="007"), DICTIONARY)
    sweep = run_sweep(grid(pairs=[pair], methods=["procrustes"]), tmp_path / "out.csv")
    lines = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert lines[1][:2] == ["'=1+1", "'007"]
    assert untimed(read_rows(tmp_path / "out.csv")) == untimed(sweep.rows)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": ["gaot"]}, "no method gaot"),
        ({"methods": ["goat:steps=3"]}, "no option steps"),
        ({"methods": "goat"}, "as a list"),
        ({"methods": [GOAT]}, "takes methods such as"),
        ({"methods": [GOAT(random_seed=3)]}, "random seed to the grid"),
        ({"seeds": ["some"]}, "whole number"),
        ({"pairs": [("es", "pt")]}, "as a Pair"),
        ({"retrievals": [Retrieval()]}, "as text"),
        ({"seeds": []}, "no seeds"),
        ({"seeds": [5, -1]}, "0 or more"),
        ({"seeds": [500, 600]}, "nothing to test"),
        ({"repeats": 0}, "1 or more"),
        ({"repeats": 10**9}, "limit"),
        ({"retrievals": ["nearest"]}, "no retrieval nearest"),
        ({"retrievals": ["cosine:k=3"]}, "k does not apply"),
        ({"retrievals": ["brtr:tuned,n=3"]}, "n does not apply"),
        ({"retrievals": ["brtr:lambda=2"]}, "from 0 to 1"),
        ({"pairs": [PLANTED, "ende"]}, "two language codes"),
        ({"pairs": [PLANTED, Pair(TARGET, SOURCE, DICTIONARY)]}, "wrong way round"),
        ({"pairs": [replace(PLANTED, test=DICTIONARY)], "protocol": "closed"}, "closed protocol"),
    ],
)
def test_bad_input_is_refused_before_any_work(changes, message, tmp_path, monkeypatch):
    alignments = calls_of(monkeypatch, cells, "align")
    with pytest.raises(InputError, match=message):
        run_sweep(grid(**changes), tmp_path / "out.csv")
    assert not alignments and not list(tmp_path.iterdir())


def test_two_spellings_of_one_setting_give_one_row():
    same = {"methods": ["goat", "goat:max-steps=30"], "retrievals": ["csls", "csls:k=10"]}
    assert len(run_sweep(grid(seeds=[10, 10], **same)).rows) == 1
    for text in ("own", "brsr:tuned,similarity=cosine", "brtr:lambda=tuned,n=15,m=15,k=15"):
        assert RetrievalChoice.parse(text).text == text
