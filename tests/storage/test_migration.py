"""A home of format 1 opens whole. The samples were written by the versions that had that format."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from kept_work import permissions, posix_only

from bli_core import Decision, SavedRuns
from bli_core.storage import receipts
from bli_core.storage.saved_projects import SavedProject, project_listings
from bli_core.storage.saved_sweeps import own_grids
from bli_core.storage.store import Store
from bli_core.storage.sweep_csv import read_rows
from bli_core.storage.workspace import Workspace

SAMPLE = Path(__file__).with_name("format-1")
HOMES = ["home-with-visitor", "home-with-build"]
VISITOR = "0123456789abcdef" * 2
# Migrates copies of a home, and kills each one a step later, until one is not killed.
KILLED = """
import itertools, os, shutil, sys
from pathlib import Path
import bli_core.storage.rebuilding
from bli_core.storage.saved_sweeps import own_grids
from bli_core.storage.sweep_csv import read_rows
from bli_core.storage.store import Store

def kill_at(steps):
    def hook(event, arguments):
        if event in ("os.rename", "os.mkdir", "os.remove", "sqlite3.connect"):
            next(steps, None) is None and os._exit(9)
    return hook

for step in itertools.count():
    home = shutil.copytree(sys.argv[1], Path(sys.argv[2], str(step)))
    if not os.fork():
        sys.addaudithook(kill_at(iter(range(step))))
        Store(home).query("SELECT * FROM runs")
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != 9:
        break
"""
OPENS_AND_DECIDES = """
import sys
import bli_core.storage.rebuilding
from bli_core import Decision
from bli_core.storage.saved_projects import SavedProject
from bli_core.storage.workspace import Workspace

print(flush=True)
sys.stdin.read()
assert len(Workspace().added_languages()) == 2
for number in range(10):
    SavedProject(Workspace(), "t", "s").decide(Decision("accept", ((sys.argv[1], str(number)),)))
"""


def copied(name, home):
    return shutil.copytree(SAMPLE / name, home, dirs_exist_ok=True)


def assert_migrated(name, home):
    """Everything in the sample's own files is found through the index."""
    for folder in (SAMPLE / name / "shelves").iterdir():
        workspace = Workspace(folder.name, Store(home))
        languages, dictionaries, (decisions,) = (
            [json.loads(path.read_bytes()) for path in folder.glob(f"{kind}/*")]
            for kind in ("languages", "dictionaries", "decisions")
        )
        assert workspace.problems() == []
        assert workspace.added_languages().keys() == {each["name"] for each in languages}
        for old in languages:
            vectors = workspace.vectors(old["name"])
            assert (vectors.digest, list(vectors.notes)) == (old["vectors"], old["notes"])
        added = workspace.added_dictionaries()
        assert added.keys() == {each["name"] for each in dictionaries}
        for old in dictionaries:
            found = workspace.dictionary(old["name"], old["source"], old["target"])
            assert (list(map(list, found.pairs)), list(found.notes)) == (old["pairs"], old["notes"])
            assert added[old["name"]].for_testing is old.get("for_testing")

        project = SavedProject(workspace, "s", "t")
        steps = [(step.kind, list(map(list, step.pairs))) for step in project.history()]
        assert steps == [(step["kind"], step["pairs"]) for step in decisions["decisions"]]
        built = (folder / "built").exists()
        assert project_listings(workspace)["s", "t"].words == 60 * built
        if built:
            assert project.read_lexicon(project.lexicon_path()).translations("s45")[0][1] == "t45"

        tables = [read_rows(path) for path in folder.glob("sweeps/*/results.csv")]
        assert [grid.rows() for grid in own_grids(workspace)] == tables

        listings = SavedRuns(workspace).listings()
        assert {each.id for each in listings} == {path.name for path in folder.glob("runs/*")}
        for each in listings:
            with zipfile.ZipFile(SAMPLE / name / "store" / "runs" / f"{each.id}.bli") as archive:
                head = json.loads(archive.read("head.json"))
            assert (each.saved, each.imported) == (head["saved"], head["imported"])
            assert head["summary"].items() <= each.summary.items()
            assert SavedRuns(workspace).open(each.id).task.digest == head["task"]


@pytest.mark.parametrize("name", HOMES)
def test_a_home_migrates_whole_and_then_needs_no_old_file(own_home, name):
    assert_migrated(name, copied(name, own_home))
    assert receipts.has_receipt("en-de.0-5000.txt") == (name == HOMES[0])
    assert (own_home / "shelves").is_file() and not (own_home / "set-aside").exists()
    shutil.rmtree(own_home / "format-1")
    Workspace().remove_dictionary("absent")  # Any writer deletes the files that no row needs.
    assert_migrated(name, own_home)


@posix_only
@pytest.mark.parametrize("name", HOMES)
def test_a_read_only_home_opens_as_it_is(name):
    with tempfile.TemporaryDirectory() as folder:
        home = copied(name, Path(folder))
        assert_migrated(name, copied(name, home / "first"))  # Another user could import nothing.
        samples = copied("", home / "samples")
        with permissions(home, 0o555, 0o444), pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys.modules[__name__], "SAMPLE", samples)
            assert_migrated(name, home)
            with pytest.raises(PermissionError):
                Workspace(store=Store(home)).remove_language("s")
        assert (home / "shelves").is_dir()
        assert_migrated(name, home)
        assert (home / "shelves").is_file()


@posix_only
@pytest.mark.parametrize("name", HOMES)
def test_a_kill_at_any_step_loses_nothing(tmp_path, name):
    subprocess.run([sys.executable, "-c", KILLED, SAMPLE / name, tmp_path / "homes"], check=True)
    homes = list((tmp_path / "homes").iterdir())
    states = {tuple((h / n).exists() for n in ("format-1", "index.sqlite")) for h in homes}
    assert states == {(False, False), (True, False), (True, True)}
    for home in homes:
        assert_migrated(name, home)


def test_two_processes_migrate_once_and_lose_no_decision(own_home):
    copied(HOMES[0], own_home)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", OPENS_AND_DECIDES, "a"], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", OPENS_AND_DECIDES, "b"], **pipes) as second,
    ):
        assert first.stdout.readline() and second.stdout.readline()
        first.stdin.close()
        second.stdin.close()
        assert (first.wait(), second.wait()) == (0, 0)
    assert_migrated(HOMES[0], own_home)
    assert len(set(SavedProject(Workspace(), "t", "s").history())) == 20


@pytest.mark.parametrize("content", ["", "[1]", '{"format": 2}', '{"format": 1, "name": 1}'])
@pytest.mark.parametrize("kind", ["languages", "dictionaries", "decisions", "built"])
def test_an_unreadable_entry_is_named_and_kept(own_home, kind, content):
    victim = min(copied(HOMES[1], own_home).glob(f"shelves/local/{kind}/*"))
    victim.write_text(content)
    workspace, kept = Workspace(), f"format-1/local/{kind}/{victim.name}"
    (problem,) = workspace.problems()
    assert kept in problem and (own_home / kept).read_text() == content
    (listing,) = project_listings(workspace).values()
    counts = len(workspace.added_languages()), len(workspace.added_dictionaries())
    assert sum(counts) + listing.decisions + bool(listing.words) == 5
    workspace.dismiss_problems()
    assert workspace.problems() == []


def test_a_damaged_run_is_listed_as_such_and_its_vectors_are_kept(own_home):
    copied(HOMES[0], own_home)
    (own_home / "store" / "runs" / "116e86ecb01fab7fa9e6.bli").write_text("{")
    for stray in ("shelves/.DS_Store", "shelves/local/runs/.DS_Store"):
        (own_home / stray).write_text("")
    assert [each.id for each in SavedRuns().listings() if each.problem] == ["116e86ecb01fab7fa9e6"]
    assert Workspace().problems() == []
    assert len(list(own_home.glob("set-aside/*/*.vectors"))) == 2


def test_migrated_work_can_be_continued_and_deleted(own_home):
    copied(HOMES[0], own_home)
    for owner in ("local", VISITOR):
        project = SavedProject(workspace := Workspace(owner), "s", "t")
        history = project.history()
        project.decide(step := Decision("accept", (("s1", "t1"),)))
        assert project.history() == (*history, step)
        assert len(workspace.vectors("s")) == 60
        project.delete()
        for run_id in SavedRuns(workspace).ids():
            SavedRuns(workspace).delete(run_id)
        for language in "st":
            workspace.remove_language(language)
    assert list(own_home.glob("store/*/*")) == Store().query("SELECT * FROM decisions") == []


@pytest.mark.parametrize("migrated", [True, False])
def test_an_earlier_version_cannot_save_beside_the_index(own_home, migrated):
    if migrated:
        copied(HOMES[0], own_home)
    Workspace().remove_dictionary("absent")
    with pytest.raises(NotADirectoryError):
        (own_home / "shelves/local/runs").mkdir(parents=True, exist_ok=True)
