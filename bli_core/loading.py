"""The one loader: from names, paths and objects to vectors, dictionaries and tasks.

A string is tried as a path unless a `workspace` is given, so a server must always give one.
"""

import logging
from pathlib import Path
from typing import TypeAlias

from bli_core.errors import InputError
from bli_core.evaluation.protocols import SeedCount, TaskData, chosen_protocol
from bli_core.evaluation.task import Protocol, Task
from bli_core.inputs.conversion import DictionaryLike, VectorsLike, as_dictionary, as_vectors
from bli_core.inputs.dictionary import Columns, Dictionary, OpenQuestion
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.file_names import expanded, with_folder
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import ALPHABETICAL, Vectors
from bli_core.progress import Progress, silent
from bli_core.storage.vector_cache import open_vectors
from bli_core.storage.workspace import BUNDLED, Workspace

VectorsReference: TypeAlias = VectorsLike | Path | str
DictionaryReference: TypeAlias = DictionaryLike | Path | str | None


def load_vectors(
    reference: VectorsReference,
    *,
    max_words: int = DEFAULT_WORDS,
    workspace: Workspace | None = None,
    progress: Progress = silent,
) -> Vectors:
    """Load one language's word vectors.

    Parameters
    ----------
    reference : str, Path, Vectors or gensim's KeyedVectors
        A bundled language's code, else a vector file, else the name of an added language.
    max_words : int
        How many of the first words to load. `Vectors` and `KeyedVectors` are kept whole.
    workspace : Workspace, optional
        If given, a string is only ever a name in this workspace, and never a path.

    Examples
    --------
    >>> load_vectors("de", max_words=1000)
    Vectors('de', 1,000 words, 300 dimensions)
    """
    if not isinstance(reference, Path | str):
        return as_vectors(reference, "vectors")
    if workspace and isinstance(reference, str):
        return workspace.vectors(reference).most_frequent(max_words)
    local, path = Workspace(), expanded(reference)
    if isinstance(reference, str) and reference in local.languages():
        if reference not in local.added_languages() or not path.is_file():
            return load_vectors(reference, max_words=max_words, workspace=local)
    elif not path.exists():
        raise InputError(
            f"{reference} is neither a file nor one of {', '.join(local.languages())}."
        )
    vectors = open_vectors(path, max_words=max_words, progress=progress)
    if vectors.alphabetical:  # The notes come only with a result, which may be minutes away.
        logging.getLogger(__name__).warning("%s: %s", vectors.name, ALPHABETICAL)
    return vectors


def load_dictionary(
    reference: DictionaryReference,
    source: VectorsLike,
    target: VectorsLike,
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    workspace: Workspace | None = None,
) -> Dictionary:
    """Load translations from `source` to `target`.

    Parameters
    ----------
    reference : str, Path, Dictionary, list of pairs, dict or None
        A file, else the name of an added dictionary. None is the two languages' bundled one.
        A dict maps each word to a translation or to a list of them.
    source, target : Vectors or gensim's KeyedVectors
        Their words settle what a file leaves open, such as where to split `ice cream Eis`.
    columns : str or pair, optional
        The word's column and the translation's, by number from 1 or by title, as in "1,3".
    encoding : str, optional
        That of a file which is not UTF-8, such as "cp1252".
    workspace : Workspace, optional
        As in `load_vectors`.

    Examples
    --------
    >>> load_dictionary({"dog": ["Hund", "Rüde"]}, load_vectors("en"), load_vectors("de")).pairs
    (('dog', 'Hund'), ('dog', 'Rüde'))
    """
    source, target = as_vectors(source, "source"), as_vectors(target, "target")
    is_name = isinstance(reference, str) and workspace is not None
    workspace = workspace or Workspace()
    if isinstance(reference, str) and not (is_name or columns or encoding):
        is_added = reference in workspace.dictionaries(source.name, target.name)
        is_name = is_added and not expanded(reference).is_file()
    if isinstance(reference, Path | str) and not is_name:
        return read_dictionary(
            expanded(reference), source=source, target=target, columns=columns, encoding=encoding
        )
    if columns or encoding:
        raise InputError("Columns and an encoding can be given only with a dictionary's file.")
    if isinstance(reference, str | None):
        name = BUNDLED if reference is None else reference
        return workspace.dictionary(name, source.name, target.name)
    return as_dictionary(reference, "the list")


def load_task(
    source: VectorsReference,
    target: VectorsReference,
    *,
    seeds: SeedCount,
    dictionary: DictionaryReference = None,
    test: DictionaryReference = None,
    protocol: Protocol | None = None,
    vocabulary: int | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
    test_columns: Columns | None = None,
    test_encoding: str | None = None,
    workspace: Workspace | None = None,
    progress: Progress = silent,
) -> Task:
    """Load two languages, and split their dictionary into seeds and test pairs.

    Parameters
    ----------
    source, target : str, Path, Vectors or gensim's KeyedVectors
        As in `load_vectors`.
    seeds : int, "all" or None
        How many of the first one-to-one pairs a method is given. "all" and None give every pair.
    dictionary, test : str, Path, Dictionary, list of pairs or dict, optional
        As in `load_dictionary`. Without `test`, part of `dictionary` is held out.
    protocol : "closed" or "open", optional
        Closed matches only the words of one-to-one pairs, and open searches the whole vocabulary.
        The default is open if there is a `test` dictionary.
    vocabulary : int, optional
        Closed: the number of pairs (default: all). Open: of words a side (default: 200,000).
    columns, encoding, test_columns, test_encoding, workspace : optional
        As in `load_dictionary`.

    Examples
    --------
    >>> load_task("en", "de", seeds=25, vocabulary=500)
    Task('en' to 'de', closed, 25 seeds, 475 test words, 500 candidates)
    """
    closed = chosen_protocol(protocol, has_test=test is not None) == "closed"
    words = DEFAULT_WORDS if closed or vocabulary is None else vocabulary
    source, target = load_languages(source, target, words, workspace, progress)
    data = load_dictionaries(
        source, target, dictionary, test, columns, encoding, test_columns, test_encoding, workspace
    )
    return data.task(seeds, protocol, vocabulary)


def load_dictionaries(
    source: Vectors,
    target: Vectors,
    dictionary: DictionaryReference,
    test: DictionaryReference,
    columns: Columns | None,
    encoding: str | None,
    test_columns: Columns | None,
    test_encoding: str | None,
    workspace: Workspace | None,
) -> TaskData:
    """Two languages with the dictionaries that `load_task`'s arguments describe."""
    training = load_dictionary(
        dictionary, source, target, columns=columns, encoding=encoding, workspace=workspace
    )
    if test is None and not (test_columns or test_encoding):
        return TaskData(source, target, training)
    if not isinstance(test, Path | str | None):
        test = as_dictionary(test, "the test list")
    try:
        testing = load_dictionary(
            test, source, target, columns=test_columns, encoding=test_encoding, workspace=workspace
        )
    except OpenQuestion as asked:
        raise OpenQuestion(asked.question, f"test_{asked.setting}") from asked
    return TaskData(source, target, training, testing)


def load_languages(
    source: VectorsReference,
    target: VectorsReference,
    max_words: int,
    workspace: Workspace | None = None,
    progress: Progress = silent,
) -> list[Vectors]:
    """Two files of one name go by their folders too, so that reports tell them apart."""
    sides = [
        load_vectors(given, max_words=max_words, workspace=workspace, progress=progress)
        if isinstance(given, Path | str)
        else as_vectors(given, side)
        for side, given in (("source", source), ("target", target))
    ]
    if sides[0].name != sides[1].name or source == target:
        return sides
    return [
        loaded.named(with_folder(given)) if isinstance(given, Path | str) else loaded
        for given, loaded in zip((source, target), sides, strict=True)
    ]
