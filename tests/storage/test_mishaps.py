"""A kill, a full disk, a damaged file or an unusable folder loses no finished work."""

import errno
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from kept_work import (
    assert_same,
    assert_whole,
    files_under,
    fill,
    other_run,
    permissions,
    posix_only,
)

from bli_app.cli import main
from bli_app.server import runs as served
from bli_core import InputError, SavedRuns, read_run, write_run
from bli_core.inputs import limits
from bli_core.storage.run_files import RUN_FORMAT
from bli_core.storage.workspace import Workspace

# Stops dead at its nth write, with the file written but not yet in place.
KILLED = """
import os, sys
from pathlib import Path
from bli_core import SavedRuns, read_run
from bli_core.storage.workspace import Workspace

writes = iter(range(int(sys.argv[2])))
os.fsync = lambda file: next(writes, None) is None and os._exit(9)
run = read_run(Path(sys.argv[1]))
SavedRuns().save(run)
with Workspace().store.transaction():
    Workspace().add_language("late", run.task.source)
    os._exit(9)
"""
KINDS = {
    "run": "store/runs/*",
    "vectors": "store/vectors/*",
}
DAMAGES = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "other json": lambda content: b"[1]",
}


def export(run, path):
    with path.open("wb") as file:
        write_run(run, file)
    return path


def start():
    """What every start and the Data and Runs pages read."""
    workspace = Workspace()
    for language in workspace.languages():
        workspace.paired_languages(language)
    workspace.used_bytes()
    return workspace.problems(), SavedRuns().listings()


@pytest.mark.parametrize("writes", [1, 2, 3], ids=["vectors", "run", "language"])
def test_a_killed_process_loses_nothing(own_home, tmp_path, writes):
    workspace, late = Workspace(), other_run()
    run = fill(workspace)
    command = [sys.executable, "-c", KILLED, export(late, tmp_path / "late.bli"), str(writes)]
    assert subprocess.run(command, check=False).returncode == 9
    assert bool(list(own_home.rglob("*.partial"))) == (writes < 3)

    assert_whole(workspace, run)
    assert all(each.problem is None for each in start()[1])
    assert (late.id in SavedRuns()) == (writes == 3)
    assert "late" not in workspace.languages()
    SavedRuns().save(late)
    assert_same(SavedRuns().open(late.id), late)
    assert not list(own_home.rglob("*.partial"))


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_full_disk_is_left_as_it_was(own_home, monkeypatch, writes):
    workspace, late = Workspace(), other_run()
    run, room = fill(workspace), iter(range(writes))
    before = files_under(own_home)

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device", str(own_home))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        remark = served.save(workspace, late)
        visitors_remark = served.save(Workspace("a" * 32), late)
        with pytest.raises(OSError, match="No space"):
            workspace.add_language("late", late.task.source)
    assert "No space left on device" in remark and "No space left on device" in visitors_remark
    assert str(own_home) in remark
    assert str(own_home) not in visitors_remark
    assert files_under(own_home) == before
    assert_whole(workspace, run)
    assert served.save(workspace, late) is None


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_harms_no_other_and_can_be_mended(own_home, kind, damage):
    workspace, bystander = Workspace(), other_run()
    run = fill(workspace, "procrustes")
    victims = list(own_home.glob(KINDS[kind]))
    SavedRuns().save(bystander)
    for path in victims:
        # A new file, since the old one may be mapped into memory.
        content = DAMAGES[damage](path.read_bytes())
        path.unlink()
        path.write_bytes(content)

    problems, listings = start()
    assert problems == []
    assert [each.id for each in listings if each.problem] == [run.id] * (kind == "run")
    assert_same(SavedRuns().open(bystander.id), bystander)
    with pytest.raises(InputError, match="damaged"):
        SavedRuns().open(run.id)

    fill(workspace, "procrustes")
    assert workspace.problems() == []
    assert SavedRuns().open(run.id).task.digest == run.task.digest
    assert len(workspace.vectors("s")) == 30


def test_stray_and_missing_files_break_no_start(own_home):
    workspace = Workspace()
    run = fill(workspace)
    (own_home / "lock").write_bytes(b"\xff" * 100)
    SavedRuns().save(lost := other_run())
    (own_home / "store" / "runs" / f"{lost.id}.bli").unlink()
    (own_home / "store" / "runs" / "folder.bli").mkdir()
    (own_home / "store" / ".DS_Store").write_bytes(b"")
    assert [each.id for each in start()[1] if each.problem] == [lost.id]
    SavedRuns().delete(lost.id)
    assert_whole(workspace, run)


def test_no_changed_byte_of_a_run_file_gives_another_run(tmp_path):
    run = other_run()
    path = export(run, tmp_path / "run.bli")
    content, refused = path.read_bytes(), 0
    for place in range(0, len(content), 7):
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x0D]) + content[place + 1 :])
        try:
            found = read_run(path)
        except InputError:
            refused += 1
        else:
            assert_same(found, run)
    assert refused > len(content) / 7 / 2


def test_discarding_a_damaged_run_frees_its_vectors_only(own_home):
    workspace, late = Workspace(), other_run()
    run = fill(workspace)
    before = files_under(own_home)
    SavedRuns().save(late)
    (own_home / "store" / "runs" / f"{late.id}.bli").write_text("{")
    SavedRuns().delete(late.id)
    assert_whole(workspace, run)
    assert files_under(own_home) == before


def test_a_run_of_a_later_format_is_named_and_left_alone(own_home):
    run = fill(Workspace())
    path = own_home / "store" / "runs" / f"{run.id}.bli"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("head.json", json.dumps({"format": RUN_FORMAT + 1}))
    with pytest.raises(InputError, match="Upgrade"):
        SavedRuns().open(run.id)
    assert path.exists()


@posix_only
@pytest.mark.parametrize("readable", [True, False], ids=["read-only", "closed"])
def test_a_home_that_cannot_be_written(monkeypatch, readable):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("BLI_HOME", folder)
        workspace, late = Workspace(), other_run()
        run = fill(workspace)
        assert_whole(workspace, run)
        start()
        with permissions(Path(folder), *((0o555, 0o444) if readable else (0, 0))):
            assert len(start()[1]) == readable
            assert "was not saved" in served.save(workspace, late)
            if readable:
                assert_whole(workspace, run)
        assert_whole(workspace, run)


def test_a_home_that_is_a_file(tmp_path, monkeypatch, capsys):
    late = other_run()
    monkeypatch.setenv("BLI_HOME", str(export(late, tmp_path / "late.bli")))
    assert start() == ([], [])
    assert served.find_run(late.task, late.settings) is None
    assert "was not saved" in served.save(Workspace(), late)
    assert main(["runs", "import", str(tmp_path / "late.bli")]) == 2
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize(("limit", "free"), [("5000\n", 3000), ("1000\n", 0), ("max\n", None)])
def test_free_memory_respects_a_container(tmp_path, monkeypatch, limit, free):
    (tmp_path / "memory.max").write_text(limit)
    (tmp_path / "memory.stat").write_text("anon 2000\nfile 2500\n")
    monkeypatch.setattr(limits, "_CGROUP", tmp_path)
    assert limits.free_memory() == free if free is not None else limits.free_memory() > 5000


def test_an_older_copy_of_the_index_costs_no_newer_file(own_home):
    workspace, late, index = Workspace(), other_run(), own_home / "index.sqlite"
    fill(workspace)
    older = index.read_bytes()
    SavedRuns().save(late)
    newer = index.read_bytes()
    index.write_bytes(older)
    workspace.remove_dictionary("absent")
    index.write_bytes(newer)
    assert_same(SavedRuns().open(late.id), late)
