"""The queue with a real worker process. Jobs wait for files, so that nothing depends on timing."""

import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import queued_work
from planted import planted_task

from bli_app.server import jobs, memo, runs
from bli_app.server.jobs import Job, jobs_of
from bli_app.server.worker import CRASHED, Worker
from bli_core import InputError, SavedRuns, Settings
from bli_core.storage.workspace import Workspace

PATIENCE = 120


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    return Worker()


@pytest.fixture
def ask(worker, tmp_path):
    def submit(name, visitor, on_result=lambda result: None, work=queued_work.gated, **more):
        job = Job(name, name, partial(work, tmp_path, name), worker, **more)
        return job.submit(visitor, on_result)

    return submit


def until(condition):
    for _ in range(PATIENCE * 100):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("The job never started.")


def until_running(job):
    until(lambda: job.message == "Waiting")


def release(folder, *waiting):
    (folder / "go").touch()
    assert all(job.finished.wait(PATIENCE) for job in waiting)
    return (folder / "started").read_text().split()


def test_equal_jobs_are_computed_once_and_the_others_queue(ask, tmp_path):
    delivered = []
    same = [ask("a", f"visitor {number}", delivered.append) for number in range(20)]
    second, third = ask("b", "x"), ask("c", "y")
    until_running(same[0])
    assert [job.ahead for job in (same[-1], second, third)] == [0, 1, 2]
    assert release(tmp_path, third) == ["a", "b", "c"]
    assert delivered == ["A"] * 20


def test_cancel_leaves_a_job_that_another_waits_for(ask, tmp_path):
    delivered = []
    job = ask("a", "leaves", lambda result: delivered.append("leaves"))
    ask("a", "stays", lambda result: delivered.append("stays"))
    until_running(job)
    job.cancel("leaves")
    job.cancel("a stranger")
    assert release(tmp_path, job) == ["a"]
    assert (job.result, delivered) == ("A", ["stays"])


def test_cancel_stops_only_that_job(ask, tmp_path):
    cleaned = []
    running, queued = (
        ask(name, "leaves", clean_up=partial(cleaned.append, name)) for name in ("a", "b")
    )
    other = ask("c", "stays")
    until_running(running)
    queued.cancel("leaves")
    running.cancel("leaves")
    assert release(tmp_path, other) == ["a", "c"]
    assert (running.error, queued.error, other.result) == ("It was cancelled.",) * 2 + ("C",)
    assert cleaned == ["b", "a"]


def test_a_job_that_fails_in_any_way_harms_no_other(ask, tmp_path):
    def cannot_keep(result):
        raise RuntimeError

    crashed = ask("a", "x", work=queued_work.crash)
    refused = ask("b", "x", work=queued_work.refuse)
    broken = ask("c", "x", work=queued_work.stumble)
    shared = ask("d", "x", cannot_keep)
    ask("d", "y")
    last = ask("e", "y")
    assert release(tmp_path, last) == ["d", "e"]
    assert (crashed.error, refused.error) == (CRASHED, "Too few seeds.")
    assert "internal error" in broken.error
    assert str(tmp_path) not in broken.error
    assert (shared.result, shared.remarks, last.result) == ("D", {"x": jobs.UNKEPT}, "E")


def test_the_queue_outlives_a_worker_that_cannot_start(ask, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(tmp_path / "missing"))
        failed = ask("a", "x")
        assert failed.finished.wait(PATIENCE)
    assert failed.error == CRASHED
    assert release(tmp_path, ask("b", "x")) == ["b"]


def test_a_full_queue_refuses_new_jobs_only(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_JOBS", 1)
    job = ask("a", "x")
    with pytest.raises(InputError, match="queue is full"):
        ask("b", "y")
    assert ask("a", "y") is job
    release(tmp_path, job)


def test_a_latecomer_gets_the_run_that_has_just_ended(worker, monkeypatch, caplog):
    monkeypatch.setattr(runs, "RUNS", worker)
    caplog.set_level("INFO", jobs.__name__)
    task, settings = planted_task(seed=41), Settings("procrustes").settled()
    for name in ("early", "late"):
        assert runs.submit_run(task, settings, name, Workspace(name)).finished.wait(PATIENCE)
        assert SavedRuns(Workspace(name)).ids() == [settings.run_id(task)]
    assert caplog.messages == ["Computing Procrustes"]


def test_the_shared_cache_stays_within_its_budget():
    # Views of one byte weigh as much as real arrays, and take no memory.
    large = np.broadcast_to(np.uint8(0), memo.BUDGET_BYTES // 10)
    for number in range(30):
        memo.keep(("large", number), large)
    assert [n for n in range(30) if memo.recall(("large", n)) is not None] == list(range(21, 30))


def test_a_person_finds_their_own_jobs_and_the_servers_wish_stops_no_cancel(ask):
    example, theirs = ask("a", jobs.SERVER), ask("b", "bob")
    ask("a", "ann")
    assert (jobs_of("ann"), jobs_of("bob")) == ([example], [theirs])
    theirs.cancel("bob")
    example.cancel("ann")
    assert (example.error, jobs_of("ann")) == (jobs.CANCELLED, [])


def test_a_sweep_lets_a_run_in_between_its_cells_and_cancels_its_own(worker, ask, tmp_path):
    def sweep(progress):
        for name in ("a", "b"):
            Job(name, name, partial(queued_work.gated, tmp_path, name), worker).wait(progress)

    def started():
        job = Job("sweep", "sweep", sweep, None).submit("ann")
        until(lambda: job.share == 0.5)
        return job

    cancelled = started()
    assert jobs_of("ann") == [cancelled]
    cancelled.cancel("ann")
    assert (cancelled.error, jobs_of("ann")) == (jobs.CANCELLED, [])
    again, run = started(), ask("run", "bob")
    assert (again.ahead, run.ahead) == (0, 1)
    assert release(tmp_path, again, run) == ["a", "a", "run", "b"]
