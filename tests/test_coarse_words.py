"""The app never picks a coarse word to show, and search still finds one."""

import os
import re

import numpy as np
import pytest
from drawn_pages import TAB_KEYS, drawn, drawn_chapter, figures, printed
from streamlit.testing.v1 import AppTest

from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS
from bli_core import load_task, run_method
from bli_core.analysis.coarse_words import CoarseWords
from bli_core.analysis.suggestions import suggest_words
from bli_core.inputs.bundled import bundled_languages, bundled_targets, bundled_vectors, is_coarse
from bli_core.inputs.vectors import Vectors

DIRECTIONS = [("en", "ja")]
if os.environ.get("BLI_EVERY_DIRECTION"):
    DIRECTIONS = [(a, b) for a in bundled_languages() for b in bundled_targets(a)]
ROWS_IN_VIEW = 8


@pytest.fixture(scope="module", params=DIRECTIONS, ids="-".join)
def runs(request):
    recipe = EXAMPLE.recipe
    task = load_task(*request.param, seeds=recipe.seeds, vocabulary=recipe.vocabulary)
    return [run_method(task, method) for method in EXAMPLE_METHODS]


def coarse_in_view(app, task):
    """Words of the figures, of the tables' first rows and in quotes or italics."""
    texts = [text for figure in figures(app) for text in printed(figure)]
    texts += [each.value.head(ROWS_IN_VIEW).to_csv() for each in app.dataframe]
    texts += [each.value for each in (*app.subheader, *app.main.markdown, *app.main.caption)]
    words = set(re.findall(r"\w+", " ".join(texts)))
    sides = (task.source, task.target)
    return {w for w in words for side in sides if is_coarse(w, side.name) and w in side.words}


def test_each_language_has_its_own_list():
    for code in bundled_languages():
        own = [w for w in bundled_vectors(code).words if is_coarse(w, code) > is_coarse(w, "en")]
        assert code == "en" or 20 < len(own) < 500
    assert is_coarse("Con", "fr") and not is_coarse("con", "es")
    assert is_coarse("merde", "my own vectors") and not is_coarse("water", "my own vectors")


def test_a_known_translation_of_a_coarse_word_is_passed_over_too():
    source = Vectors("en", ("water", "shit"), np.eye(2, dtype=np.float32))
    target = Vectors("tok", ("jaki", "telo"), np.eye(2, dtype=np.float32))
    coarse = CoarseWords.of(source, target, np.array([[0, 1], [1, 0]]))
    assert (coarse.source.tolist(), coarse.target.tolist()) == ([False, True], [True, False])


def test_no_page_opens_on_a_coarse_word(runs):
    task = runs[0].task
    word, *others = (each.word for each in suggest_words({r.label: r for r in runs}))
    assert len(others) >= 2 and not any(is_coarse(each, task.source.name) for each in others)
    row = task.source.find(word)
    for page in TAB_KEYS:
        first = drawn(page, runs, row)
        assert not coarse_in_view(first, task), page
        for tab in [each.label for each in first.tabs[1:] if each.label != "Playground"]:
            assert not coarse_in_view(drawn(page, runs, row, tab), task), (page, tab)
    for chapter in ("Shapes", "Graphs", "Steps", "Hubs", "Scores"):
        app = drawn_chapter(chapter, task.source.name, task.target.name, word)
        assert not coarse_in_view(app, task), chapter


def test_lists_end_with_the_coarse_words_and_a_search_finds_them(runs):
    task = runs[0].task
    rows = task.test_rows[CoarseWords.in_task(task).source[task.test_rows]]
    words = [task.source.words[row] for row in rows]
    listed = drawn("errors", runs, 0, kind="All").dataframe[0].value["Source"].tolist()
    assert len(listed) == len(task.test_rows) and set(words) <= set(listed[-4 * len(words) :])
    for page, key in (("errors", "find"), ("spaces", "map_search"), ("compare", "search")):
        found = drawn(page, runs, 0, **{key: words[0]}).dataframe[-1].value
        assert found["Source"].iloc[0] == words[0]


def test_in_a_short_list_a_coarse_row_waits_for_a_switch(runs):
    def script(runs, words):
        import pandas as pd
        import streamlit as st

        from bli_app.ui import session, widgets

        session.show(runs)
        st.session_state["row"] = 0
        widgets.table(pd.DataFrame({"Source": words}), "short", word_column="Source")

    task = runs[0].task
    coarse = CoarseWords.in_task(task).source
    words = [task.source.words[row] for row in (coarse.argmax(), coarse.argmin())]
    app = AppTest.from_function(script, args=(runs, words), default_timeout=60).run()
    assert app.dataframe[0].value["Source"].tolist() == words[1:]
    assert app.toggle[0].set_value(True).run().dataframe[0].value["Source"].tolist() == words[::-1]
