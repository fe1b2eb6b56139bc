"""What a program may hand over in place of `Vectors`, a matrix or a `Dictionary`."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, TypeGuard, runtime_checkable

from numpy.typing import ArrayLike

from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.vectors import Vectors, checked_matrix


@runtime_checkable
class KeyedVectors(Protocol):
    """The part of gensim's class that is read, so that gensim is never imported."""

    index_to_key: Any
    vectors: Any


VectorsLike: TypeAlias = Vectors | KeyedVectors
MatrixLike: TypeAlias = ArrayLike | VectorsLike
DictionaryLike: TypeAlias = Dictionary | Iterable[Pair] | Mapping[str, str | Iterable[str]]


def has_words(given: object) -> TypeGuard[VectorsLike]:
    return isinstance(given, Vectors | KeyedVectors)


def as_vectors(given: object, name: str) -> Vectors:
    """`Vectors` as they are, or a `KeyedVectors` checked and called `name`."""
    if isinstance(given, Vectors):
        return given
    if isinstance(given, KeyedVectors):
        return Vectors(name, given.index_to_key, given.vectors)
    raise InputError(
        f"{name} needs words with its vectors, and is of type {type(given).__name__}. "
        "Give Vectors(name, words, matrix), or gensim's KeyedVectors, such as model.wv."
    )


def as_matrix(given: object, name: str, *, allow_zeros: bool = False) -> Floats:
    """A checked, C-ordered float32 matrix, which may share its memory with `given`."""
    if isinstance(given, Vectors):
        return given.matrix
    matrix = given.vectors if isinstance(given, KeyedVectors) else given
    return checked_matrix(matrix, name, allow_zeros=allow_zeros)


def as_dictionary(given: object, name: str) -> Dictionary:
    """From pairs of words, or from a mapping of each word to its translation or translations."""
    if isinstance(given, Dictionary):
        return given
    wanted = 'Give pairs of words, as in [("perro", "dog")] or {"perro": ["dog", "hound"]}.'
    if isinstance(given, Mapping):
        given = pairs_of_mapping(given)
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{name} is of type {type(given).__name__}. {wanted}")
    pairs = []
    for entry in given:
        match _items(entry):
            case [str(word), str(translation)] if not isinstance(entry, Mapping | set):
                pairs.append((str(word), str(translation)))  # NumPy's strings become plain.
            case _:
                raise InputError(f"{name} holds {entry!r:.80}, which is not two words. {wanted}")
    return Dictionary(name, tuple(pairs))


def pairs_of_mapping(given: Mapping[Any, object]) -> list[tuple[object, object]]:
    return [(word, one) for word, listed in given.items() for one in _items(listed)]


def _items(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
