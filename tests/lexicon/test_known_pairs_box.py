"""The Build page before any run: what is typed, fetched, undone or cannot be saved."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from bli_core.inputs.dictionary import Dictionary
from bli_core.lexicon.decisions import Decision, listed_seeds
from bli_core.storage.saved_projects import SavedProject
from bli_core.storage.workspace import Workspace

PAGE = Path(__file__).parents[2] / "pages" / "build.py"


def opened():
    app = AppTest.from_file(str(PAGE), default_timeout=60).run()
    assert not app.exception
    return app


def typed(app, text):
    assert not app.text_area(key="build_pairs").set_value(text).run().exception
    return app


@pytest.fixture
def saved():
    return SavedProject(Workspace(), "en", "de")


def test_typed_pairs_are_saved_at_once_and_undo_restores_the_box(saved):
    app = typed(typed(opened(), "cat Katze"), "cat Katze\ndog Xyzzy")
    assert listed_seeds(saved.history()) == (("cat", "Katze"), ("dog", "Xyzzy"))
    assert any("Xyzzy" in each.value for each in app.caption)
    next(each for each in app.button if each.label == "Undo").click().run()
    assert app.text_area(key="build_pairs").value == "cat = Katze"
    assert len(saved.history()) == 1


def test_each_typed_line_is_read_on_its_own(saved):
    lines = "es = is\nhouse = Haus\nwoman Frau\ndog\tHund\nbrother, Bruder"
    assert not typed(opened(), lines).error
    assert [left for left, _ in listed_seeds(saved.history())] == [
        "es",
        "house",
        "woman",
        "dog",
        "brother",
    ]


def test_an_edit_in_a_second_tab_keeps_what_the_first_has_typed(saved):
    first = typed(opened(), "cat Katze\nday Nacht")
    second = opened()
    typed(first, "cat Katze\nday Nacht\ndog Hund")
    assert typed(second, "cat Katze\nday").text_area[0].value == "cat Katze\nday"
    typed(second, "cat Katze\nday Tag")
    assert second.text_area[0].value == "cat = Katze\ndog = Hund\nday = Tag"


def test_each_direction_has_its_own_pairs():
    app = typed(opened(), "cat Katze")
    assert app.selectbox(key="build_target").set_value("fr").run().text_area[0].value == ""
    assert (
        app.selectbox(key="build_target").set_value("de").run().text_area[0].value == "cat = Katze"
    )


def test_the_first_pairs_of_a_dictionary_can_be_taken(saved):
    app = opened()
    app.number_input(key="build_count").set_value(10)
    app.button(key="build_take").click().run()
    assert listed_seeds(saved.history()) == Workspace().dictionary("bundled", "en", "de").pairs[:10]
    assert len(app.text_area(key="build_pairs").value.splitlines()) == 10


def test_a_dictionary_that_is_shorter_than_asked_for_is_taken_whole(saved):
    pairs = (("water", "wasser"), ("house", "haus"), ("home", "Haus"), ("xyzzy", "Zauberwort"))
    name = Workspace().keep_dictionary("en", "de", Dictionary("short", pairs))
    app = opened()
    app.selectbox(key="build_dictionary").set_value(name)
    assert not app.button(key="build_take").click().run().error
    assert listed_seeds(saved.history()) == pairs


def test_taken_pairs_can_join_the_known_ones_with_those_that_have_no_vectors(saved):
    pairs = (("xyzzy", "Zauberwort"), ("water", "Wasser"), ("house", "Haus"), ("dog", "Hund"))
    name = Workspace().keep_dictionary("en", "de", Dictionary("sheet", pairs))
    app = typed(opened(), "cat Katze")
    app.selectbox(key="build_dictionary").set_value(name)
    app.number_input(key="build_count").set_value(2)
    app.button(key="build_add").click().run()
    assert listed_seeds(saved.history()) == (("cat", "Katze"), *pairs[:3])


def test_a_rejected_pair_that_is_still_in_the_box_is_pointed_out(saved):
    app = typed(opened(), "water wasser\nhouse krieg")
    saved.decide(Decision("reject", (("house", "krieg"),)))
    [remark] = [each.value for each in app.run().caption if "Rejected" in each.value]
    assert "krieg" in remark
    assert "wasser" not in remark


@pytest.mark.parametrize(
    ("text", "message"),
    [("cat\ndog", "word \\= translation"), ("Katze cat\nHund dog", "wrong way round")],
)
def test_a_list_that_cannot_be_used_says_why_and_starts_nothing(text, message):
    app = typed(opened(), text).button(key="build_button").click().run()
    assert message in app.error[0].value
    assert not app.session_state["build_jobs"]


def test_pairs_that_cannot_be_saved_still_serve(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BLI_HOME", str(tmp_path / "file"))
    app = typed(opened(), "cat Katze")
    assert "not saved" in app.warning[0].value
    assert any("from 1 known pair" in each.value for each in app.caption)


def test_one_bad_line_does_not_keep_the_others_from_being_saved(saved):
    app = typed(opened(), "cat Katze\nAnimals:\ndog Hund")
    assert "Animals" in app.error[0].value and "Animals:" in app.text_area[0].value
    assert opened().text_area[0].value == "cat = Katze\ndog = Hund"
    assert not typed(app, "dog Hund").error
    assert listed_seeds(saved.history()) == (("dog", "Hund"),)
