"""What the server does while the first browser is still loading."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from bli_app.server.jobs import SERVER


@asynccontextmanager
async def prepare_example(app: Any) -> AsyncIterator[None]:
    threading.Thread(target=_prepare, daemon=True, name="bli-prepare").start()
    yield


def _prepare() -> None:
    from bli_app.server import runs
    from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS
    from bli_core.evaluation.run import Settings
    from bli_core.storage.workspace import Workspace

    runs.RUNS.start()
    task = EXAMPLE.task(Workspace())
    for method in EXAMPLE_METHODS:
        settings = Settings(method).settled()
        if runs.find_run(task, settings) is None:
            runs.submit_run(task, settings, SERVER, None)
    import_module("bli_app.ui.sidebar")
    import_module("bli_app.ui.other_jobs")


def save_example() -> None:
    """Compile the kernels and compute the example now, so that the first start need not."""
    from bli_app.server import runs
    from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS
    from bli_core.evaluation.run import run_method
    from bli_core.storage.workspace import Workspace

    runs.load_kernels()
    for method in EXAMPLE_METHODS:
        runs.save(Workspace(), run_method(EXAMPLE.task(Workspace()), method))
