"""The SQLite index under damage, a full disk and many writers."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from kept_work import assert_same, assert_whole, files_under, fill, other_run

from bli_app.cli import main
from bli_core import Decision, InputError, SavedRuns, load_task
from bli_core.storage import store as stores
from bli_core.storage.saved_projects import SavedProject
from bli_core.storage.schema import FORMAT
from bli_core.storage.store import Store
from bli_core.storage.workspace import Workspace

STEP = Decision("accept", (("s1", "t1"),))
DAMAGES = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "zeroed past the tables' names": lambda content: content[:8192].ljust(len(content), b"\0"),
    "a column's name": lambda content: content.replace(b"pairs JSON", b"pairz JSON"),
    "a row's text": lambda content: content.replace(b'[["s0"', b'[{"s0"'),
    "a row's encoding": lambda content: content.replace(b'[["s0"', b'[["\xff0"'),
}


def damage(path, kind):
    path.write_bytes(DAMAGES[kind](path.read_bytes()))


def test_reading_bundled_data_makes_no_home(tmp_path, monkeypatch):
    monkeypatch.setenv("BLI_HOME", str(tmp_path / "absent"))
    assert len(load_task("es", "pt", seeds=5, vocabulary=50).seeds) == 5
    assert (SavedRuns().listings(), Workspace().used_bytes()) == ([], 0)
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("first", ["read", "write"])
@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_index_is_restored_kept_and_reported(own_home, kind, first):
    workspace, project = Workspace(), SavedProject(Workspace("ann"), "s", "t")
    run = fill(workspace, "procrustes")
    project.decide(STEP)
    damage(Store().index, kind)
    damaged = Store().index.read_bytes()
    if first == "write":
        workspace.remove_language("absent")
    assert len(workspace.dictionary("planted", "s", "t").pairs) == 30
    for each in (workspace, project.workspace):
        (problem,) = each.problems()
        assert "damaged" in problem and "Its backup of" in problem
    workspace.dismiss_problems()
    assert_whole(workspace, run)
    assert project.history() == (STEP,)
    assert [path.read_bytes() for path in own_home.glob("set-aside/*/index.sqlite")] == [damaged]


def test_runs_that_are_newer_than_the_backup_are_recovered(own_home, monkeypatch, capsys):
    workspace, late = Workspace(), other_run()
    run = fill(workspace, "procrustes")
    monkeypatch.setattr(stores, "SMALL_INDEX_BYTES", 0)
    monkeypatch.setattr(stores, "BACKUP_SECONDS", 10**6)
    SavedRuns().save(late)
    workspace.add_language("lost", other_run(2).task.source)
    damage(Store().index, "zeroed")
    with pytest.raises(InputError, match="has been restored"):
        workspace.remove_language("absent")
    assert main(["runs"]) == 0
    assert "was damaged" in capsys.readouterr().err
    workspace.dismiss_problems()
    assert_whole(workspace, run)
    assert_same(SavedRuns().open(late.id), late)
    assert len(list(own_home.glob("set-aside/*/*.vectors"))) == 1


@pytest.mark.parametrize("deleted", [False, True])
def test_runs_outlast_the_index_and_its_backup(own_home, deleted):
    run = fill(Workspace(), "procrustes")
    for path in own_home.glob("index.*"):
        path.unlink() if deleted else damage(path, "emptied")
    assert "no usable backup" in Workspace().problems()[0]
    Workspace().dismiss_problems()
    assert_same(SavedRuns().open(run.id), run)


def test_an_index_of_a_later_format_is_named_and_left_alone():
    run = fill(Workspace(), "procrustes")
    with closing(sqlite3.connect(Store().index)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = Store().index.read_bytes()
    assert "Upgrade" in Workspace().problems()[0]
    assert "es" in Workspace().languages()
    with pytest.raises(InputError, match="Upgrade"):
        SavedRuns().save(run)
    assert Store().index.read_bytes() == before


def test_an_index_that_cannot_grow_is_a_full_disk(own_home):
    workspace, late = Workspace(), other_run()
    run, before = fill(workspace, "procrustes"), files_under(own_home)
    with pytest.raises(OSError, match="No space"), Store().transaction() as db:
        SavedRuns().save(late)
        db.execute("PRAGMA max_page_count = 1")
        workspace.report("long" * 10_000)
    assert (SavedRuns().ids(), files_under(own_home)) == ([run.id], before)
    assert_whole(workspace, run)


def test_threads_lose_none_of_each_others_decisions():
    project = SavedProject(Workspace(), "s", "t")
    steps = [Decision("accept", (("s", str(number)),)) for number in range(24)]

    def decide(step):
        project.decide(step)
        return step in project.history()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(decide, steps))
    assert sorted(project.history(), key=steps.index) == steps


def test_a_copy_of_the_folder_is_a_backup(own_home, tmp_path):
    run = fill(Workspace(), "procrustes")
    copy = shutil.copytree(own_home, tmp_path / "a copy? #1 é")
    shutil.rmtree(own_home)
    assert_whole(Workspace(store=Store(copy)), run)


def test_a_file_cannot_lose_its_row_while_it_is_used():
    fill(Workspace(), "procrustes")
    with pytest.raises(sqlite3.IntegrityError), Store().transaction() as db:
        db.execute("DELETE FROM files")
