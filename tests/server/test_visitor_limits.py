"""What a visitor to a shared server cannot do, whatever the widgets offer. Nothing listens here."""

import tempfile
from dataclasses import replace

import pytest
from planted import planted_languages, planted_task

from bli_app.server import downloading, incoming, runs
from bli_app.server.admission import is_loopback
from bli_app.server.incoming import Upload
from bli_app.server.launch import server_config
from bli_app.server.tasks import TaskChoice
from bli_core import InputError, SavedRuns, run_method, write_run
from bli_core.evaluation.task import Recipe
from bli_core.inputs.downloads import dictionary_offer, vectors_offer
from bli_core.storage import workspace as workspaces
from bli_core.storage.database import to_json
from bli_core.storage.workspace import Workspace

CHOICE = TaskChoice("s", "t", Recipe("closed", "planted", None, 25, 200))
VECTORS = b"cat 0.1 0.2 0.3\ndog 0.3 0.1 0.2\n"


def stocked(owner, seed=0):
    workspace, (source, target, dictionary) = Workspace(owner), planted_languages(seed=seed)
    workspace.add_language("s", source)
    workspace.add_language("t", target)
    workspace.keep_dictionary("s", "t", dictionary)
    run = run_method(CHOICE.task(workspace), "procrustes")
    assert runs.save(workspace, run) is None
    return workspace, run


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_is_listened_on_as_asked(host):
    config = server_config(host, 8600)
    assert is_loopback(host)
    assert (config["server.address"], config["server.port"]) == (host, 8600)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "classroom.example", ""])
def test_any_other_address_is_shared_and_shows_no_details(host):
    config = server_config(host, None)
    assert not is_loopback(host)
    assert config["browser.serverAddress"] not in ("0.0.0.0", "::", "")
    assert config["client.showErrorDetails"] == "none"
    assert config["browser.gatherUsageStats"] is False


def test_a_visitor_reads_no_path_and_learns_nothing_of_it(tmp_path):
    (tmp_path / "there.vec").write_bytes(VECTORS)
    for name in ("there.vec", "missing.vec"):
        with pytest.raises(
            InputError, match=r"^Visitors to a shared server cannot read its files\.$"
        ):
            incoming.local_file(Workspace("ann"), str(tmp_path / name))
    with pytest.raises(InputError, match="no language"):
        replace(CHOICE, source=str(tmp_path / "there.vec")).task(Workspace("ann"))
    file = incoming.local_file(Workspace(), f' "{tmp_path / "there.vec"}" ')
    assert incoming.vectors_in(file, Workspace(), 10).words == ("cat", "dog")


def test_only_the_owner_is_told_the_path_that_could_not_be_written(own_home):
    (own_home / "store").write_text("A file where a folder should be")
    run = run_method(planted_task(), "procrustes")
    assert str(own_home / "store") in runs.save(Workspace(), run)
    told = runs.save(Workspace("ann"), run)
    assert "not saved" in told and str(own_home) not in told


def test_a_visitor_starts_no_download(monkeypatch):
    monkeypatch.setattr(downloading, "DOWNLOADS", None)
    with pytest.raises(InputError, match="cannot start downloads"):
        downloading.submit_download(Workspace("ann"), vectors_offer("de", "wiki", 10))
    offer = dictionary_offer("en", "de", "train")
    with pytest.raises(InputError, match="cannot start downloads"):
        downloading.submit_download(Workspace("ann"), offer, "en", "de")


@pytest.mark.parametrize("name", ["../../up.vec", "C:\\files\\a.vec", "..", "a\0b", "語" * 300])
def test_an_upload_of_any_name_leaves_no_copy_and_shows_no_path(
    name, own_home, tmp_path, monkeypatch
):
    scratch = tmp_path / "a" / "b"
    scratch.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert len(incoming.vectors_in(Upload("1", name, VECTORS), Workspace("ann"), 10)) == 2
    for content in (b"", b"\x1f\x8b broken", b"<html>"):
        with pytest.raises(InputError) as refusal:
            incoming.vectors_in(Upload("2", name, content), Workspace("ann"), 10)
        assert "bli-upload" not in str(refusal.value)
    assert list(tmp_path.rglob("*")) == [scratch.parent, scratch]
    assert list(own_home.iterdir()) == []


@pytest.mark.parametrize("owner", ["local", "ann"])
def test_a_visitor_neither_sees_nor_deletes_what_others_have(owner):
    theirs, run = stocked(owner)
    runs.open_saved(theirs, run.id)
    bob = Workspace("bob")
    assert (bob.added_languages(), bob.added_dictionaries(), SavedRuns(bob).ids()) == ({}, {}, [])
    for attempt in (runs.open_saved, runs.delete_saved):
        for run_id in (run.id, f"../../{owner}/runs/{run.id}"):
            with pytest.raises(InputError):
                attempt(bob, run_id)
    with pytest.raises(InputError, match="no language"):
        CHOICE.task(bob)
    bob.remove_language("s")
    bob.remove_dictionary("planted")
    assert CHOICE.task(theirs).digest == SavedRuns(theirs).open(run.id).task.digest


def test_the_same_names_hold_each_visitor_s_own_data():
    (_, first), (_, second) = stocked("ann", 1), stocked("bob", 2)
    assert first.task.source.digest != second.task.source.digest


def test_deleting_shared_files_leaves_them_to_the_other():
    (ann, run), (bob, _) = stocked("ann"), stocked("bob")
    runs.delete_saved(ann, run.id)
    ann.remove_language("s")
    assert SavedRuns(bob).open(run.id).accuracy == run.accuracy
    assert len(bob.vectors("s")) == 200


def test_a_visitor_keeps_no_more_than_the_allowance(own_home, tmp_path, monkeypatch):
    ann, run = stocked("ann")
    stored, files = ann.used_bytes(), sum(p.stat().st_size for p in own_home.glob("store/*/*"))
    pairs = len(to_json(planted_languages()[2].pairs))
    assert 0 < stored - files - pairs < 2000, "The rest is the run's summary and the names."
    monkeypatch.setattr(workspaces, "VISITOR_BYTES", stored + 1000)
    late = run_method(planted_task(seed=5), "procrustes")
    with (tmp_path / "late.bli").open("wb") as file:
        write_run(late, file)

    assert "A visitor may keep" in runs.save(ann, late)
    for attempt in (
        lambda: ann.add_language("more", late.task.source),
        lambda: ann.add_dictionary("more", "s", "t", planted_languages()[2]),
        lambda: SavedRuns(ann).add_file(tmp_path / "late.bli"),
    ):
        with pytest.raises(InputError, match="A visitor may keep"):
            attempt()
    assert ann.used_bytes() == stored
    with pytest.raises(InputError, match="At most 50,000 words"):
        incoming.vectors_in(Upload("1", "a.vec", VECTORS), ann, incoming.VISITOR_WORDS + 1)

    runs.delete_saved(ann, run.id)
    ann.add_language("more", late.task.source)
    stocked("local")
    assert runs.save(Workspace(), late) is None
