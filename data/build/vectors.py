"""Cut a spaCy pipeline's vector table down to its frequent words, stored as int8."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray
from spacy.vocab import Vocab

VOCABULARY_SIZE = 16_000


def write_vectors(pipeline: Path, language: str, destination: Path) -> list[str]:
    """Write one language's vector file and return its words, most frequent first."""
    vocab = Vocab().from_disk(pipeline / "vocab")
    table = np.asarray(vocab.vectors.data, dtype=np.float32)
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    kept = first_usable(by_frequency(rows, language), table)
    codes, scales = quantise(table[list(kept.values())])
    words = np.frombuffer("\n".join(kept).encode(), dtype=np.uint8)
    np.savez_compressed(destination, words=words, codes=codes, scales=scales)
    return list(kept)


def by_frequency(rows: dict[str, int], language: str) -> list[tuple[str, int]]:
    """List tokens with their rows, most frequent first."""
    if language in {"en", "ru"}:
        # These tables hold a row for every word, but not in frequency order.
        return [(word, rows[word]) for word in wordfreq.iter_wordlist(language) if word in rows]
    # A pruned table points rare words at a similar word's row. The row's first key owns it.
    owners = {row: token for token, row in reversed(rows.items())}
    tokens = [(token, row) for row, token in sorted(owners.items())]
    if language == "zh":
        # Gambling spam leads the Chinese table's own order.
        frequency = wordfreq.get_frequency_dict(language)
        tokens.sort(key=lambda entry: -frequency.get(entry[0].lower(), 0))
    return tokens


def first_usable(tokens: Iterable[tuple[str, int]], table: NDArray[np.float32]) -> dict[str, int]:
    """Map the first distinct lower-cased words to distinct non-zero rows."""
    kept: dict[str, int] = {}
    taken_vectors: set[bytes] = set()
    for token, row in tokens:
        word = unicodedata.normalize("NFC", token.lower())
        vector = table[row].tobytes()
        if is_word(word) and word not in kept and table[row].any() and vector not in taken_vectors:
            kept[word] = row
            taken_vectors.add(vector)
        if len(kept) == VOCABULARY_SIZE:
            return kept
    raise ValueError(f"Only {len(kept)} usable words; {VOCABULARY_SIZE} are needed.")


def is_word(token: str) -> bool:
    has_letter = any(character.isalpha() for character in token)
    return has_letter and token.isprintable() and " " not in token and token != "</s>"


def quantise(vectors: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.abs(vectors).max(axis=1) / np.float32(127)
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales
