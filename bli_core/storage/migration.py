"""Reading a home of format 1, which had a folder of small files for each owner, into the index."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import convert

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.lexicon.decisions import Decision
from bli_core.storage.archives import DAMAGE
from bli_core.storage.saved_projects import SavedProject, lexicon_file, opened_lexicon
from bli_core.storage.saved_runs import SavedRuns
from bli_core.storage.store import Store
from bli_core.storage.sweep_migration import migrate_sweeps
from bli_core.storage.workspace import LOCAL, AddedLanguage, Workspace

OLD_FOLDER, KEPT_FOLDER = "shelves", "format-1"


def migrate(store: Store) -> bool:
    """Returns whether the home has work of format 1. None of its files is changed."""
    found = [store.root / name for name in (KEPT_FOLDER, OLD_FOLDER)]
    found = list(filter(os.path.isdir, found))
    for owners in found:
        for folder in _listed(Workspace(LOCAL, store), owners, "*"):
            _migrate_workspace(Workspace(folder.name, store), folder)
    return bool(found)


@contextmanager
def entry(workspace: Workspace, path: Path) -> Iterator[None]:
    """Migrate one file or folder whole, or else tell its owner where it is kept."""
    with workspace.store.transaction() as db:
        db.execute("SAVEPOINT entry")
        try:
            yield
        except (*DAMAGE, OverflowError, sqlite3.Error):
            db.execute("ROLLBACK TO entry")
            place = path.relative_to(workspace.store.root).as_posix()
            workspace.report(f"{place} in BLI_HOME cannot be read, so it was not migrated.")
        db.execute("RELEASE entry")


def _migrate_workspace(workspace: Workspace, folder: Path) -> None:
    for name, pattern, migrate_file in (
        ("languages", "*.json", _language),
        ("dictionaries", "*.json", _dictionary),
        ("decisions", "*.json", _decisions),
        ("built", "*.npz", _lexicon),
        ("runs", "*", _run),
    ):
        for path in _listed(workspace, folder / name, pattern):
            with entry(workspace, path):
                migrate_file(workspace, path)
    migrate_sweeps(workspace, _listed(workspace, folder / "sweeps", "*"), partial(entry, workspace))


def _listed(workspace: Workspace, folder: Path, pattern: str) -> list[Path]:
    """Unlike `glob`, it does not pass in silence over a folder that cannot be entered."""
    with entry(workspace, folder), suppress(FileNotFoundError, NotADirectoryError):
        return sorted(path for path in folder.iterdir() if path.match(pattern))
    return []


def _language(workspace: Workspace, path: Path) -> None:
    workspace.index_language(convert(_fields(path), AddedLanguage))


def _dictionary(workspace: Workspace, path: Path) -> None:
    fields = _fields(path)
    languages = fields["source"], fields["target"]
    workspace.index_dictionary(*languages, convert(fields, Dictionary), fields.get("for_testing"))


def _decisions(workspace: Workspace, path: Path) -> None:
    fields = _fields(path)
    history = convert(fields["decisions"], list[Decision])
    if not all(step.pairs or step.kind == "seeds" for step in history):
        raise ValueError("A decision needs a pair.")
    project = SavedProject(workspace, fields["source"], fields["target"])
    project.index_decisions(history, path.stat().st_mtime_ns)


def _lexicon(workspace: Workspace, path: Path) -> None:
    with opened_lexicon(path) as (_, head):
        file = lexicon_file(content := path.read_bytes())
    try:
        if not (workspace.store.root / file).exists():
            workspace.store.keep_file(file, content)
    except OSError:  # In a home that is read-only or full, it is read where it lies.
        file = path.relative_to(workspace.store.root).as_posix()
    SavedProject(workspace, *head["languages"]).index_lexicon(file, head, path.stat().st_mtime_ns)


def _run(workspace: Workspace, path: Path) -> None:
    with suppress(InputError):  # Such as .DS_Store, which names no run.
        SavedRuns(workspace).index_run(path.name)


def _fields(path: Path) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(path.read_bytes())
    if fields["format"] != 1:
        raise ValueError("That is not format 1.")
    return fields
