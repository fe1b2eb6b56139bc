import pytest

from bli_app.server import sweeping
from bli_core.sweeps.cells import in_this_process


@pytest.fixture
def no_worker(monkeypatch):
    """The worker process is tested through the command and the browser."""
    monkeypatch.setattr(sweeping, "in_worker", in_this_process)
