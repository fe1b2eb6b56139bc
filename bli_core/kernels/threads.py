"""Running row blocks on all cores. Any number of threads may do so at once."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

BLOCK_ROWS = 256
# Each thread holds a block, so more of them would cost memory for little speed.
THREADS = min(os.cpu_count() or 1, 16)


class _Threads:
    """What the threads of one process share."""

    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self.helpers = ThreadPoolExecutor(max(THREADS - 1, 1), "bli-blocks")
        # threadpoolctl lets only the thread that set OpenBLAS's limit lift it, and the first
        # caller to come need not be the last to leave. So a thread of its own does both.
        self.limiter = ThreadPoolExecutor(1, "bli-blas-limit")
        self.limit = ExitStack()
        self.callers: set[object] = set()
        self.lock = threading.Lock()


_threads = _Threads()
if hasattr(os, "register_at_fork"):
    # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_threads.renew)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _submit(pool: ThreadPoolExecutor, work: Callable[[], T]) -> Future[T]:
    try:
        return pool.submit(work)
    except RuntimeError:  # No pool takes work once the main thread has ended.
        done: Future[T] = Future()
        done.set_result(work())
        return done


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep BLAS to one thread: its idle threads spin, and would take the cores from ours.

    A limit that belongs to the whole process, as OpenBLAS's does, lasts until the last caller
    leaves. Callers do not wait for each other.
    """
    caller, one_thread = object(), partial(_blas().limit, limits=1)
    try:
        with _threads.lock:
            _threads.callers.add(caller)
            if len(_threads.callers) == 1:
                _submit(
                    _threads.limiter, lambda: _threads.limit.enter_context(one_thread())
                ).result()
        with one_thread():  # MKL's limit is each thread's own.
            yield
    finally:
        with _threads.lock:
            _threads.callers.discard(caller)
            if not _threads.callers:
                _submit(_threads.limiter, _threads.limit.close).result()


def map_row_blocks(work: Callable[[slice], T], rows: int, block_rows: int = BLOCK_ROWS) -> list[T]:
    """The results of `work` on each block of rows, in order.

    The calling thread takes blocks too, so it gets on while the pool is busy with another's.
    """
    if rows <= block_rows:
        return [work(slice(0, rows))]
    starts = range(0, rows, block_rows)
    stops = [None] * THREADS
    waiting = deque([*starts, *stops])
    results: dict[int, T] = {}

    def take_blocks() -> None:
        try:
            while (start := waiting.popleft()) is not None:
                results[start] = work(slice(start, min(start + block_rows, rows)))
        finally:
            waiting.extendleft(stops)  # After an error or Ctrl-C, the others stop too.

    with single_threaded_blas():
        helpers = [_submit(_threads.helpers, take_blocks) for _ in starts[1:THREADS]]
        try:
            take_blocks()
        finally:
            started = [helper for helper in helpers if not helper.cancel()]
            wait(started)
    for helper in started:
        helper.result()
    return [results[start] for start in starts]
