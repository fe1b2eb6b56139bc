"""The last dictionary that was built for a project, as one .npz file. Nothing is pickled."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import Ranking
from bli_core.storage.store import DAMAGE, FORMAT_VERSION, HEAD, file_version, require_format
from bli_core.storage.workspace import Workspace


@dataclass(frozen=True)
class BuiltDictionary:
    """It names its vectors by digest, so it outlasts the removal or change of a language."""

    workspace: Workspace
    path: Path

    def write(self, lexicon: Lexicon) -> None:
        """Keep the ranking. The decisions have a file of their own."""
        sides, fields = (lexicon.source, lexicon.target), asdict(lexicon.ranking)
        arrays: dict[str, Any] = {
            name: value for name, value in fields.items() if isinstance(value, np.ndarray)
        }
        head = {
            "format": FORMAT_VERSION,
            "languages": [side.name for side in sides],
            "vectors": [side.digest for side in sides],
            "words": len(lexicon.source),
            "ranking": {name: value for name, value in fields.items() if name not in arrays},
        }
        content = io.BytesIO()
        np.savez(content, **arrays)
        with zipfile.ZipFile(content, "a") as archive:
            archive.writestr(HEAD, json.dumps(head))
        store = self.workspace.store
        with store.locked():
            earlier = file_version(self.path)
            growth = content.getbuffer().nbytes - (earlier.size if earlier else 0)
            self.workspace.require_room(max(growth, 0), sides)
            # Afterwards either the earlier vectors or, if the disk was full, the new may be unused.
            digests = [*store.vectors_named_in(self.path), *(side.digest for side in sides)]
            try:
                for side in sides:
                    store.keep_vectors(side)
                with atomic_write(self.path) as file:
                    file.write(content.getbuffer())
            finally:
                store.drop_unused_vectors(digests)

    def read(self, at_hand: Iterable[Vectors] = ()) -> Lexicon:
        """Vectors that are `at_hand` are not read again."""
        known = {(each.name, each.digest): each for each in at_hand}
        with self._opened() as (archive, head):
            source, target = (
                known.get((name, digest)) or self.workspace.store.vectors(digest).named(name)
                for name, digest in zip(head["languages"], head["vectors"], strict=True)
            )
            # Read whole, so that the checksum is tested before NumPy trusts the header.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
                if name != HEAD
            }
            fields = head["ranking"] | arrays | {"notes": tuple(head["ranking"]["notes"])}
            return Lexicon(source, target, Ranking(**fields))

    def outline(self) -> tuple[str, str, int]:
        """The two languages' names and the number of words, without reading the arrays."""
        with self._opened() as (_, head):
            source, target = head["languages"]
            return source, target, head["words"]

    def delete(self) -> None:
        store = self.workspace.store
        with store.locked():
            # A damaged file cannot say which vectors it needed.
            digests = store.vectors_named_in(self.path) or store.stored_digests()
            self.path.unlink(missing_ok=True)
            store.drop_unused_vectors(digests)

    @contextmanager
    def _opened(self) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
        try:
            with zipfile.ZipFile(self.path) as archive:
                head = json.loads(archive.read(HEAD))
                require_format(head["format"], "The saved dictionary")
                yield archive, head
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(
                "The saved dictionary cannot be read. Build it again: the known pairs and the "
                "decisions are kept apart from it."
            ) from error
