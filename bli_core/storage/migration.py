"""Filling a new index: from a home of format 1, or with what a damaged index left behind.

Nothing is deleted, and the index takes its place only when it is whole, so a kill costs nothing.
"""

import json
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.lexicon.decisions import Decision, Kind
from bli_core.storage.database import BACKUP, INDEX, columns
from bli_core.storage.saved_projects import SavedProject, lexicon_file, read_lexicon_head
from bli_core.storage.saved_runs import SavedRuns
from bli_core.storage.store import DAMAGE, Store, files_in, require_format
from bli_core.storage.workspace import LOCAL, AddedLanguage, Workspace

SET_ASIDE = "set-aside"


def fill(root: Path, backed_up: float | None) -> None:
    """Complete a new index. `backed_up` is the time of the backup that it starts from, if any."""
    store = Store(root)
    if backed_up is None:
        for folder in (*files_in(root, "format-1/*/"), *files_in(root, "shelves/*/")):
            if folder.is_dir():
                _migrate_workspace(Workspace(folder.name, store), folder)
    if files_in(root, INDEX) or files_in(root, BACKUP):
        _recover(store, backed_up)


def set_aside(root: Path, db: sqlite3.Connection) -> None:
    """Keep what the new index `db` replaces, and the files that its first writer would delete."""
    folder, store = root / SET_ASIDE / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}", Store(root)
    with store.using(db):
        unindexed = list(store.unindexed_files())
    for path in [*unindexed, *files_in(root, "index.*")]:
        folder.mkdir(parents=True, exist_ok=True)
        (shutil.copy2 if path.parent == root else shutil.move)(path, folder)


@contextmanager
def entry(workspace: Workspace, path: Path) -> Iterator[None]:
    """Migrate one file or folder whole, or else tell its owner where it is kept."""
    with workspace.store.transaction() as db:
        db.execute("SAVEPOINT entry")
        try:
            yield
        except (*DAMAGE, AttributeError, OverflowError, sqlite3.Error):
            db.execute("ROLLBACK TO entry")
            place = path.relative_to(workspace.store.root).as_posix()
            _tell(workspace, f"Work of an earlier version cannot be read. It is kept as {place}.")
        db.execute("RELEASE entry")


def _migrate_workspace(workspace: Workspace, folder: Path) -> None:
    steps: dict[str, Callable[[Workspace, Path], None]] = {
        "languages/*.json": _language,
        "dictionaries/*.json": _dictionary,
        "decisions/*.json": _decisions,
        "built/*.npz": _lexicon,
        "runs/*": _run,
    }
    with entry(workspace, folder):
        # A search by pattern would pass over a folder that cannot be entered.
        for part in filter(Path.is_dir, folder.iterdir()):
            with entry(workspace, part):
                list(part.iterdir())
    for pattern, migrate in steps.items():
        for path in files_in(folder, pattern):
            with entry(workspace, path):
                migrate(workspace, path)


def _language(workspace: Workspace, path: Path) -> None:
    workspace.index_language(AddedLanguage(**_fields(path)))


def _dictionary(workspace: Workspace, path: Path) -> None:
    fields = _fields(path)
    dictionary = Dictionary(fields["name"], _pairs(fields["pairs"]), tuple(fields["notes"]))
    workspace.index_dictionary(
        fields["source"], fields["target"], dictionary, fields.get("for_testing")
    )


def _decisions(workspace: Workspace, path: Path) -> None:
    fields = _fields(path)
    project = SavedProject(workspace, fields["source"], fields["target"])
    history = [Decision(step["kind"], _pairs(step["pairs"])) for step in fields["decisions"]]
    if not all(s.kind in get_args(Kind) and (s.pairs or s.kind == "seeds") for s in history):
        raise ValueError("That is no decision.")
    project.index_decisions(history, path.stat().st_mtime_ns)


def _lexicon(workspace: Workspace, path: Path) -> None:
    head, content, store = read_lexicon_head(path), path.read_bytes(), workspace.store
    try:
        file = store.keep_file(lexicon_file(content), content)
    except OSError:  # In a home that is read-only or full, it is read where it lies.
        file = store.index_file(path.relative_to(store.root).as_posix())
    SavedProject(workspace, *head["languages"]).index_lexicon(file, head, path.stat().st_mtime_ns)


def _run(workspace: Workspace, path: Path) -> None:
    with suppress(InputError):  # Such as .DS_Store, which names no run.
        SavedRuns(workspace).index_run(path.name)


def _fields(path: Path) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(path.read_bytes())
    require_format(fields.pop("format"), path.name, 1)
    return fields


def _pairs(pairs: list[list[str]]) -> tuple[Pair, ...]:
    if not all(isinstance(pair, list) and set(map(type, pair)) == {str} for pair in pairs):
        raise ValueError("Those are no pairs of words.")
    return tuple((source, target) for source, target in pairs)


def _recover(store: Store, backed_up: float | None) -> None:
    """List the runs that the index lost, and tell every owner what has happened."""
    local = Workspace(LOCAL, store)
    for path in list(store.unindexed_files()):
        if path.suffix == ".bli":
            _run(local, path.with_suffix(""))
    if backed_up is None:
        loss = (
            "It had no usable backup. The runs were recovered, but added data, decisions and "
            "sweeps may be missing."
        )
    else:
        loss = (
            f"Its backup of {datetime.fromtimestamp(backed_up):%Y-%m-%d %H:%M} is used instead, "
            "so changes of the minute after that may be missing."
        )
    tables = [table for table, names in columns().items() if "owner" in names]
    owners = store.query(" UNION ".join(f"SELECT owner FROM {table}" for table in tables))
    for owner in {LOCAL, *(owner for (owner,) in owners)}:
        _tell(Workspace(owner, store), f"The index of saved work was damaged or missing. {loss}")


def _tell(workspace: Workspace, message: str) -> None:
    with workspace.store.transaction() as db:
        db.execute("INSERT INTO problems VALUES (?, ?)", (workspace.owner, message))
