"""The languages and dictionaries that one person can use: the bundled ones and their own."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs import bundled
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import format_size
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors
from bli_core.storage.store import BUILT_FILES, Store, files_in
from bli_core.storage.workspace_entries import (
    AddedDictionary,
    AddedLanguage,
    Entry,
    encoded,
    entry_path,
    read_entries,
)

BUNDLED = "bundled"
LOCAL = "local"
LONGEST_NAME = 60
VISITOR_BYTES = 500_000_000


@dataclass(frozen=True)
class Workspace:
    """`owner` is "local" for the person at this machine, and a random name for each visitor."""

    owner: str = LOCAL
    store: Store = field(default_factory=Store)

    @property
    def folder(self) -> Path:
        return self.store.shelves / self.owner

    @property
    def is_visitors(self) -> bool:
        return self.owner != LOCAL

    def require_local(self, action: str) -> None:
        """Refuse a visitor what only the person at this machine may do."""
        if self.is_visitors:
            raise InputError(f"Visitors to a shared server cannot {action}.")

    def run_ids(self) -> list[str]:
        names = (marker.name for marker in files_in(self.folder, "runs/*"))
        return [name for name in names if name.isascii() and name.isalnum() and len(name) <= 64]

    def used_bytes(self) -> int:
        """The size of every file that this workspace needs, whether or not others need it too."""
        return _total_size(self._files())

    def require_room(self, size: int, vectors: Iterable[Vectors] = ()) -> None:
        """Refuse a visitor `size` more bytes, with these vectors, past `VISITOR_BYTES`."""
        if not self.is_visitors:
            return
        files = self._files()
        new = [each for each in vectors if self.store.vectors_path(each.digest) not in files]
        size += sum(each.matrix.nbytes + len(json.dumps(each.words)) for each in new)
        if size and (used := _total_size(files)) + size > VISITOR_BYTES:
            raise InputError(
                f"A visitor may keep {format_size(VISITOR_BYTES)} on this server. You use "
                f"{format_size(used)}, and this needs {format_size(size)}. "
                "Delete some runs, dictionaries or data first."
            )

    def added_languages(self) -> dict[str, AddedLanguage]:
        return read_entries(self.folder, AddedLanguage)[0]

    def added_dictionaries(self) -> dict[str, AddedDictionary]:
        return read_entries(self.folder, AddedDictionary)[0]

    def problems(self) -> list[str]:
        """Why some entries cannot be read. They are left as they are."""
        return list(self._unreadable().values())

    def discard_unreadable(self) -> None:
        """Delete the entries that `problems` names, and the vectors that only they needed."""
        with self.store.locked():
            for path in self._unreadable():
                path.unlink()
            self.store.drop_unused_vectors(self.store.stored_digests())

    def free_name(self, wanted: str, taken: Iterable[str] = ()) -> str:
        """An acceptable name like `wanted` that no language or dictionary here has."""
        stem = "".join(filter(str.isprintable, wanted)).strip()[: LONGEST_NAME - 6].strip()
        languages = self.languages()
        names = [*taken, BUNDLED, *languages, *languages.values(), *self.added_dictionaries()]
        used = {"", *map(caseless, names)}
        numbered = (f"{stem} ({number})".strip() for number in count(2))
        return next(name for name in chain([stem], numbered) if caseless(name) not in used)

    def name_for_vectors(self, vectors: Vectors, wanted: str, taken: Collection[str] = ()) -> str:
        """The name that these vectors have here already, or else a free one like `wanted`."""
        for name, entry in self.added_languages().items():
            if entry.vectors == vectors.digest and name not in taken:
                return name
        return self.free_name(wanted, taken)

    def languages(self) -> dict[str, str]:
        """What to call each language, by its bundled code or added name."""
        return bundled.bundled_languages() | {name: name for name in self.added_languages()}

    def partners(self, language: str) -> list[str]:
        """The languages that some dictionary joins to this one."""
        joined = set(bundled.bundled_partners(language))
        for each in self.added_dictionaries().values():
            if language in (each.source, each.target):
                joined |= {each.source, each.target} - {language}
        return [other for other in self.languages() if other in joined]

    def dictionaries(self, source: str, target: str) -> list[str]:
        """The names of the dictionaries that join two languages, the bundled one first."""
        added = self.added_dictionaries().values()
        names = [each.name for each in added if {each.source, each.target} == {source, target}]
        return [BUNDLED, *names] if target in bundled.bundled_partners(source) else names

    def vectors(self, language: str) -> Vectors:
        if language in bundled.bundled_languages():
            return bundled.bundled_vectors(language)
        if (entry := self.added_languages().get(language)) is None:
            raise InputError(f"There is no language named {language}.")
        try:
            return self.store.vectors(entry.vectors).named(entry.name, entry.notes)
        except InputError as error:
            raise InputError(
                f"The saved vectors of {language} cannot be read. Add its file again, by that name."
            ) from error

    def dictionary(self, name: str, source: str, target: str) -> Dictionary:
        if name == BUNDLED:
            return bundled.bundled_dictionary(source, target)
        if name not in self.dictionaries(source, target):
            raise InputError(f"No dictionary named {name} joins {source} and {target}.")
        entry = self.added_dictionaries()[name]
        dictionary = Dictionary(name, entry.pairs, entry.notes)
        return dictionary if entry.source == source else dictionary.swapped()

    def add_language(self, name: str, vectors: Vectors) -> None:
        """Keep a copy of the vectors. Adding the same ones again mends a damaged copy."""
        languages = bundled.bundled_languages()
        name = _checked_name(name, [*languages, *languages.values()])
        entry = AddedLanguage(name, len(vectors), vectors.dimension, vectors.digest, vectors.notes)
        with self.store.locked():
            present = self.added_languages().get(name)
            differs = present is not None and present.vectors != vectors.digest
            if differs and self._opens(name):
                raise InputError(f"A language named {name} is there already. Choose another name.")
            self.require_room(0, [vectors])
            self.store.keep_vectors(vectors)
            self._write(entry)

    def add_dictionary(
        self,
        name: str,
        source: str,
        target: str,
        dictionary: Dictionary,
        for_testing: bool | None = None,
    ) -> None:
        name = _checked_name(name, [BUNDLED])
        if source == target or not {source, target} <= self.languages().keys():
            raise InputError("A dictionary must join two different languages that are present.")
        with self.store.locked():
            if name in self.added_dictionaries():
                raise InputError(
                    f"A dictionary named {name} is there already. Choose another name."
                )
            self._write(
                AddedDictionary(
                    name, source, target, dictionary.pairs, dictionary.notes, for_testing
                )
            )

    def keep_dictionary(
        self, source: str, target: str, dictionary: Dictionary, for_testing: bool | None = None
    ) -> str:
        """Add it under a free name like its own, unless its pairs are here. Returns the name."""
        for name in self.dictionaries(source, target):
            if self.dictionary(name, source, target).pairs == dictionary.pairs:
                if for_testing and name != BUNDLED:
                    with self.store.locked():
                        self._write(replace(self.added_dictionaries()[name], for_testing=True))
                return name
        name = self.free_name(dictionary.name)
        self.add_dictionary(name, source, target, dictionary, for_testing)
        return name

    def remove_language(self, name: str) -> None:
        """Its dictionaries serve again if the name returns. Runs and projects stay whole."""
        with self.store.locked():
            if (entry := self.added_languages().get(name)) is not None:
                entry_path(self.folder, AddedLanguage, name).unlink()
                self.store.drop_unused_vectors([entry.vectors])

    def remove_dictionary(self, name: str) -> None:
        entry_path(self.folder, AddedDictionary, name).unlink(missing_ok=True)

    def _opens(self, language: str) -> bool:
        with suppress(InputError):
            return bool(self.vectors(language))
        return False

    def _files(self) -> set[Path]:
        run_ids, built = self.run_ids(), files_in(self.folder, BUILT_FILES)
        digests = {entry.vectors for entry in self.added_languages().values()}
        digests.update(*map(self.store.vectors_of_run, run_ids))
        digests.update(*map(self.store.vectors_named_in, built))
        return {
            *built,
            *files_in(self.folder, "*/*.json"),
            *files_in(self.folder, "sweeps/*/*"),
            *map(self.store.run_path, run_ids),
            *map(self.store.vectors_path, digests),
        }

    def _unreadable(self) -> dict[Path, str]:
        return (
            read_entries(self.folder, AddedLanguage)[1]
            | read_entries(self.folder, AddedDictionary)[1]
        )

    def _write(self, entry: Entry) -> None:
        content = encoded(entry)
        if isinstance(entry, AddedDictionary):
            self.require_room(len(content))
        with atomic_write(entry_path(self.folder, type(entry), entry.name)) as file:
            file.write(content)


def _total_size(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(OSError):
            total += path.stat().st_size
    return total


def _checked_name(name: str, reserved: list[str]) -> str:
    name = name.strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Give it a name of 1 to {LONGEST_NAME} printable characters.")
    if caseless(name) in map(caseless, reserved):
        raise InputError(f"The name {name} belongs to bundled data. Choose another.")
    return name
