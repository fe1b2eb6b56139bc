"""The runs that one person has kept."""

import hashlib
import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bli_core.errors import InputError
from bli_core.evaluation.report import summarise
from bli_core.evaluation.run import Run
from bli_core.storage.database import to_json
from bli_core.storage.run_files import read_head, read_run, unpacked_bytes, write_run
from bli_core.storage.store import Store, stored_name, vectors_file
from bli_core.storage.workspace import Workspace


@dataclass(frozen=True)
class Listing:
    """A saved run at a glance. `summary` is that of `summarise`, and `task` is the task's digest.

    If its file cannot be read, `problem` says why and the rest is empty.
    """

    id: str
    saved: str = ""
    task: str = ""
    imported: bool = False
    summary: dict[str, Any] = field(default_factory=dict, repr=False)
    problem: str | None = None


def run_file(run_id: str) -> str:
    return stored_name("runs", run_id, ".bli")


def stored_run(store: Store, run_id: str) -> Run | None:
    """The run, if anyone has computed it and its files are sound."""
    with suppress(InputError, OSError):
        return read_run(store.root / run_file(run_id), store.vectors)
    return None


@dataclass(frozen=True)
class SavedRuns:
    """The runs that are kept under `BLI_HOME`, which the app and `bli runs` list too.

    Parameters
    ----------
    workspace : Workspace, optional
        Whose runs they are. The default is the person at this machine.

    Examples
    --------
    >>> from bli_core import SavedRuns, load_task, run_method
    >>> run = run_method(load_task("es", "pt", seeds=100, vocabulary=300), "procrustes")
    >>> saved = SavedRuns()
    >>> saved.save(run)
    >>> saved.open(run.id).accuracy == run.accuracy
    True
    >>> saved.delete(run.id)
    """

    workspace: Workspace = field(default_factory=Workspace)

    def __repr__(self) -> str:
        return f"<SavedRuns: {len(self.ids()):,} in {self.workspace.store.root}>"

    def __contains__(self, run_id: str) -> bool:
        return run_id in self.ids()

    def ids(self) -> list[str]:
        """The identifiers of the runs."""
        sql = "SELECT id FROM runs WHERE owner = ? ORDER BY id"
        return [run_id for (run_id,) in self.workspace.store.query(sql, self.workspace.owner)]

    def listings(self) -> list[Listing]:
        """Each run's `id`, date `saved` and `summary`, newest first. No array is read."""
        rows = self.workspace.store.query(
            "SELECT id, saved, task, imported, summary FROM runs WHERE owner = ? "
            "ORDER BY saved DESC, id",
            self.workspace.owner,
        )
        return [self._checked(Listing(*row)) for row in rows]

    def save(self, run: Run, *, imported: bool = False) -> None:
        """Keep a run with its vectors. Saving it again mends damaged files."""
        store, sides = self.workspace.store, (run.task.source, run.task.target)
        write_run(run, content := io.BytesIO(), with_vectors=False, imported=imported)
        with store.transaction():
            if run.id not in self:
                self.workspace.require_room(content.getbuffer().nbytes, sides)
            for side in sides:
                store.keep_vectors(side)
            if stored_run(store, run.id) is None:
                store.keep_file(run_file(run.id), content.getbuffer())
            self.index_run(run.id)

    def open(self, run_id: str) -> Run:
        """The run with this identifier. One that is absent or damaged raises `InputError`."""
        self._require(run_id)
        store = self.workspace.store
        return read_run(store.root / run_file(run_id), store.vectors)

    def add_file(self, path: Path | str) -> Run:
        """Keep an exported run under a new identifier, so that it never stands in for a result."""
        self.workspace.require_room(unpacked_bytes(path := Path(path)))
        run = read_run(path)
        with path.open("rb") as file:
            run = replace(run, id=hashlib.file_digest(file, "sha256").hexdigest()[:20])
        self.save(run, imported=True)
        return run

    def delete(self, run_id: str) -> None:
        """Delete a run, and those of its files that nothing else needs."""
        self._require(run_id)
        sql = "DELETE FROM runs WHERE owner = ? AND id = ?"
        self.workspace.store.execute(sql, self.workspace.owner, run_id)

    def index_run(self, run_id: str) -> None:
        """List a run whose file is in the store, even if that cannot be read."""
        store, file = self.workspace.store, run_file(run_id)
        with store.transaction() as db:
            facts: list[object] = [None] * 6
            with suppress(InputError, OSError, KeyError):
                head = read_head(store.root / file)
                facts = [store.index_file(vectors_file(digest)) for digest in head["vectors"]]
                facts += head["saved"], head["task"], head["imported"], to_json(head["summary"])
            row = (self.workspace.owner, run_id, store.index_file(file), *facts)
            db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _require(self, run_id: str) -> None:
        if run_id not in self:
            raise InputError(f"There is no saved run {run_id}.")

    def _checked(self, listing: Listing) -> Listing:
        """The listing, unless the end of its file shows damage or its summary is incomplete."""
        store, file = self.workspace.store, run_file(listing.id)
        if "collapsed" in (listing.summary or ()) and zipfile.is_zipfile(store.root / file):
            return listing
        try:
            run, head = self.open(listing.id), read_head(store.root / file)
        except InputError as error:
            return Listing(listing.id, problem=str(error))
        # A run of format 1 has not been checked for collapse. That is slow, so the answer is kept.
        dated = {"imported": head["imported"], "saved": head["saved"]}
        write_run(run, content := io.BytesIO(), with_vectors=False, **dated)
        with suppress(InputError, OSError), store.transaction():
            self._require(listing.id)  # It may have been deleted since it was read.
            store.keep_file(file, content.getbuffer())
            self.index_run(listing.id)
        return Listing(listing.id, task=head["task"], summary=summarise(run), **dated)
