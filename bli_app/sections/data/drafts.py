"""What the fields for new data hold, read but not yet added.

It all comes from the session's state, so a button's callback sees what was typed just before.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import streamlit as st

from bli_app.server import incoming
from bli_app.ui import session
from bli_app.ui.notices import describe
from bli_core.errors import InputError
from bli_core.inputs.bundled import bundled_catalog, bundled_dictionary
from bli_core.inputs.dictionary import Dictionary, OpenQuestion
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.summary import FileSummary, summarise_dictionary
from bli_core.inputs.typed_pairs import parse_typed_pairs
from bli_core.inputs.vectors import Vectors
from bli_core.progress import Progress, silent
from bli_core.storage.workspace import Workspace

T = TypeVar("T")

UPLOAD, PATH, TYPE, PRESENT = "Upload", "Path", "Type", "Already here"
SIDES, LISTS = ("from", "to"), ("pairs", "tests")
CHOICES = ("left", "right", "encoding")
# What was typed outlives a visit to another tab or page.
KEPT: dict[str, Any] = {"persist_state": "session"}
_TYPED_NAMES = {"pairs": "typed pairs", "tests": "typed test pairs"}
_FILE_ENDINGS = (".gz", ".zip", ".vec", ".txt", ".bin", ".emb")


@dataclass(frozen=True)
class DictionaryDraft:
    dictionary: Dictionary
    summary: FileSummary


def key(slot: str, field: str) -> str:
    return f"new-{slot}-{field}"


def value(slot: str, field: str, default: Any = None) -> Any:
    return st.session_state.get(key(slot, field), default)


def language(side: str, progress: Progress = silent) -> Vectors | None:
    """Under their name in the workspace, now or once added. Bad input raises `InputError`."""
    workspace = session.workspace()
    if not is_new(side):
        name = value(side, "present")
        entry = workspace.added_languages().get(name)
        return _read_once(side, (name, entry), lambda: workspace.vectors(name)) if name else None
    if (file := chosen_file(side)) is None:
        return None
    words = value(side, "words", incoming.most_words(workspace))
    read = _read_once(
        side, (file, words), lambda: incoming.vectors_in(file, workspace, words, progress)
    )
    # The other side's name is not in the workspace yet, and its file may be called the same.
    other = value(SIDES[0], "named") if side == SIDES[1] else None
    name = value(side, "name", "").strip() or workspace.name_for_vectors(
        read, _without_ending(read.name), [other.name] if other else []
    )
    named: Vectors | None = value(side, "named")
    if named is None or named.name != name or named.matrix is not read.matrix:
        named = st.session_state[key(side, "named")] = read.named(name)
    return named


def is_new(side: str) -> bool:
    return bool(value(side, "how") != PRESENT)


def dictionary(slot: str, source: Vectors | None, target: Vectors | None) -> DictionaryDraft | None:
    """None while nothing is given. The languages settle what a file leaves open."""
    workspace, how, swap = session.workspace(), value(slot, "how"), value(slot, "swap", False)
    given: Any
    if how == TYPE:
        given = value(slot, "text", "").rstrip()
    else:
        given = value(slot, "present") if how == PRESENT else chosen_file(slot)
    if not given:
        return None
    columns, encoding = choices(slot, given) if how in (UPLOAD, PATH) else ((), None)

    def read() -> DictionaryDraft:
        first, second = (target, source) if swap else (source, target)
        if how == TYPE:
            found = parse_typed_pairs(given, _TYPED_NAMES[slot], target=second)
        elif how == PRESENT:
            found = _present_dictionary(workspace, given)
        else:
            with given.on_disk() as path:
                found = read_dictionary(
                    path, source=first, target=second, columns=columns, encoding=encoding
                )
            if columns:  # The file's own name would stand for other pairs in a run's command.
                found = replace(found, name=f"{found.name} (columns {columns[0]}, {columns[1]})")
        if swap:
            found = replace(found.swapped(), name=f"{found.name} (swapped)")
        return DictionaryDraft(found, summarise_dictionary(found, source, target))

    sides = [side and (side.name, side.digest) for side in (source, target)]
    return _read_once(slot, (how, given, swap, columns, encoding, *sides), read)


def chosen_file(slot: str) -> incoming.File | None:
    if value(slot, "how") == PATH and (typed := value(slot, "path", "").strip()):
        return incoming.local_file(session.workspace(), typed)
    return value(slot, "upload") if value(slot, "how", UPLOAD) == UPLOAD else None


def choices(slot: str, file: incoming.File) -> tuple[tuple[int, ...], str | None]:
    """The columns and the encoding that were chosen. Each file has its own widgets."""
    *columns, encoding = (value(slot, f"{name}-{file.id}") for name in CHOICES)
    return tuple(filter(None, columns)), encoding


def preview(slot: str, file: incoming.File, encoding: str | None) -> dict[str, list[str]]:
    """The first cells of each column, or nothing if the file cannot be read that far."""
    with suppress(InputError):
        return _read_once(
            f"{slot}-preview", (file, encoding), lambda: incoming.preview_of(file, encoding)
        )
    return {}


def present_dictionaries(workspace: Workspace) -> list[str]:
    return [*workspace.added_dictionaries(), *_bundled_pairs()]


def hold(slot: str, upload: incoming.Upload | None) -> None:
    """Put an upload in a slot, or empty it."""
    st.session_state.update({key(slot, "upload"): upload, key(slot, "swap"): False})
    for field in ("reading", "preview-reading", "named"):
        st.session_state.pop(key(slot, field), None)


def clear(slot: str) -> None:
    hold(slot, None)
    st.session_state.update({key(slot, field): "" for field in ("path", "text", "name")})
    st.session_state[key(slot, "present")] = None


def _read_once(slot: str, inputs: Hashable, read: Callable[[], T]) -> T:
    """Each slot remembers its last reading, or the reason why that failed."""
    known, outcome = value(slot, "reading", (None, None))
    if known != inputs:
        try:
            outcome = read()
        except OpenQuestion as asked:
            outcome = copy(asked)  # Without the traceback, which holds the whole file.
        except (InputError, OSError) as error:
            outcome = InputError(describe(error))
        st.session_state[key(slot, "reading")] = (inputs, outcome)
    if isinstance(outcome, InputError):
        raise copy(outcome)
    return cast(T, outcome)


def _bundled_pairs() -> dict[str, list[str]]:
    return {f"bundled {pair}": pair.split("-") for pair in bundled_catalog("dictionaries")}


def _present_dictionary(workspace: Workspace, name: str) -> Dictionary:
    if (entry := workspace.added_dictionaries().get(name)) is not None:
        return workspace.dictionary(name, entry.source, entry.target)
    if name not in _bundled_pairs():
        raise InputError(f"There is no dictionary named {name}.")
    source, target = _bundled_pairs()[name]
    return replace(bundled_dictionary(source, target), name=f"{source}-{target} pairs")


def _without_ending(file_name: str) -> str:
    for ending in _FILE_ENDINGS:
        file_name = file_name.removesuffix(ending)
    return file_name
