"""The JSON files that describe the languages and dictionaries added to a workspace."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from bli_core.errors import InputError
from bli_core.storage.store import (
    DAMAGE,
    FORMAT_VERSION,
    FileVersion,
    file_version,
    files_in,
    require_format,
)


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

    `for_testing` says whether it was added as test words, and is None where that was not recorded.
    """

    name: str
    source: str
    target: str
    pairs: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]
    for_testing: bool | None = None


Entry = TypeVar("Entry", AddedLanguage, AddedDictionary)
_FOLDERS = {AddedLanguage: "languages", AddedDictionary: "dictionaries"}


def entry_path(folder: Path, kind: type[Entry], name: str) -> Path:
    key = hashlib.sha256(name.encode()).hexdigest()[:20]
    return folder / _FOLDERS[kind] / f"{key}.json"


def encoded(entry: Entry) -> bytes:
    return json.dumps({"format": FORMAT_VERSION, **asdict(entry)}, ensure_ascii=False).encode()


def read_entries(folder: Path, kind: type[Entry]) -> tuple[dict[str, Entry], dict[Path, str]]:
    """A workspace's entries by name, and why each of its other files cannot be read."""
    entries, problems = {}, {}
    for path in files_in(folder / _FOLDERS[kind], "*.json"):
        try:
            entry = _read_entry(path, file_version(path))
            if path != entry_path(folder, kind, entry.name):
                raise ValueError("The name has changed.")
        except InputError as error:
            problems[path] = str(error)
        except (*DAMAGE, AttributeError):
            problems[path] = f"One of the added {_FOLDERS[kind]} is damaged. Add its file again."
        else:
            assert isinstance(entry, kind)
            entries[entry.name] = entry
    return dict(sorted(entries.items())), problems


@lru_cache(maxsize=256)
def _read_entry(path: Path, version: FileVersion | None) -> AddedLanguage | AddedDictionary:
    """`version` only tells the cache that the file has changed."""
    fields = json.loads(path.read_bytes())
    require_format(fields.pop("format"), path.name)
    fields["notes"] = tuple(fields["notes"])
    if path.parent.name == _FOLDERS[AddedDictionary]:
        fields["pairs"] = tuple((source, target) for source, target in fields["pairs"])
        return AddedDictionary(**fields)
    if not (fields["vectors"].isascii() and fields["vectors"].isalnum()):
        raise ValueError("That is no digest.")
    return AddedLanguage(**fields)
