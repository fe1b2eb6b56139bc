"""Making a home's index when it is absent or damaged: from its backup, from format 1, or anew.

It is made in memory and takes its place whole, and no work is deleted, so a kill costs nothing.
"""

import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from functools import lru_cache

from bli_core.errors import InputError
from bli_core.storage import database
from bli_core.storage.migration import KEPT_FOLDER, OLD_FOLDER, migrate
from bli_core.storage.saved_runs import SavedRuns
from bli_core.storage.store import Store, files_in
from bli_core.storage.workspace import LOCAL, Workspace


def mend(store: Store) -> bool:
    """Make the index unless a sound one is there, and say whether it had to. Hold the lock."""
    if database.is_sound(store.index):
        return False
    old = store.root / OLD_FOLDER
    if old.is_dir() and not (store.root / KEPT_FOLDER).exists():
        old.rename(store.root / KEPT_FOLDER)
    if not old.exists():
        # With a file in its folder's place, an earlier version says that it cannot save. It would
        # otherwise keep work that the index never lists, and delete vectors that it thinks unused.
        old.touch()
    with closing(_rebuilt(store)) as db, store.using(db):
        # Files that the new index does not know are kept where a person can find them.
        aside = store.root / "set-aside" / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        for path in (*store.unindexed_files(), *files_in(store.root, f"{store.index.name}*")):
            aside.mkdir(parents=True, exist_ok=True)
            path.rename(aside / path.name)
        database.save_as(db, store.index)
        with suppress(OSError):
            database.save_as(db, store.backup)
            # Zeros are an empty journal. Its room lets work be deleted once the disk is full.
            (store.root / f"{store.index.name}-journal").write_bytes(bytes(1 << 17))
    return True


def mend_for_reading(store: Store) -> sqlite3.Connection | None:
    """None once the index can be read. Where none can be written, one in memory."""
    changes = []
    for name in (store.index.name, store.backup.name, "store", OLD_FOLDER, KEPT_FOLDER):
        with suppress(OSError):
            changes.append((name, (store.root / name).stat().st_ctime_ns))
    return _mended_or_in_memory(store, tuple(changes))


@lru_cache(maxsize=4)
def _mended_or_in_memory(store: Store, changes: tuple[object, ...]) -> sqlite3.Connection | None:
    """`changes` is empty for a home without work, and tells the cache when to try again."""
    if not changes:
        return database.in_memory()
    try:
        with suppress(OSError, *database.CORRUPTION), database.opened(store.index):
            pass  # Even in a read-only home, a later format must not be taken for damage.
        with store.lock():
            mend(store)
    except OSError:
        return _rebuilt(store)
    except InputError as later_format:
        with store.using(db := database.in_memory()):
            Workspace(LOCAL, store).report(str(later_format))
        return db
    return None


def _rebuilt(store: Store) -> sqlite3.Connection:
    db, backed_up = database.in_memory(), None
    with suppress(OSError, InputError):
        if database.is_sound(store.backup):
            with database.opened(store.backup) as backup:
                backup.backup(db)
            backed_up = datetime.fromtimestamp(store.backup.stat().st_mtime)
    with store.using(db), db:
        db.execute("BEGIN")
        migrated = not backed_up and migrate(store)
        if files_in(store.root, "index.*") or (not migrated and store.unindexed_files()):
            _recover(store, backed_up)
    return db


def _recover(store: Store, backed_up: datetime | None) -> None:
    """Give the local owner the runs that the index lost, and tell everyone what has happened."""
    for path in store.unindexed_files():
        if path.suffix == ".bli":
            with suppress(InputError):
                SavedRuns(Workspace(LOCAL, store)).index_run(path.stem)
    loss = (
        f"Its backup of {backed_up:%Y-%m-%d %H:%M} has taken its place, so up to a minute of "
        "later changes may be missing."
        if backed_up
        else "It had no usable backup. The runs have been recovered, but added data, decisions "
        "and sweeps may be missing."
    )
    owners = " UNION ".join(f"SELECT owner FROM {table}" for table in database.owned_tables())
    for (owner,) in store.query(f"{owners} UNION SELECT ?", LOCAL):
        Workspace(owner, store).report(f"The index of saved work was damaged or unreadable. {loss}")
