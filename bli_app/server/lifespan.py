"""What the server does while the first browser is still loading."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any


@asynccontextmanager
async def prepare_example(app: Any) -> AsyncIterator[None]:
    threading.Thread(target=_prepare, daemon=True, name="bli-prepare").start()
    yield


def _prepare() -> None:
    # Imported here, so that the server listens while the numerics are still loading.
    from bli_app.server.runs import queue_example

    queue_example()
    import_module("bli_app.ui.sidebar")
