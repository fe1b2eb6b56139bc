"""The rows of a word2vec binary file: a word, a space, then little-endian float32 values."""

import re
from collections.abc import Iterator

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.vector_collector import VectorCollector


def read_binary(collector: VectorCollector, blocks: Iterator[bytes]) -> Iterator[None]:
    """Read until the collector is full or the blocks end, pausing at each batch."""
    # The original word2vec ends each record with a line feed; gensim does not.
    record = re.compile(rb"\n*+([^ ]*+) (.{%d})" % (4 * collector.dimension), re.DOTALL)
    rest = b""
    for block in blocks:
        data, at = rest + block, 0
        records = []
        while found := record.match(data, at):
            records.append(found.groups())
            at = found.end()
        while size := min(len(records), collector.words_wanted):
            words, values = zip(*records[:size], strict=True)
            del records[:size]
            first = collector.rows_seen + 1
            rows = np.frombuffer(b"".join(values), "<f4").reshape(size, -1)
            collector.add(range(first, first + size), words, rows)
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
