"""Drawing a page on given runs without a browser, and reading what it shows."""

import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

PAGES = Path(__file__).parents[1] / "pages"
TAB_KEYS = {
    "compare": None,
    "spaces": "scope",
    "trajectories": "view",
    "asymmetry": "asymmetry",
    "errors": "errors",
}


def draw(page, runs, row):
    import runpy

    import streamlit as st

    from bli_app.ui import session

    session.show(runs)
    st.session_state["row"] = row
    runpy.run_path(page)


def drawn(page, runs, row, tab=None, **query):
    app = AppTest.from_function(draw, args=(f"{PAGES / page}.py", runs, row), default_timeout=60)
    app.query_params.update(query | ({TAB_KEYS[page]: tab} if tab else {}))
    assert not app.run().exception, (tab, row)
    return app


def draw_chapter(name, source, target, word):
    import streamlit as st

    from bli_app.sections.learn.chapter import Lesson
    from bli_app.sections.learn.tour import CHAPTERS

    st.session_state.update(source=source, target=target)
    st.query_params["word"] = word
    CHAPTERS[name].draw(Lesson.on_view(), st.sidebar)


def drawn_chapter(name, source, target, word=""):
    """Its explanation and sliders are in the sidebar, and its figures and finding in `main`."""
    app = AppTest.from_function(draw_chapter, args=(name, source, target, word), default_timeout=99)
    assert not app.run().exception
    return app


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def printed(figure):
    """The texts that a figure shows without a hover: labels, legend and named ticks."""
    texts = []
    for trace in figure["data"]:
        texts += [trace.get("name", "")] * (trace.get("showlegend") is not False)
        if trace["type"] == "bar" or "text" in trace.get("mode", ""):
            texts += trace.get("text", [])
        for places in (trace.get("x"), trace.get("y")):
            texts += [
                each for each in places or [] if isinstance(places, list) and str(each) == each
            ]
    for name, axis in figure["layout"].items():
        if "axis" in name and isinstance(ticks := axis.get("ticktext", axis.get("tickvals")), list):
            texts += map(str, ticks)
    return [re.sub("<[^>]*>", " ", text).replace("&lt;", "<") for text in texts]
