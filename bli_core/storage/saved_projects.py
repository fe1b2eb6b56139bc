"""A workspace's projects. Each is one direction: its decisions, and the last lexicon built."""

import hashlib
import io
import json
import time
import zipfile
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from bli_core.inputs.bundled import bundled_languages
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.decisions import Decision, listed_seeds
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import Ranking
from bli_core.storage.archives import HEAD, opened_archive, read_array
from bli_core.storage.database import to_json
from bli_core.storage.store import stored_name, vectors_file
from bli_core.storage.workspace import Workspace

LEXICON_FORMAT = 1
_OF_PROJECT = "WHERE owner = ? AND source = ? AND target = ?"


@dataclass(frozen=True)
class SavedProject:
    """`source` and `target` are the languages' names in `workspace`."""

    workspace: Workspace
    source: str
    target: str

    @property
    def title(self) -> str:
        names = bundled_languages()
        return " to ".join(names.get(name, name) for name in (self.source, self.target))

    def history(self) -> tuple[Decision, ...]:
        """The decisions, oldest first."""
        return tuple(_steps(self, self._column("changed")).values())

    def decide(self, decision: Decision) -> None:
        """The same decision twice in a row is one, as a double click means it."""
        with self.workspace.store.transaction():
            if self.history()[-1:] != (decision,):
                self.workspace.require_room(len(to_json(decision.pairs)))
                self.index_decisions([decision], time.time_ns())

    def undo(self, seen: tuple[Decision, ...]) -> None:
        """Remove the last step of the history that a person has `seen`, if it is still there."""
        with self.workspace.store.transaction() as db:
            steps = _steps(self, self._column("changed"))
            same = [number for number, step in steps.items() if step == seen[-1]]
            if len(same) >= (repeats := seen.count(seen[-1])):
                db.execute("DELETE FROM decisions WHERE id = ?", (same[repeats - 1],))
                self._touch(time.time_ns())

    def lexicon_path(self) -> Path | None:
        """The file of the last build, if there is one. Each build has its own."""
        file = self._column("file")
        return self.workspace.store.root / file if file else None

    def save_lexicon(self, lexicon: Lexicon) -> None:
        """Keep the ranking. It names its vectors by digest, so it outlasts its languages."""
        sides, fields = (lexicon.source, lexicon.target), vars(lexicon.ranking)
        arrays: dict[str, Any] = {
            name: value for name, value in fields.items() if isinstance(value, np.ndarray)
        }
        head = {
            "format": LEXICON_FORMAT,
            "languages": [side.name for side in sides],
            "vectors": [side.digest for side in sides],
            "words": len(lexicon.source),
            "ranking": {name: value for name, value in fields.items() if name not in arrays},
        }
        np.savez(buffer := io.BytesIO(), **arrays)
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.writestr(HEAD, json.dumps(head))
        store, content = self.workspace.store, buffer.getvalue()
        with store.transaction():
            earlier = self._column("(SELECT bytes FROM files WHERE path = file)") or 0
            self.workspace.require_room(max(len(content) - earlier, 0), sides)
            for side in sides:
                store.keep_vectors(side)
            store.keep_file(file := lexicon_file(content), content)
            self.index_lexicon(file, head, time.time_ns())

    def read_lexicon(self, path: Path, at_hand: Iterable[Vectors] = ()) -> Lexicon:
        """The build at `lexicon_path`. Vectors that are `at_hand` are not read again."""
        known = {(each.name, each.digest): each for each in at_hand}
        with opened_lexicon(path) as (archive, head):
            source, target = (
                known.get((name, digest)) or self.workspace.store.vectors(digest).named(name)
                for name, digest in zip(head["languages"], head["vectors"], strict=True)
            )
            members = set(archive.namelist()) - {HEAD}
            arrays = {name.removesuffix(".npy"): read_array(archive, name) for name in members}
            fields = head["ranking"] | arrays | {"notes": tuple(head["ranking"]["notes"])}
            return Lexicon(source, target, Ranking(**fields))

    def delete(self) -> None:
        self.workspace.store.execute(f"DELETE FROM projects {_OF_PROJECT}", *self._key)

    def index_decisions(self, decisions: Iterable[Decision], changed: int) -> None:
        """Append decisions inside a transaction, with no check of their size."""
        self._touch(changed)
        for step in decisions:
            row = (*self._key, step.kind, to_json(step.pairs))
            self.workspace.store.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)", *row)

    def index_lexicon(self, file: str, head: dict[str, Any], changed: int) -> None:
        """Make a stored file the last build, inside a transaction."""
        self._touch(changed)
        store, columns = self.workspace.store, "words, file, source_vectors, target_vectors"
        files = map(store.index_file, [file, *map(vectors_file, head["vectors"])])
        sql = f"UPDATE projects SET ({columns}) = (?, ?, ?, ?) {_OF_PROJECT}"
        store.execute(sql, head["words"], *files, *self._key)

    @property
    def _key(self) -> tuple[str, str, str]:
        return self.workspace.owner, self.source, self.target

    def _column(self, name: str) -> Any:
        rows = self.workspace.store.query(f"SELECT {name} FROM projects {_OF_PROJECT}", *self._key)
        return rows[0][0] if rows else None

    def _touch(self, changed: int) -> None:
        """`changed` rises at every change, whatever the clock does, since `_steps` relies on it."""
        sql = (
            "INSERT INTO projects (owner, source, target, changed) VALUES (?, ?, ?, ?) ON CONFLICT "
            "(owner, source, target) DO UPDATE SET changed = max(changed + 1, excluded.changed)"
        )
        self.workspace.store.execute(sql, *self._key, changed)


@dataclass(frozen=True)
class ProjectListing:
    """`changed` is in nanoseconds since 1970. `words` is 0 until a dictionary has been built."""

    project: SavedProject
    changed: int
    words: int
    known_pairs: int
    decisions: int


def project_listings(workspace: Workspace) -> dict[tuple[str, str], ProjectListing]:
    """The projects that hold anything, by their two languages' names."""
    listings = {}
    for source, target, changed, words in workspace.store.query(
        "SELECT source, target, changed, words FROM projects WHERE owner = ?", workspace.owner
    ):
        project = SavedProject(workspace, source, target)
        if (history := tuple(_steps(project, changed).values())) or words:
            counts = len(listed_seeds(history)), sum(step.kind != "seeds" for step in history)
            listings[source, target] = ProjectListing(project, changed, words, *counts)
    return listings


def lexicon_file(content: bytes) -> str:
    return stored_name("lexicons", hashlib.sha256(content).hexdigest()[:20], ".npz")


def opened_lexicon(path: Path) -> AbstractContextManager[tuple[zipfile.ZipFile, dict[str, Any]]]:
    if_damaged = (
        "The saved dictionary cannot be read. Build it again: the known pairs and the decisions "
        "are kept apart from it."
    )
    return opened_archive(path, LEXICON_FORMAT, if_damaged)


@lru_cache(maxsize=32)
def _steps(project: SavedProject, changed: int | None) -> dict[int, Decision]:
    """The decisions by their number. `changed` only tells the cache when to read them again."""
    sql = f"SELECT id, kind, pairs FROM decisions {_OF_PROJECT} ORDER BY id"
    rows = project.workspace.store.query(sql, *project._key)
    return {number: Decision(kind, tuple(map(tuple, pairs))) for number, kind, pairs in rows}
