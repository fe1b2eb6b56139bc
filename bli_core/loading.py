"""From names and files to a task, in one call."""

from pathlib import Path

from bli_core.errors import InputError
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.task import Protocol, Task
from bli_core.inputs.dictionary import Columns, Dictionary, OpenQuestion
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.sources import load_dictionary, load_vectors
from bli_core.inputs.vectors import Vectors
from bli_core.progress import Progress, silent


def load_task(
    source: Vectors | Path | str,
    target: Vectors | Path | str,
    *,
    seeds: int | None,
    dictionary: Dictionary | Path | str | None = None,
    test: Dictionary | Path | str | None = None,
    protocol: Protocol | None = None,
    vocabulary: int | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
    test_columns: Columns | None = None,
    test_encoding: str | None = None,
    progress: Progress = silent,
) -> Task:
    """A task on bundled languages, files or objects. `seeds=None` takes every pair.

    The protocol is open if there is a `test` dictionary, and otherwise closed. `columns` and
    `encoding` say how to read a file that leaves them open, as in `read_dictionary`.

    >>> len(load_task("en", "de", seeds=25, vocabulary=500).test_rows)
    475
    """
    if protocol not in (None, "closed", "open"):
        raise InputError(f"The protocol must be closed or open, not {protocol}.")
    closed = test is None if protocol is None else protocol == "closed"
    if closed and test is not None:
        raise InputError(
            "The closed protocol tests on the dictionary's own pairs. "
            "Leave out the test dictionary, or choose the open protocol."
        )
    words = DEFAULT_WORDS if closed or vocabulary is None else vocabulary
    source, target = _two_languages(source, target, words, progress)
    training = load_dictionary(dictionary, source, target, columns=columns, encoding=encoding)
    testing = load_test_dictionary(test, source, target, test_columns, test_encoding)
    if closed:
        return closed_task(source, target, training, seeds, vocabulary)
    return open_task(source, target, training, seeds, vocabulary, testing)


def load_test_dictionary(
    test: Dictionary | Path | str | None,
    source: Vectors,
    target: Vectors,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> Dictionary | None:
    """None is no test dictionary. A question about the file names the test's own keywords."""
    if test is None and not (columns or encoding):
        return None
    try:
        return load_dictionary(test, source, target, columns=columns, encoding=encoding)
    except OpenQuestion as asked:
        raise OpenQuestion(asked.question, f"test_{asked.setting}") from asked


def _two_languages(
    source: Vectors | Path | str, target: Vectors | Path | str, words: int, progress: Progress
) -> list[Vectors]:
    """Two files of one name go by their folders too, or a report could not tell them apart."""
    sides = [load_vectors(side, max_words=words, progress=progress) for side in (source, target)]
    if sides[0].name != sides[1].name or source == target:
        return sides
    return [
        loaded if isinstance(given, Vectors) else loaded.named("/".join(Path(given).parts[-2:]))
        for given, loaded in zip((source, target), sides, strict=True)
    ]
