"""Running row blocks on all cores."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

BLOCK_ROWS = 256
# Each thread holds a block, so more of them would cost memory for little speed.
THREADS = min(os.cpu_count() or 1, 16)


@cache
def _pool_and_lock(process: int) -> tuple[ThreadPoolExecutor, AbstractContextManager[bool]]:
    """One pair for each process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="bli-blocks"), threading.RLock()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep BLAS to one thread: its idle threads spin, and would take the cores from ours."""
    # The setting belongs to the process, so callers on different threads take turns.
    with _pool_and_lock(os.getpid())[1], _libraries().limit(limits=1, user_api="blas"):
        yield


def map_row_blocks(work: Callable[[slice], T], rows: int, block_rows: int = BLOCK_ROWS) -> list[T]:
    """The results of `work` on each block of rows, in order. `work` must not call this again."""
    if rows <= block_rows:
        return [work(slice(0, rows))]
    blocks = [slice(start, min(start + block_rows, rows)) for start in range(0, rows, block_rows)]
    with single_threaded_blas():
        return list(_pool_and_lock(os.getpid())[0].map(work, blocks))
