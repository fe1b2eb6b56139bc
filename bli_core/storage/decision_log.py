"""A person's seeds and decisions for one direction, kept in their workspace."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import get_args

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.lexicon.decisions import Decision, Kind
from bli_core.storage.store import DAMAGE, FORMAT_VERSION, FileVersion, file_version, require_format
from bli_core.storage.workspace import Workspace


@dataclass(frozen=True)
class DecisionLog:
    """`source` and `target` are the languages' names in `workspace`."""

    workspace: Workspace
    source: str
    target: str

    @property
    def path(self) -> Path:
        key = hashlib.sha256(f"{self.source}\n{self.target}".encode()).hexdigest()[:20]
        return self.workspace.folder / "decisions" / f"{key}.json"

    def read(self) -> tuple[Decision, ...]:
        """Oldest first. A file that cannot be understood raises, so it is never written over."""
        return read_log(self.path)[2] if file_version(self.path) else ()

    def add(self, decision: Decision) -> None:
        """The same decision twice in a row is one, as a double click means it."""
        # Read under the lock, so that two tabs lose none of each other's decisions.
        with self.workspace.store.locked():
            history = self.read()
            if history[-1:] != (decision,):
                self.workspace.require_room(len(json.dumps(asdict(decision))))
                self._write((*history, decision))

    def undo(self, seen: tuple[Decision, ...]) -> None:
        """Remove the last step of the history that a person has `seen`, if it is still there."""
        with self.workspace.store.locked():
            history = self.read()
            places = [place for place, step in enumerate(history) if step == seen[-1]]
            if len(places) >= (repeats := seen.count(seen[-1])):
                place = places[repeats - 1]
                self._write(history[:place] + history[place + 1 :])

    def delete(self) -> None:
        with self.workspace.store.locked():
            self.path.unlink(missing_ok=True)

    def set_aside(self) -> None:
        """Start afresh. The old file stays beside the new one, for mending by hand."""
        with self.workspace.store.locked():
            self.path.replace(self.path.with_suffix(".damaged"))

    def _write(self, history: tuple[Decision, ...]) -> None:
        fields = {
            "format": FORMAT_VERSION,
            "source": self.source,
            "target": self.target,
            "decisions": [{"kind": step.kind, "pairs": step.pairs} for step in history],
        }
        with atomic_write(self.path) as file:
            file.write(json.dumps(fields, ensure_ascii=False).encode())


def read_log(path: Path) -> tuple[str, str, tuple[Decision, ...]]:
    """The two languages' names, and the decisions."""
    return _read_log(path, file_version(path))


@lru_cache(maxsize=32)
def _read_log(path: Path, version: FileVersion | None) -> tuple[str, str, tuple[Decision, ...]]:
    try:
        fields = json.loads(path.read_bytes())
        require_format(fields["format"], "The file of saved decisions")
        history = tuple(_decision(step["kind"], step["pairs"]) for step in fields["decisions"])
        return str(fields["source"]), str(fields["target"]), history
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("The saved decisions for these languages cannot be read.") from error


def _decision(kind: Kind, pairs: list[list[str]]) -> Decision:
    worded = all(isinstance(pair, list) and set(map(type, pair)) == {str} for pair in pairs)
    if kind not in get_args(Kind) or not worded or not (pairs or kind == "seeds"):
        raise ValueError("That is no decision.")
    return Decision(kind, tuple((source, target) for source, target in pairs))
