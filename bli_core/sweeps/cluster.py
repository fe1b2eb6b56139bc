"""Computing cells on a Dask cluster, whose workers need no file of ours."""

import pickle
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from queue import Empty, SimpleQueue
from typing import Any

from bli_core.errors import InputError
from bli_core.progress import Progress
from bli_core.sweeps.cells import Cell, Results, Runner, Work, compute, describe
from bli_core.sweeps.rows import FAILED, Row

CONNECT_SECONDS = 10
POLL_SECONDS = 0.5
# Further pairs wait on this side, so that the scheduler never holds every pair's vectors.
CELLS_AHEAD_PER_THREAD = 2
LOST = "The scheduler was lost. Run the sweep again to resume it."


@contextmanager
def on_cluster(address: str) -> Iterator[Runner]:
    try:
        import dask
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "A scheduler needs Dask, which is optional. "
            'Run pip install ".[cluster]" in the checkout.'
        ) from error
    if not address.strip():
        # Dask would start a cluster of its own.
        raise InputError("The scheduler's address is empty. Give one such as tcp://host:8786.")
    # A pair's vectors are meant to be in the graph, so the warning about large ones is off.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answered at {address}. Check that it is running, "
                "and that the address is like tcp://host:8786."
            ) from error
        with client:
            yield partial(_computed, client)


def _computed(client: Any, work: Work, progress: Progress) -> Results:
    pairs = groupby(work, key=lambda each: each[0])
    waiting: dict[Any, Cell] = {}
    ended: SimpleQueue[Any] = SimpleQueue()
    while True:
        try:
            threads = sum(client.nthreads().values())
        except (OSError, RuntimeError) as error:
            raise InputError(LOST) from error
        while len(waiting) <= CELLS_AHEAD_PER_THREAD * threads and (pair := next(pairs, None)):
            # A task, unlike scattered data, is made again if the workers that held it die.
            data = client.submit(pickle.loads, pickle.dumps(pair[0]), pure=False)
            for _, cell in pair[1]:
                future = client.submit(compute, data, cell, pure=False)
                waiting[future] = cell
                future.add_done_callback(ended.put)
        if not waiting:
            return
        progress(0.0, f"the cluster runs {threads} at a time" if threads else "waiting for workers")
        try:
            future = ended.get(timeout=POLL_SECONDS)
        except Empty:
            continue
        yield _rows(future, waiting.pop(future))


def _rows(future: Any, cell: Cell) -> list[Row]:
    try:
        rows: list[Row] = future.result()
    except CancelledError as error:
        raise InputError(LOST) from error
    except Exception as error:  # Its workers kept dying, or cannot import this package.
        return cell.ended(FAILED, describe(error))
    return rows
