"""One language's words and their vectors."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.errors import InputError
from bli_core.inputs.file_names import readable
from bli_core.inputs.notes import excerpt
from bli_core.inputs.spelling import WordIndex, caseless

_SORT_BY_FREQUENCY = "Sort the rows by frequency, the commonest word first (see docs/files.md)."
ALPHABETICAL = (
    "The words are in alphabetical order. Most methods take the first words for the most frequent, "
    f"and do far worse if they are not. {_SORT_BY_FREQUENCY}"
)
_ORDER_SAMPLE = 200
_FEWEST_ORDERED = 20


@dataclass(frozen=True, eq=False)
class Vectors:
    """One language's words and their vectors. What breaks the rules below raises `InputError`.

    Parameters
    ----------
    name : str
        What reports call the language.
    words : sequence of n str
        Distinct, and the most frequent first.
    matrix : real array of shape (n, d)
        A finite, non-zero row for each word. It is held as float32.
    notes : tuple of str
        What a reader skipped or changed.

    Examples
    --------
    >>> vectors = Vectors("toy", ["sun", "moon"], [[1, 0, 0], [0, 1, 1]])
    >>> vectors, vectors.find("Moon")
    (Vectors('toy', 2 words, 3 dimensions), 1)
    """

    name: str
    words: tuple[str, ...]
    matrix: Floats
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        name = readable(str(self.name))
        words = _checked_words(self.words, name)
        matrix = checked_matrix(self.matrix, name, words)
        vars(self).update(name=name, words=words, matrix=matrix, notes=tuple(self.notes))

    @classmethod
    def unchecked(
        cls, name: str, words: tuple[str, ...], matrix: Floats, notes: tuple[str, ...] = ()
    ) -> "Vectors":
        """From parts that have been checked already, without another pass over them."""
        vectors = object.__new__(cls)
        vars(vectors).update(name=readable(name), words=words, matrix=matrix, notes=notes)
        return vectors

    @property
    def dimension(self) -> int:
        return int(self.matrix.shape[1])

    def __repr__(self) -> str:
        return f"Vectors({self.name!r}, {len(self):,} words, {self.dimension:,} dimensions)"

    def __len__(self) -> int:
        return len(self.words)

    def __getstate__(self) -> dict[str, object]:
        """A copy, since another thread may fill a cached property while this is being pickled."""
        return {name: value for name, value in vars(self).copy().items() if name != "index"}

    def find(self, word: str) -> int | None:
        """The row of a word: its exact form, else the closest one that `WordIndex` knows."""
        found = self.index.match(word)
        return None if found is None else found.row

    def named(self, name: str, notes: tuple[str, ...] | None = None) -> "Vectors":
        notes = self.notes if notes is None else notes
        return Vectors.unchecked(name, self.words, self.matrix, notes)

    def take(self, rows: Indices) -> "Vectors":
        words = tuple(self.words[row] for row in rows.tolist())
        return Vectors.unchecked(self.name, words, self.matrix[rows], self.notes)

    def head(self, count: int | None) -> "Vectors":
        """The first `count` words, or all."""
        if count is None or count >= len(self):
            return self
        return Vectors.unchecked(self.name, self.words[:count], self.matrix[:count], self.notes)

    def most_frequent(self, count: int | None) -> "Vectors":
        """`head` for a vocabulary that a person asks for, which must not be the letters A to C."""
        kept = self.head(count)
        if kept is not self and self.alphabetical:
            raise alphabet_cut(kept)
        return kept

    @cached_property
    def alphabetical(self) -> bool:
        """Whether the first words are in alphabetical order. Later ties in frequency may be too."""
        # Numbered words, such as w1 and w2, ascend whatever their frequency.
        spelled = (word for word in self.words if not any(map(str.isdigit, word)))
        neighbours = list(pairwise(islice(spelled, _ORDER_SAMPLE)))
        ascending = sum(a < b or caseless(a) < caseless(b) for a, b in neighbours)
        return len(neighbours) >= _FEWEST_ORDERED and ascending > 0.9 * len(neighbours)

    @cached_property
    def digest(self) -> str:
        """Identifies the words and the numbers, whatever their name."""
        digest = hashlib.sha256(json.dumps(self.words).encode())
        digest.update(np.ascontiguousarray(self.matrix, "<f4").data)
        return digest.hexdigest()[:32]

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)


def alphabet_cut(kept: Vectors) -> InputError:
    """The error for keeping only the first words of an alphabetical vocabulary."""
    return InputError(
        f"{kept.name} is in alphabetical order, so its first {len(kept):,} words would lose every "
        f"word after {excerpt(kept.words[-1])}. {_SORT_BY_FREQUENCY} Or use all of its words."
    )


def usable_rows(matrix: Floats, *, allow_zeros: bool = False) -> Mask:
    """The rows whose squared length, which normalising computes, is finite and not zero."""
    with np.errstate(all="ignore"):
        squares = np.einsum("ij,ij->i", matrix, matrix)
    usable: Mask = np.isfinite(squares) & (allow_zeros | (squares > 0))
    return usable


def _checked_words(given: object, name: str) -> tuple[str, ...]:
    if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise InputError(f"{name}: give the words as a list, in the order of the matrix's rows.")
    words = tuple(given)
    if set(map(type, words)) - {str}:
        for row, word in enumerate(words):
            if not isinstance(word, str):
                raise InputError(f"{name}: the word of row {row:,} is {word!r}, which is not text.")
        words = tuple(map(str, words))  # NumPy's strings.
    if len(set(words)) < len(words):
        [(word, count)] = Counter(words).most_common(1)
        raise InputError(f"{name} lists {excerpt(word)} {count:,} times. Keep one row a word.")
    return words


def checked_matrix(
    given: object, name: str, words: tuple[str, ...] | None = None, *, allow_zeros: bool = False
) -> Floats:
    """`given` as a C-ordered float32 matrix of finite, non-zero rows, one for each of `words`."""
    wanted = "Give a dense matrix of real numbers, with one row a word."
    try:
        matrix = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name}: the rows differ in length. {wanted}") from error
    if matrix.dtype.kind not in "fiub" or matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"{name}: the matrix is {matrix.dtype} of shape {matrix.shape}. {wanted}")
    if words is not None and len(matrix) != len(words):
        raise InputError(f"{name} has {len(words):,} words but {len(matrix):,} rows. {wanted}")
    with np.errstate(over="ignore"):
        matrix = np.ascontiguousarray(matrix, np.float32)
    if len(unusable := np.flatnonzero(~usable_rows(matrix, allow_zeros=allow_zeros))):
        first = f"row {unusable[0]:,}"
        if words is not None:
            first = f"that of {excerpt(words[unusable[0]])} ({first})"
        raise InputError(
            f"{name} has vectors that are {'' if allow_zeros else 'all zero, '}NaN, infinite or "
            f"too large for float32: {len(unusable):,}, first {first}. Leave those words out."
        )
    return matrix
