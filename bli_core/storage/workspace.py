"""The languages and dictionaries that one person can use: the bundled ones and their own."""

import hashlib
import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import Any

from bli_core.errors import InputError
from bli_core.inputs import bundled
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.limits import format_size
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors
from bli_core.storage.database import file_queries, owned_tables, to_json
from bli_core.storage.store import Store, vectors_file

BUNDLED = "bundled"
LOCAL = "local"
LONGEST_NAME = 60
VISITOR_BYTES = 500_000_000


@dataclass(frozen=True)
class AddedLanguage:
    """`vectors` is the digest under which the store keeps them."""

    name: str
    words: int
    dimension: int
    vectors: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class AddedDictionary:
    """It serves both directions between two languages, given by code or added name.

    `digest` identifies its pairs, which `Workspace.dictionary` reads. `for_testing` says whether it
    was added as test words, and is None where that was not recorded.
    """

    name: str
    source: str
    target: str
    pair_count: int
    digest: str
    notes: tuple[str, ...]
    for_testing: bool | None


@dataclass(frozen=True)
class Workspace:
    """`owner` is "local" for the person at this machine, and a random name for each visitor."""

    owner: str = LOCAL
    store: Store = field(default_factory=Store)

    @property
    def is_visitors(self) -> bool:
        return self.owner != LOCAL

    def require_local(self, action: str) -> None:
        """Refuse a visitor what only the person at this machine may do."""
        if self.is_visitors:
            raise InputError(f"Visitors to a shared server cannot {action}.")

    def write_failure(self, error: OSError) -> str:
        """The local owner is told the path. A visitor learns nothing of the server's folders."""
        place = (not self.is_visitors and error.filename) or "BLI_HOME or the temporary folder"
        return f"Could not write to {place} ({error.strerror})."

    def used_bytes(self) -> int:
        """The size of this workspace's rows and files, whether or not others need the files too."""
        lengths = [
            f"SELECT {' + '.join(f'total(length(CAST({name} AS BLOB)))' for name in names)} "
            f"FROM {table} WHERE owner = ?1"
            for table, names in owned_tables().items()
        ]
        rows = self.store.query(" UNION ALL ".join(lengths), self.owner)
        return int(sum(size for (size,) in rows)) + sum(self._files().values())

    def require_room(self, size: int, vectors: Iterable[Vectors] = ()) -> None:
        """Refuse a visitor `size` more bytes, with these vectors, past `VISITOR_BYTES`."""
        if not self.is_visitors:
            return
        new = [each for each in vectors if vectors_file(each.digest) not in self._files()]
        size += sum(each.matrix.nbytes + len(json.dumps(each.words)) for each in new)
        if size and (used := self.used_bytes()) + size > VISITOR_BYTES:
            raise InputError(
                f"A visitor may keep {format_size(VISITOR_BYTES)} on this server. You use "
                f"{format_size(used)}, and this needs {format_size(size)}. "
                "Delete some runs, dictionaries or data first."
            )

    def added_languages(self) -> dict[str, AddedLanguage]:
        rows = self._select("name, words, dimension, vectors, notes FROM languages")
        return {
            name: AddedLanguage(name, words, dimension, Path(file).stem, tuple(notes))
            for name, words, dimension, file, notes in sorted(rows)
        }

    def added_dictionaries(self) -> dict[str, AddedDictionary]:
        rows = self._select(
            "name, source, target, pair_count, digest, notes, for_testing FROM dictionaries"
        )
        return {
            name: AddedDictionary(name, source, target, size, digest, tuple(notes), for_testing)
            for name, source, target, size, digest, notes, for_testing in sorted(rows)
        }

    def problems(self) -> list[str]:
        """What could not be migrated, and what damage to the index may have lost."""
        return [message for (message,) in self._select("message FROM problems")]

    def report(self, problem: str) -> None:
        self.store.execute("INSERT INTO problems VALUES (?, ?)", self.owner, problem)

    def dismiss_problems(self) -> None:
        self.store.execute("DELETE FROM problems WHERE owner = ?", self.owner)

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

    def paired_languages(self, language: str) -> list[str]:
        """The languages that some dictionary joins to this one."""
        joined = set(bundled.bundled_targets(language))
        for each in self.added_dictionaries().values():
            if language in (each.source, each.target):
                joined |= {each.source, each.target} - {language}
        return [other for other in self.languages() if other in joined]

    def dictionaries(self, source: str, target: str) -> list[str]:
        """The names of the dictionaries that join two languages, the bundled one first."""
        added = self.added_dictionaries().values()
        names = [each.name for each in added if {each.source, each.target} == {source, target}]
        return [BUNDLED, *names] if target in bundled.bundled_targets(source) else names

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
        entry = self.added_dictionaries().get(name)
        if entry is None or {entry.source, entry.target} != {source, target}:
            raise InputError(f"No dictionary named {name} joins {source} and {target}.")
        dictionary = Dictionary(name, _pairs(self.store, entry.digest), entry.notes)
        return dictionary if entry.source == source else dictionary.swapped()

    def add_language(self, name: str, vectors: Vectors) -> None:
        """Keep a copy of the vectors. Adding the same ones again mends a damaged copy."""
        languages = bundled.bundled_languages()
        name = _checked_name(name, [*languages, *languages.values()])
        entry = AddedLanguage(name, len(vectors), vectors.dimension, vectors.digest, vectors.notes)
        with self.store.transaction():
            present = self.added_languages().get(name)
            if present and present.vectors != vectors.digest and self._opens(name):
                raise InputError(f"A language named {name} is there already. Choose another name.")
            self.require_room(0, [vectors])
            self.store.keep_vectors(vectors)
            self.index_language(entry)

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
        with self.store.transaction():
            if name in self.added_dictionaries():
                raise InputError(
                    f"A dictionary named {name} is there already. Choose another name."
                )
            self.require_room(len(to_json([dictionary.pairs, dictionary.notes])))
            self.index_dictionary(source, target, replace(dictionary, name=name), for_testing)

    def keep_dictionary(
        self, source: str, target: str, dictionary: Dictionary, for_testing: bool | None = None
    ) -> str:
        """Add it under a free name like its own, unless its pairs are here. Returns the name."""
        for name in self.dictionaries(source, target):
            if self.dictionary(name, source, target).pairs == dictionary.pairs:
                if for_testing and name != BUNDLED:
                    sql = "UPDATE dictionaries SET for_testing = 1 WHERE owner = ? AND name = ?"
                    self.store.execute(sql, self.owner, name)
                return name
        name = self.free_name(dictionary.name)
        self.add_dictionary(name, source, target, dictionary, for_testing)
        return name

    def remove_language(self, name: str) -> None:
        """Its dictionaries serve again if the name returns. Runs and projects stay whole."""
        self.store.execute("DELETE FROM languages WHERE owner = ? AND name = ?", self.owner, name)

    def remove_dictionary(self, name: str) -> None:
        self.store.execute(
            "DELETE FROM dictionaries WHERE owner = ? AND name = ?", self.owner, name
        )

    def index_language(self, entry: AddedLanguage) -> None:
        """List a language whose vectors are in the store, with no check of its name or size."""
        file = self.store.index_file(vectors_file(entry.vectors))
        row = (entry.name, entry.words, entry.dimension, file, to_json(entry.notes))
        self.store.execute(
            "INSERT OR REPLACE INTO languages VALUES (?, ?, ?, ?, ?, ?)", self.owner, *row
        )

    def index_dictionary(
        self, source: str, target: str, dictionary: Dictionary, for_testing: bool | None
    ) -> None:
        """Keep a dictionary, with no check of its name or size."""
        pairs, notes = to_json(dictionary.pairs), to_json(dictionary.notes)
        digest = hashlib.sha256(pairs.encode()).hexdigest()[:20]
        row = (dictionary.name, source, target, len(dictionary.pairs), digest, notes, for_testing)
        self.store.execute(
            "INSERT INTO dictionaries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self.owner, *row, pairs
        )

    def _opens(self, language: str) -> bool:
        with suppress(InputError):
            return bool(self.vectors(language))
        return False

    def _files(self) -> dict[str, int]:
        """The size of each file that this workspace's rows refer to."""
        used = " UNION ".join(f"{query} WHERE owner = ?1" for query in file_queries())
        return dict(self.store.query(f"SELECT * FROM files WHERE path IN ({used})", self.owner))

    def _select(self, what: str) -> list[Any]:
        return self.store.query(f"SELECT {what} WHERE owner = ?", self.owner)


@lru_cache(maxsize=32)
def _pairs(store: Store, digest: str) -> tuple[Pair, ...]:
    for (pairs,) in store.query("SELECT pairs FROM dictionaries WHERE digest = ? LIMIT 1", digest):
        return tuple(map(tuple, pairs))
    raise InputError("That dictionary has just been removed.")


def _checked_name(name: str, reserved: list[str]) -> str:
    name = name.strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Give it a name of 1 to {LONGEST_NAME} printable characters.")
    if caseless(name) in map(caseless, reserved):
        raise InputError(f"The name {name} belongs to bundled data. Choose another.")
    return name
