"""A list of translations."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from bli_core.errors import InputError
from bli_core.inputs.file_names import readable

Pair = tuple[str, str]
Columns = str | Sequence[int | str]
_ANSWERS = {
    "columns": "Give the word's and the translation's, by number or title, as in --{} 1,3.",
    "encoding": "Or give its encoding, as in --{} cp1252 (Western) or cp1251 (Cyrillic).",
}


class OpenQuestion(InputError):
    """A file does not show how to read it. `setting` is the keyword that would say so."""

    def __init__(self, question: str, setting: str) -> None:
        super().__init__(question, setting)
        self.question, self.setting = question, setting

    def __str__(self) -> str:
        answer = _ANSWERS[self.setting.removeprefix("test_")]
        return f"{self.question} {answer.format(self.setting.replace('_', '-'))}"


@dataclass(frozen=True)
class Dictionary:
    """Known translations. `load_dictionary` makes one from a file, a list or a dict.

    Parameters
    ----------
    name : str
        What reports call it.
    pairs : tuple of (str, str)
        Source and target words, in the order in which seeds are taken. A word may be repeated.
    notes, reading : tuple
        What a reader skipped or changed, and the `columns` and `encoding` that it was given.

    Examples
    --------
    >>> Dictionary("pets", (("dog", "perro"), ("cat", "gato"))).swapped().pairs
    (('perro', 'dog'), ('gato', 'cat'))
    """

    name: str
    pairs: tuple[Pair, ...]
    notes: tuple[str, ...] = ()
    reading: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        vars(self).update(name=readable(self.name))

    def __repr__(self) -> str:
        return f"Dictionary({self.name!r}, {len(self):,} pairs)"

    def __len__(self) -> int:
        return len(self.pairs)

    def swapped(self) -> "Dictionary":
        """The same pairs, in the same order, for the other direction."""
        return replace(self, pairs=tuple((target, source) for source, target in self.pairs))


def one_to_one(pairs: Iterable[Sequence[Hashable]]) -> list[int]:
    """Positions of the pairs that share neither side with an earlier pair that was kept."""
    sources: set[Hashable] = set()
    targets: set[Hashable] = set()
    kept = []
    for position, (source, target) in enumerate(pairs):
        if source not in sources and target not in targets:
            sources.add(source)
            targets.add(target)
            kept.append(position)
    return kept
