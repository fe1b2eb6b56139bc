"""Running row blocks on all cores."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

BLOCK_ROWS = 256

_pool = ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="bli-blocks")
_blas_setting = threading.RLock()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep BLAS to one thread: its idle threads spin, and would take the cores from ours."""
    # The setting belongs to the process, so callers on different threads take turns.
    with _blas_setting, _libraries().limit(limits=1, user_api="blas"):
        yield


def map_row_blocks(work: Callable[[slice], T], rows: int, block_rows: int = BLOCK_ROWS) -> list[T]:
    """The results of `work` on each block of rows, in order. `work` must not call this again."""
    if rows <= block_rows:
        return [work(slice(0, rows))]
    blocks = [slice(start, min(start + block_rows, rows)) for start in range(0, rows, block_rows)]
    with single_threaded_blas():
        return list(_pool.map(work, blocks))
