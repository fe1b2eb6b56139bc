"""Every tab of the pages that draw runs, on runs unlike the example."""

from dataclasses import replace

import pytest
from drawn_pages import TAB_KEYS, drawn
from planted import planted_languages, planted_task

from bli_core import Retrieval, Settings, run_method
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.retrieval import space


def unequal_dimensions():
    source, target, dictionary = planted_languages(words=60)
    return closed_task(source, replace(target, matrix=target.matrix[:, :7].copy()), dictionary, 5)


def open_with_unlisted_words():
    source, target, dictionary = planted_languages(words=120, noise=0.7)
    return open_task(source, target.head(100), replace(dictionary, pairs=dictionary.pairs[:80]), 30)


RERANKED = Settings("procrustes", retrieval=Retrieval.named("brsr"))
CASES = {
    "two words": (lambda: planted_task(seeds=1, words=2), ["procrustes", "sgm", "goat"]),
    "no seeds": (lambda: planted_task(seeds=0, words=40), ["goat", "tempered"]),
    "all right": (planted_task, ["procrustes"]),
    "unequal dimensions": (unequal_dimensions, ["sgm", "goat"]),
    "open": (open_with_unlisted_words, ["vecmap", "sgm", "goat", "combo-eg", RERANKED]),
    "one method twice": (
        lambda: planted_task(seeds=10, words=80, noise=0.8),
        [
            Settings("goat", {"start": "random"}),
            Settings("goat", retrieval=Retrieval.named("brtr")),
        ],
    ),
}


@pytest.fixture(scope="module", params=CASES)
def runs(request):
    make_task, methods = CASES[request.param]
    task = make_task()
    return [run_method(task, method) for method in methods]


@pytest.mark.parametrize("page", TAB_KEYS)
def test_every_tab_draws_for_seeds_test_words_and_unlisted_words(runs, page):
    task = runs[0].task
    first = drawn(page, runs, int(task.test_rows[0]))
    assert first.title[0].value == page.title()
    for tab in [each.label for each in first.tabs if each.label != "Playground"]:
        for row in {0, int(task.test_rows[0]), len(task.source) - 1}:
            app = drawn(page, runs, row, tab)
            assert app.session_state[TAB_KEYS[page]] == tab
            assert "nan" not in " ".join(each.value for each in app.caption).lower().split()
            if page in ("asymmetry", "errors"):
                assert app.get("plotly_chart") or (tab, len(runs)) == ("Agreement", 1), (tab, row)


def test_a_large_space_is_searched_only_on_request(monkeypatch):
    runs = [run_method(planted_task(seeds=5, noise=1), "procrustes")]
    monkeypatch.setattr(space, "PRUNING_PAIRS", 0)
    for tab in ("One word", "Mutual pairs", "Hubs", "Neighbourhoods", "Reranking"):
        app = drawn("asymmetry", runs, 50, tab)
        assert app.button[0].label.startswith("Find")
        assert not app.get("plotly_chart")
    for tab in ("Kinds", "One word"):
        assert drawn("errors", runs, 50, tab).get("plotly_chart")
