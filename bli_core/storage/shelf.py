"""The languages and dictionaries that one person can use: the bundled ones and their own."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from bli_core.errors import InputError
from bli_core.inputs import bundled
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors, caseless
from bli_core.storage.atomic import atomic_write
from bli_core.storage.store import FORMAT_VERSION, Store, require_format

BUNDLED = "bundled"
LONGEST_NAME = 60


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
    """It serves both directions between two languages, given by code or added name."""

    name: str
    source: str
    target: str
    pairs: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]


Entry = TypeVar("Entry", AddedLanguage, AddedDictionary)
_FOLDERS = {AddedLanguage: "languages", AddedDictionary: "dictionaries"}


@dataclass(frozen=True)
class Shelf:
    """`owner` is "local" for the person at this machine, and a random name for each visitor."""

    owner: str = "local"
    store: Store = field(default_factory=Store)

    @property
    def folder(self) -> Path:
        return self.store.shelves / self.owner

    def added_languages(self) -> dict[str, AddedLanguage]:
        return self._entries(AddedLanguage)[0]

    def added_dictionaries(self) -> dict[str, AddedDictionary]:
        return self._entries(AddedDictionary)[0]

    def problems(self) -> list[str]:
        """Why some entries cannot be read. They are left as they are."""
        return self._entries(AddedLanguage)[1] + self._entries(AddedDictionary)[1]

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
            return replace(self.store.vectors(entry.vectors), name=entry.name, notes=entry.notes)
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
            if present is not None and present.vectors != vectors.digest:
                raise InputError(f"A language named {name} is there already. Choose another name.")
            self.store.keep_vectors(vectors)
            self._write(entry)

    def add_dictionary(self, name: str, source: str, target: str, dictionary: Dictionary) -> None:
        name = _checked_name(name, [BUNDLED])
        if source == target or not {source, target} <= self.languages().keys():
            raise InputError("A dictionary must join two different languages that are present.")
        with self.store.locked():
            if name in self.added_dictionaries():
                raise InputError(
                    f"A dictionary named {name} is there already. Choose another name."
                )
            self._write(AddedDictionary(name, source, target, dictionary.pairs, dictionary.notes))

    def remove_language(self, name: str) -> None:
        """Its dictionaries stay, and serve again if the name returns. Saved runs stay whole."""
        with self.store.locked():
            if (entry := self.added_languages().get(name)) is not None:
                self._path(AddedLanguage, name).unlink()
                self.store.drop_unused_vectors([entry.vectors])

    def remove_dictionary(self, name: str) -> None:
        self._path(AddedDictionary, name).unlink(missing_ok=True)

    def _path(self, kind: type[Entry], name: str) -> Path:
        key = hashlib.sha256(name.encode()).hexdigest()[:20]
        return self.folder / _FOLDERS[kind] / f"{key}.json"

    def _write(self, entry: Entry) -> None:
        with atomic_write(self._path(type(entry), entry.name)) as file:
            fields = {"format": FORMAT_VERSION, **asdict(entry)}
            file.write(json.dumps(fields, ensure_ascii=False).encode())

    def _entries(self, kind: type[Entry]) -> tuple[dict[str, Entry], list[str]]:
        entries, problems = {}, []
        for path in (self.folder / _FOLDERS[kind]).glob("*.json"):
            try:
                status = path.stat()
                entry = _read_entry(kind, path, (status.st_ino, status.st_mtime_ns, status.st_size))
            except InputError as error:
                problems.append(str(error))
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                problems.append(f"{_FOLDERS[kind]}/{path.name} is damaged. Add its file again.")
            else:
                assert isinstance(entry, kind)
                entries[entry.name] = entry
        return dict(sorted(entries.items())), problems


@lru_cache(maxsize=256)
def _read_entry(
    kind: type[AddedLanguage | AddedDictionary], path: Path, version: tuple[int, ...]
) -> AddedLanguage | AddedDictionary:
    """`version` only tells the cache that the file has changed."""
    fields = json.loads(path.read_bytes())
    require_format(fields.pop("format"), path.name)
    fields["notes"] = tuple(fields["notes"])
    if "pairs" in fields:
        fields["pairs"] = tuple((source, target) for source, target in fields["pairs"])
    return kind(**fields)


def _checked_name(name: str, reserved: list[str]) -> str:
    name = name.strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Give it a name of 1 to {LONGEST_NAME} printable characters.")
    if caseless(name) in map(caseless, reserved):
        raise InputError(f"The name {name} belongs to bundled data. Choose another.")
    return name
