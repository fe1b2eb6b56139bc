"""The Experiments page without a browser, and a sweep on its behalf."""

import json
import runpy
from pathlib import Path

from streamlit.testing.v1 import AppTest
from sweep_inputs import until

from bli_app.server import sweeping
from bli_core.storage.saved_sweeps import SavedSweep
from bli_core.storage.workspace import Workspace

PAGE = Path(__file__).parents[2] / "pages" / "experiments.py"


def error_of(workspace, request, seconds=600):
    sweeping.start(workspace, request, seconds)
    until(lambda: not sweeping.under_way(workspace))
    return sweeping.take_error(workspace)


def saved_with(name, rows):
    """A sweep of the local workspace that holds these rows."""
    saved = SavedSweep(Workspace(), name)
    saved.record(None, len(rows))
    saved.replace(rows)


def draw(run, page):
    run(page)


def drawn(**query):
    app = AppTest.from_function(draw, args=(runpy.run_path, str(PAGE)), default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def traces(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
