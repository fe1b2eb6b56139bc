"""The rows of a word2vec binary file: a word, a space, then little-endian float32 values."""

from collections.abc import Iterator

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.vector_collector import VectorCollector


def read_binary(collector: VectorCollector, blocks: Iterator[bytes]) -> Iterator[None]:
    """Read until the collector is full or the blocks end, pausing after each batch."""
    rest = b""
    for block in blocks:
        data, at = rest + block, 0
        while True:
            words, values, at = _records(data, at, collector.dimension, collector.words_wanted)
            if not words:
                break
            first = collector.rows_seen + 1
            rows = np.frombuffer(values, "<f4").reshape(len(words), collector.dimension)
            collector.add(range(first, first + len(words)), words, rows)
            yield
        if not collector.words_wanted:
            return
        rest = data[at:]
        if len(rest) > limits.MAX_LINE_BYTES:
            break
    if rest.strip():
        raise InputError(
            f"{collector.name}, entry {collector.rows_seen + 1:,}: expected a word and "
            f"{collector.dimension:,} binary numbers. The file looks cut off or damaged: "
            "download or copy it again."
        )


def _records(data: bytes, at: int, dimension: int, most: int) -> tuple[list[bytes], bytes, int]:
    """The words and joined values of the whole records from `at` on, and where they end."""
    words: list[bytes] = []
    values = []
    while len(words) < most:
        space = data.find(b" ", at)
        end = space + 1 + 4 * dimension
        if space < 0 or end > len(data):
            break
        # The original word2vec ends each record with a line feed; gensim does not.
        words.append(data[at:space].lstrip(b"\n"))
        values.append(data[space + 1 : end])
        at = end
    return words, b"".join(values), at
