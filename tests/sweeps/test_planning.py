"""How much work a plan takes, and that tables which the first release wrote still resume."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from sweep_inputs import Counting, calls_of, grid

from bli_core import Grid, run_sweep
from bli_core.evaluation.protocols import TaskData
from bli_core.inputs import limits
from bli_core.storage.sweep_csv import read_rows
from bli_core.sweeping import plan_sweep
from bli_core.sweeps import planning, shipped, tasks

RELEASED = Path(__file__).with_name("released") / "sweep.csv"


def released_grids(repeats=2):
    return [
        Grid(["es-pt"], [0, 25, 900], ["procrustes"], ["own", "cosine"], repeats, protocol, 300)
        for protocol in ("closed", "open")
    ]


def comparable(rows):
    """A row for which no task can be made has no result to reuse, so its key may change."""
    return [row if row.get("test_words") else row | {"key": None} for row in rows]


@pytest.mark.parametrize("protocol", ["closed", "open"])
def test_more_repeats_load_draw_digest_and_check_nothing_more(protocol, monkeypatch):
    costly = [(TaskData, "task"), (tasks, "_seed_pool"), (planning, "row_key")]
    calls = [calls_of(monkeypatch, *each) for each in (*costly, (limits, "free_memory"))]

    def work(repeats):
        plan = plan_sweep([grid(repeats=repeats, protocol=protocol)], {})
        assert len(plan.rows) == len(plan.work) == 4 * repeats
        return [len(each) for each in calls]

    once = work(1)
    assert work(2500) == [2 * count for count in once]


def test_overlapping_grids_list_each_row_once():
    wider = grid(retrievals=["own", "cosine"], repeats=2)
    rows = run_sweep([grid(), wider, wider]).rows
    assert len({row["key"] for row in rows}) == len(rows) == wider.row_count


def test_rows_have_the_keys_that_the_first_release_gave_them():
    keys = [row["key"] for row in comparable(run_sweep(released_grids()).rows)]
    assert keys == [row["key"] for row in comparable(read_rows(RELEASED))]


def test_a_released_table_resumes_and_its_rows_stay_unchecked(tmp_path):
    out, runner = Path(shutil.copy(RELEASED, tmp_path)), Counting()
    run_sweep(released_grids(repeats=3), out, runner=runner)
    assert {row["repeat"] for row in runner.rows} == {3}
    rows = read_rows(out)
    assert comparable(row for row in rows if row["repeat"] < 3) == comparable(read_rows(RELEASED))
    scored = {(row["repeat"], row["collapsed"] is None) for row in rows if row["status"] == "ok"}
    assert scored == {(1, True), (2, True), (3, False)}


def test_the_shipped_rows_of_every_method_count_as_done():
    rows = {row["key"]: row for row in shipped.shipped_rows()}
    plan = plan_sweep(
        [replace(each, pairs=each.pairs[:1]) for each in shipped.shipped_grids()], rows
    )
    assert not plan.work and plan.rows == [rows[row["key"]] for row in plan.rows]
    assert {row["method"] for row in plan.rows} == {row["method"] for row in rows.values()}
