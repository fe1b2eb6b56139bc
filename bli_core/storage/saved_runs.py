"""The runs that one person has kept."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.evaluation.report import summarise
from bli_core.evaluation.run import Run
from bli_core.storage.run_files import read_head, read_run, unpacked_bytes, write_run
from bli_core.storage.store import Store
from bli_core.storage.workspace import Workspace


@dataclass(frozen=True)
class Listing:
    """A saved run at a glance. `summary` is that of `report.summarise`; `task` is a digest.

    If its file cannot be read, `problem` says why and the rest is empty.
    """

    id: str
    saved: str = ""
    task: str = ""
    size: int = 0
    summary: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None
    imported: bool = False


def stored_run(store: Store, run_id: str) -> Run | None:
    """The run, if anyone has computed it and its files are sound."""
    with suppress(InputError, OSError):
        return read_run(store.run_path(run_id), store.vectors)
    return None


@dataclass(frozen=True)
class SavedRuns:
    """A workspace holds an empty file for each of its runs. The runs are in the store."""

    workspace: Workspace = field(default_factory=Workspace)

    def __contains__(self, run_id: str) -> bool:
        return run_id in self.ids()

    def ids(self) -> list[str]:
        return self.workspace.run_ids()

    def listings(self) -> list[Listing]:
        """Newest first."""
        return sorted(map(self._listing, self.ids()), key=lambda each: each.saved, reverse=True)

    def save(self, run: Run, *, imported: bool = False) -> None:
        """Each file is whole before the next refers to it, so a kill leaves nothing broken."""
        store, sides = self.workspace.store, (run.task.source, run.task.target)
        content = io.BytesIO()
        write_run(run, content, with_vectors=False, imported=imported)
        with store.locked():
            if run.id not in self:
                self.workspace.require_room(content.getbuffer().nbytes, sides)
            try:
                for side in sides:
                    store.keep_vectors(side)
                if stored_run(store, run.id) is None:
                    with atomic_write(store.run_path(run.id)) as file:
                        file.write(content.getbuffer())
            except OSError:
                # A disk that is full should not be left fuller.
                store.drop_unused_vectors(side.digest for side in sides)
                raise
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / run.id).touch()

    def open(self, run_id: str) -> Run:
        self._require(run_id)
        return read_run(self.workspace.store.run_path(run_id), self.workspace.store.vectors)

    def add_file(self, path: Path) -> Run:
        """Keep an exported run. It is named after the file, so it never stands in for a result."""
        self.workspace.require_room(unpacked_bytes(path))
        run = read_run(path)
        with path.open("rb") as file:
            run = replace(run, id=hashlib.file_digest(file, "sha256").hexdigest()[:20])
        self.save(run, imported=True)
        return run

    def delete(self, run_id: str) -> None:
        """Take it off this workspace, and delete the files that nobody else uses."""
        self._require(run_id)
        store, path = self.workspace.store, self.workspace.store.run_path(run_id)
        with store.locked():
            (self._folder / run_id).unlink(missing_ok=True)
            if not any(store.shelves.glob(f"*/runs/{run_id}")):
                # A damaged run cannot say which vectors it needed.
                digests = store.vectors_of_run(run_id) or store.stored_digests()
                path.unlink(missing_ok=True)
                store.drop_unused_vectors(digests)

    @property
    def _folder(self) -> Path:
        return self.workspace.folder / "runs"

    def _require(self, run_id: str) -> None:
        if run_id not in self:
            raise InputError(f"There is no saved run {run_id}.")

    def _upgraded(self, run_id: str, head: dict[str, Any]) -> dict[str, Any]:
        """The head of a format 1 run, with a verdict. That is kept, if the home can be written."""
        store, run = self.workspace.store, self.open(run_id)
        path, imported = store.run_path(run_id), head.get("imported", False)
        with suppress(OSError), store.locked():
            # It may have been deleted since it was read.
            if path.exists():
                with atomic_write(path) as file:
                    write_run(run, file, with_vectors=False, imported=imported, saved=head["saved"])
        return head | {"summary": summarise(run)}

    def _listing(self, run_id: str) -> Listing:
        path = self.workspace.store.run_path(run_id)
        try:
            head = read_head(path)
            if "collapsed" not in head["summary"]:
                head = self._upgraded(run_id, head)
            facts = (head["saved"], head["task"], path.stat().st_size, head["summary"])
            return Listing(run_id, *facts, imported=head.get("imported", False))
        except (InputError, OSError, KeyError) as error:
            reason = str(error) if isinstance(error, InputError) else f"{path.name} cannot be read."
            return Listing(run_id, problem=reason)
