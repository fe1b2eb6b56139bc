"""Every tab of the Asymmetry and Errors pages draws for runs at the edges of what is allowed."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from planted import planted_languages, planted_task
from streamlit.testing.v1 import AppTest

from bli_core import Retrieval, Settings, run_method
from bli_core.protocols import closed_task, open_task
from bli_core.retrieval import space

PAGES = Path(__file__).parents[2] / "pages"
TABS = {
    "asymmetry": ["One word", "Mutual pairs", "Hubs", "Neighbourhoods", "Reranking"],
    "errors": ["Kinds", "One word", "Frequency", "Agreement"],
}


@cache
def cases():
    """The runs, and the selected row."""
    source, target, pairs = planted_languages(noise=1)
    narrow = replace(target, matrix=target.matrix[:, :12].copy())
    partial = open_task(source, target, replace(pairs, pairs=pairs.pairs[:120]), 20)
    reranked = Settings("procrustes", retrieval=Retrieval.named("brsr"))
    tiny = planted_task(seeds=1, words=2)
    return {
        "no seeds": ([run_method(planted_task(seeds=0, words=40), "goat")], 3),
        "two words": ([run_method(tiny, name) for name in ("procrustes", "goat")], 1),
        "unequal, on a seed": ([run_method(closed_task(source, narrow, pairs, 10), "sgm")], 0),
        "open, no gold": ([run_method(partial, each) for each in (reranked, "goat")], 150),
    }


def drawn(runs, row, page, tab):
    app = AppTest.from_file(str(PAGES / f"{page}.py"), default_timeout=60)
    app.session_state["shown"] = {run.method.label: run for run in runs}
    app.session_state["row"] = row
    app.session_state[page] = tab
    assert not app.run().exception, tab
    return app


@pytest.mark.parametrize("page", TABS)
@pytest.mark.parametrize("case", ["no seeds", "two words", "unequal, on a seed", "open, no gold"])
def test_every_tab_draws(case, page):
    runs, row = cases()[case]
    for tab in TABS[page]:
        app = drawn(runs, row, page, tab)
        assert app.get("plotly_chart") or (tab == "Agreement" and len(runs) == 1), tab


def test_a_large_space_is_searched_only_on_request(monkeypatch):
    run = run_method(planted_task(seeds=5, noise=1), "procrustes")
    monkeypatch.setattr(space, "PRUNING_PAIRS", 0)
    for tab in TABS["asymmetry"]:
        app = drawn([run], 50, "asymmetry", tab)
        assert app.button[0].label.startswith("Find")
        assert not app.get("plotly_chart")
    for tab in ("Kinds", "One word"):
        assert drawn([run], 50, "errors", tab).get("plotly_chart")
