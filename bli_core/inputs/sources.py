"""Finding what a person names: a bundled code, something they added, or a path.

These read any path that they are given, so a server must not pass them a visitor's text.
"""

import logging
import os
from pathlib import Path

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Columns, Dictionary
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.file_names import spelled_path
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vector_files import ALPHABETICAL
from bli_core.inputs.vectors import Vectors
from bli_core.progress import Progress, silent
from bli_core.storage.vector_cache import open_vectors
from bli_core.storage.workspace import BUNDLED, Workspace


def expanded(path: Path | str) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise on a name such as `~$list`."""
    return spelled_path(os.path.expanduser(path))  # noqa: PTH111


def load_vectors(
    reference: Vectors | Path | str, *, max_words: int = DEFAULT_WORDS, progress: Progress = silent
) -> Vectors:
    """A bundled language by its code, a vector file, or else an added language by its name."""
    if isinstance(reference, Vectors):
        return reference
    workspace, path = Workspace(), expanded(reference)
    languages = workspace.languages()
    if isinstance(reference, str) and reference in languages:
        if reference not in workspace.added_languages() or not path.is_file():
            return workspace.vectors(reference).most_frequent(max_words)
    elif not path.exists():
        raise InputError(f"{reference} is neither a file nor one of {', '.join(languages)}.")
    vectors = open_vectors(path, max_words=max_words, progress=progress)
    if vectors.alphabetical:  # The notes come only with a result, which may be minutes away.
        logging.getLogger(__name__).warning("%s: %s", vectors.name, ALPHABETICAL)
    return vectors


def load_dictionary(
    reference: Dictionary | Path | str | None,
    source: Vectors,
    target: Vectors,
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> Dictionary:
    """A dictionary file, or else an added one by its name. None is the bundled dictionary.

    `columns` and `encoding` are those of `read_dictionary`.
    """
    if (columns or encoding) and not isinstance(reference, Path | str):
        raise InputError("Columns and an encoding can be given only with a dictionary's file.")
    if isinstance(reference, Dictionary):
        return reference
    workspace = Workspace()
    if reference is None:
        return workspace.dictionary(BUNDLED, source.name, target.name)
    path = expanded(reference)
    added = reference in workspace.dictionaries(source.name, target.name)
    if added and not (path.is_file() or columns or encoding):
        return workspace.dictionary(str(reference), source.name, target.name)
    return read_dictionary(path, source=source, target=target, columns=columns, encoding=encoding)
