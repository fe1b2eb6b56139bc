"""One language's words and their vectors."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats, Indices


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

    def __getstate__(self) -> dict[str, object]:
        """A copy, since another thread may fill a cached property while this is being pickled."""
        return vars(self).copy()

    def find(self, word: str) -> int | None:
        """The row of a word: its exact form, else the most frequent form of any case."""
        row = self._exact_rows.get(composed(word))
        return self._caseless_rows.get(caseless(word)) if row is None else row

    def take(self, rows: Indices) -> "Vectors":
        words = tuple(self.words[row] for row in rows.tolist())
        return Vectors(self.name, words, self.matrix[rows], self.notes)

    def head(self, count: int | None) -> "Vectors":
        """The `count` most frequent words, or all."""
        if count is None or count >= len(self):
            return self
        return Vectors(self.name, self.words[:count], self.matrix[:count], self.notes)

    @cached_property
    def digest(self) -> str:
        """Identifies the words and the numbers, whatever their name."""
        digest = hashlib.sha256(json.dumps(self.words).encode())
        digest.update(np.ascontiguousarray(self.matrix, "<f4").data)
        return digest.hexdigest()[:32]

    @cached_property
    def _exact_rows(self) -> dict[str, int]:
        return {composed(word): row for row, word in reversed(list(enumerate(self.words)))}

    @cached_property
    def _caseless_rows(self) -> dict[str, int]:
        return {caseless(word): row for row, word in reversed(list(enumerate(self.words)))}
