"""Buttons on a page that add methods to the sidebar and start them."""

from pathlib import Path
from threading import Semaphore

import pytest
from streamlit.testing.v1 import AppTest

from bli_app.server import runs
from bli_app.server.jobs import jobs_of
from bli_app.server.worker import Worker

PAGE = Path(__file__).parents[2] / "pages" / "trajectories.py"


class StalledWorker(Worker):
    """A job stays under way until it is given a turn, and is then computed in this process."""

    def __init__(self):
        self.turns = Semaphore(0)

    def call(self, work, progress):
        self.turns.acquire()
        return work(progress=progress)

    def kill(self):
        self.turns.release()


def draw(page):
    import runpy

    from bli_app.ui.sidebar import draw_sidebar

    draw_sidebar(needs_runs=True)
    runpy.run_path(page)


@pytest.fixture
def app(monkeypatch):
    """Trajectories on a finished Procrustes run, which has no steps."""
    monkeypatch.setattr(runs, "RUNS", StalledWorker())
    app = AppTest.from_function(draw, args=(str(PAGE),), default_timeout=60)
    app.query_params.update(vocabulary="123", methods="Procrustes")
    [job] = app.run().session_state["jobs"]
    runs.RUNS.turns.release()
    assert job.finished.wait(60)
    yield app.run()
    for job in reversed(jobs_of("local")):
        job.cancel("local")


def test_methods_that_are_added_during_a_run_are_queued_behind_it(app):
    app.multiselect(key="methods").select("tempered").run()
    app.button(key="run_button").click().run()
    [offer] = [each for each in app.button if each.label == "Run SGM and GOAT"]
    assert not offer.click().run().exception
    jobs = app.session_state["jobs"]
    assert [job.label for job in jobs] == ["Tempered", "SGM", "GOAT"]
