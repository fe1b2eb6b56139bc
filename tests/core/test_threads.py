"""Several threads at once. They wait for events, so that nothing depends on timing."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier, Event, Semaphore, current_thread

import numpy as np
import pytest
from planted import planted_task

from bli_core import run_method
from bli_core.kernels import threads
from bli_core.kernels.threads import THREADS, map_row_blocks

PATIENCE = 60


@contextmanager
def long_computation():
    """It occupies its own thread and the whole pool until the block ends."""
    entered, finish = Semaphore(0), Event()

    def block(rows):
        entered.release()
        finish.wait()

    with ThreadPoolExecutor(1) as caller:
        long = caller.submit(map_row_blocks, block, 10 * THREADS, 1)
        try:
            assert all(entered.acquire(timeout=PATIENCE) for _ in range(THREADS))
            yield
        finally:
            finish.set()
        long.result()


def starts(_=None):
    return map_row_blocks(lambda rows: rows.start, 10, 3)


def test_a_short_computation_does_not_wait_for_a_long_one():
    with ThreadPoolExecutor(1) as other, long_computation():
        assert other.submit(starts).result(PATIENCE) == [0, 3, 6, 9]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default.")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_that_is_forked_during_a_computation_can_compute():
    with long_computation(), multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(starts).get(PATIENCE) == [0, 3, 6, 9]


def test_two_fits_at_once_give_what_each_gives_alone():
    tasks = [planted_task(words=600, seed=seed) for seed in (1, 2)]
    both_fitting = Barrier(2)

    def fit(task):
        met = []

        def progress(share, message):
            if 0 < share < 1 and not met:
                met.append(both_fitting.wait(PATIENCE))

        run = run_method(task, "goat", progress)
        assert met
        return run

    with ThreadPoolExecutor(2) as callers:
        together = list(callers.map(fit, tasks))
    for task, run in zip(tasks, together, strict=True):
        assert np.array_equal(run.space.source, run_method(task, "goat").space.source)


def test_blas_gets_its_threads_back_when_the_last_caller_leaves():
    blas = threads._blas().select(internal_api="openblas").select(threading_layer="pthreads")
    if not blas.lib_controllers:
        pytest.skip("This BLAS has no limit for the whole process.")

    def counts():
        return {library["num_threads"] for library in blas.info()}

    def set_count(count):
        # On a thread that then ends: threadpoolctl would keep the control for a living one.
        with ThreadPoolExecutor(1) as setter:
            setter.submit(blas.limit, limits=count).result()

    usual, (first, last) = max(counts()), (threads.single_threaded_blas() for _ in range(2))
    set_count(3)
    try:
        with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
            one.submit(first.__enter__).result()
            other.submit(last.__enter__).result(PATIENCE)
            one.submit(first.__exit__, None, None, None).result()
            assert counts() == {1}
            other.submit(last.__exit__, None, None, None).result()
            assert counts() == {3}
            with blas.limit(limits=2):
                assert counts() == {2}
    finally:
        set_count(usual)


@pytest.mark.skipif(THREADS == 1, reason="One core has no pool.")
def test_an_error_on_the_pool_reaches_the_caller():
    caller, failed = current_thread(), Event()

    def work(rows):
        if current_thread() is not caller:
            failed.set()
            raise MemoryError
        assert failed.wait(PATIENCE)

    with pytest.raises(MemoryError):
        map_row_blocks(work, 100, 1)


def test_a_thread_can_compute_after_the_main_one_has_ended():
    script = """
import threading
from bli_core.kernels.threads import map_row_blocks

def late():
    threading.main_thread().join()
    print(map_row_blocks(lambda rows: rows.start, 10, 3))

threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[0, 3, 6, 9]\n"
