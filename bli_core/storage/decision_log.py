"""A person's seeds and decisions for one direction, kept on their shelf."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import get_args

from bli_core.errors import InputError
from bli_core.lexicon.decisions import Decision, Kind
from bli_core.storage.atomic import atomic_write
from bli_core.storage.shelf import Shelf
from bli_core.storage.store import DAMAGE, FORMAT_VERSION, files_in, require_format


@dataclass(frozen=True)
class DecisionLog:
    """`source` and `target` are the languages' names on `shelf`."""

    shelf: Shelf
    source: str
    target: str

    @property
    def path(self) -> Path:
        key = hashlib.sha256(f"{self.source}\n{self.target}".encode()).hexdigest()[:20]
        return self.shelf.folder / "decisions" / f"{key}.json"

    def read(self) -> tuple[Decision, ...]:
        """Oldest first. A file that cannot be understood raises, so it is never written over."""
        if not files_in(self.path.parent, self.path.name):
            return ()
        try:
            fields = json.loads(self.path.read_bytes())
            require_format(fields["format"], "The file of saved decisions")
            return tuple(_decision(step["kind"], step["pairs"]) for step in fields["decisions"])
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(
                f"The saved decisions from {self.source} to {self.target} cannot be read."
            ) from error

    def add(self, decision: Decision) -> None:
        # Read under the lock, so that two tabs lose none of each other's decisions.
        with self.shelf.store.locked():
            history = self.read()
            self.shelf.require_room(len(json.dumps(asdict(decision))))
            self._write((*history, decision))

    def undo(self) -> None:
        with self.shelf.store.locked():
            self._write(self.read()[:-1])

    def set_aside(self) -> None:
        """Start afresh. The old file stays beside the new one, for mending by hand."""
        with self.shelf.store.locked():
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


def _decision(kind: Kind, pairs: list[list[str]]) -> Decision:
    worded = all(isinstance(pair, list) and set(map(type, pair)) == {str} for pair in pairs)
    if kind not in get_args(Kind) or not worded or not (pairs or kind == "seeds"):
        raise ValueError("That is no decision.")
    return Decision(kind, tuple((source, target) for source, target in pairs))
