"""Saved projects: what is kept, what it needs, and what becomes of it when something goes."""

import errno
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from planted import planted_languages
from streamlit.testing.v1 import AppTest

from bli_app.server.building import Project, delete_project
from bli_core import Decision, InputError, induce
from bli_core.lexicon.decisions import rulings
from bli_core.storage import store
from bli_core.storage import workspace as workspaces
from bli_core.storage.saved_projects import SavedProject, project_listings
from bli_core.storage.workspace import Workspace

ROOT = Path(__file__).parents[2]
SOURCE, TARGET, PLANTED = planted_languages(words=300)
OTHER_TARGET = replace(TARGET, words=TARGET.words[::-1], matrix=TARGET.matrix[::-1])


@pytest.fixture(scope="module")
def lexicon():
    return replace(induce(SOURCE, TARGET, PLANTED.pairs[:40], "procrustes"), history=())


def stocked(owner="local"):
    workspace = Workspace(owner)
    workspace.add_language("s", SOURCE)
    workspace.add_language("t", TARGET)
    return SavedProject(workspace, "s", "t")


def build(saved, seeds):
    project = Project.open(saved)
    job = project.submit(seeds, "procrustes")
    assert job.finished.wait(300)
    assert (job.error, job.remarks) == (None, {})
    return project


def kept_lexicon(saved):
    return saved.read_lexicon(saved.lexicon_path())


def stored_digests():
    return {path.stem for path in Workspace().store.root.glob("store/vectors/*")}


def opened(**query):
    app = AppTest.from_file(str(ROOT / "pages" / "build.py"), default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def test_a_saved_dictionary_has_the_very_same_entries(lexicon):
    (saved := stocked()).save_lexicon(lexicon)
    found = kept_lexicon(saved)
    assert list(found.entries(10)) == list(lexicon.entries(10))
    assert found.ranking.notes == lexicon.ranking.notes
    assert Project.open(saved).would_repeat(found, lexicon.ranking.seeds, "procrustes")


def test_a_dictionary_outlasts_the_removal_and_the_change_of_its_language(lexicon):
    (saved := stocked()).save_lexicon(lexicon)
    saved.workspace.remove_language("t")
    assert Project.open(saved).target.digest == TARGET.digest
    assert any("300 words" in each.value for each in opened().main.caption)

    saved.workspace.add_language("t", OTHER_TARGET)
    project, kept = Project.open(saved), kept_lexicon(saved)
    assert list(kept.entries()) == list(lexicon.entries())
    assert not project.would_repeat(kept, kept.ranking.seeds, "procrustes")
    build(saved, project.seeds((Decision("seeds", PLANTED.pairs[:40]),)))
    assert stored_digests() == {SOURCE.digest, OTHER_TARGET.digest}


def test_deleting_frees_the_vectors_that_nobody_else_needs(lexicon):
    mine, theirs = (SavedProject(Workspace(owner), "s", "t") for owner in "ab")
    for saved in (mine, theirs):
        saved.save_lexicon(lexicon)
        saved.decide(Decision("seeds", PLANTED.pairs[:3]))
    delete_project(mine)
    assert (project_listings(mine.workspace), mine.workspace.used_bytes()) == ({}, 0)
    assert len(kept_lexicon(theirs).source) == 300
    delete_project(theirs)
    assert stored_digests() == set()


def test_a_visitor_does_not_see_anothers_dictionary(lexicon):
    mine, theirs = stocked("a"), stocked("b")
    assert (
        build(mine, lexicon.ranking.seeds).built().lexicon.ranking.columns
        == lexicon.ranking.columns
    ).all()
    assert Project.open(theirs).built() is None
    assert project_listings(theirs.workspace) == {}


def test_a_dictionary_past_the_allowance_is_shown_and_saved_once_there_is_room(
    lexicon, monkeypatch
):
    saved = stocked("visitor")
    before = saved.workspace.used_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(workspaces, "VISITOR_BYTES", before + 1000)
        assert "A visitor may keep" in str(build(saved, lexicon.ranking.seeds).built().unsaved)
    assert saved.workspace.used_bytes() == before
    assert build(saved, lexicon.ranking.seeds).built().unsaved is None
    row_bytes = saved.workspace.used_bytes() - before - saved.lexicon_path().stat().st_size
    assert 0 < row_bytes < 300


def test_a_full_disk_keeps_the_earlier_dictionary_and_nothing_of_the_new(lexicon, monkeypatch):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    (saved := stocked()).save_lexicon(lexicon)
    monkeypatch.setattr(store, "atomic_write", full)
    with pytest.raises(OSError, match="No space"):
        saved.save_lexicon(replace(lexicon, target=OTHER_TARGET))
    assert list(kept_lexicon(saved).entries()) == list(lexicon.entries())
    assert OTHER_TARGET.digest not in stored_digests()


def test_a_damaged_dictionary_says_so_and_can_be_built_again(lexicon):
    (saved := stocked()).save_lexicon(lexicon)
    content = bytearray(saved.lexicon_path().read_bytes())
    content[500] ^= 1
    saved.lexicon_path().write_bytes(content)
    with pytest.raises(InputError, match="Build it again"):
        kept_lexicon(saved)
    assert "Build it again" in opened().error[0].value
    assert build(saved, lexicon.ranking.seeds).built().unsaved is None


def test_decisions_of_the_first_release_open_as_projects(own_home):
    shutil.copytree(ROOT / "tests/storage/format-1/decisions", own_home / "shelves/local/decisions")
    listings = project_listings(Workspace())
    counts = {pair: (each.known_pairs, each.decisions) for pair, each in listings.items()}
    assert counts == {("en", "de"): (4, 5), ("gone", "en"): (1, 0)}
    project = Project.open(listings["en", "de"].project)
    assert rulings(project.saved.history(), project.source, project.target) == {
        ("water", "Wasser"): "seed",
        ("dog", "Hund"): "seed",
        ("aardvark", "Erdferkel"): "seed",
        ("house", "krieg"): "rejected",
        ("cat", "katze"): "accepted",
        ("bank", "ufer"): "corrected",
        ("bank", "bank"): "rejected",
    }
    app = opened(build_source="gone", build_target="English")
    assert "gone has been removed" in app.error[0].value
    next(each for each in app.button if each.label == "English to German").click().run()
    assert app.text_area[0].value.startswith("water = Wasser\nhouse = Krieg")
