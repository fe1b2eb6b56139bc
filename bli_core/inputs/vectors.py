"""One language's words and their vectors."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from bli_core.arrays import Floats


def composed(word: str) -> str:
    """One spelling for composed and decomposed accents."""
    return unicodedata.normalize("NFC", word)


def caseless(word: str) -> str:
    """One spelling for every case and accent encoding of a word."""
    return composed(word.casefold())


@dataclass(frozen=True, eq=False)
class Vectors:
    """Distinct words, most frequent first, with one finite, non-zero float32 row each.

    `notes` says what a reader skipped or changed.
    """

    name: str
    words: tuple[str, ...]
    matrix: Floats
    notes: tuple[str, ...] = ()

    @property
    def dimension(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.words)

    def find(self, word: str) -> int | None:
        """The row of a word: its exact form, else the most frequent form of any case."""
        row = self._exact_rows.get(composed(word))
        return self._caseless_rows.get(caseless(word)) if row is None else row

    @cached_property
    def _exact_rows(self) -> dict[str, int]:
        return {composed(word): row for row, word in reversed(list(enumerate(self.words)))}

    @cached_property
    def _caseless_rows(self) -> dict[str, int]:
        return {caseless(word): row for row, word in reversed(list(enumerate(self.words)))}
