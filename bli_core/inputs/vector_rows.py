"""The rows of a vector file, text or binary, in batches.

No batch is longer than `wanted()`, and the caller stops when that is 0, so a fault beyond the last
word wanted does no harm.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.inputs.file_formats import FIELD, NUMBER, PADDING, VectorLayout, trailing_numbers
from bli_core.inputs.limits import MAX_LINE_BYTES, line_too_long
from bli_core.inputs.notes import Notes, excerpt

Batch = tuple[Sequence[int], Sequence[bytes], Floats]  # Line numbers, words and their vectors.
Wanted = Callable[[], int]  # How many more words are needed.

BLANK = "Blank lines skipped"
# Python reads a file smaller than this before the compiled parser has been loaded.
COMPILED_FROM_BYTES = 1_000_000
_BATCH_LINES = 2048
_SPACED = "Words with a space in them, kept whole"
_MEND = "Mend or delete this line."
_CUT_OFF = "The file looks cut off: download it again, or delete this last line."


def binary_batches(
    name: str, blocks: Iterator[bytes], dimension: int, wanted: Wanted
) -> Iterator[Batch]:
    """word2vec's records: a word, a space, then little-endian float32 values."""
    # The original word2vec ends each record with a line feed; gensim does not.
    record = re.compile(rb"\n*+([^ ]*+) (.{%d})" % (4 * dimension), re.DOTALL)
    rest, entry = b"", 1
    for block in blocks:
        data, at = rest + block, 0
        records = []
        while found := record.match(data, at):
            records.append(found.groups())
            at = found.end()
        while size := min(len(records), wanted()):
            words, values = zip(*records[:size], strict=True)
            del records[:size]
            rows = np.frombuffer(b"".join(values), "<f4").reshape(size, -1)
            yield range(entry, entry + size), words, rows
            entry += size
        rest = data[at:]
        if len(rest) > MAX_LINE_BYTES:
            break
    if rest.strip():
        raise InputError(
            f"{name}, entry {entry:,}: expected a word and {dimension:,} binary numbers. "
            "The file looks cut off or damaged: download or copy it again."
        )


def text_batches(
    name: str, blocks: Iterator[bytes], layout: VectorLayout, wanted: Wanted, notes: Notes
) -> Iterator[Batch]:
    """The lines of fastText, word2vec or GloVe text, after its header."""
    dimension, first, bytes_seen = layout.dimension, layout.header.count(b"\n") + 1, 0
    for text in _from_line_starts(blocks):
        bytes_seen += len(text)
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")).tolist()
        spans = zip([0, *(end + 1 for end in ends)], ends, strict=False)
        while batch := list(islice(spans, min(_BATCH_LINES, wanted()))):
            rows = np.empty((len(batch), dimension), np.float32)
            compiled = bytes_seen >= COMPILED_FROM_BYTES
            word_lengths = _parse_ordinary(text, batch, rows) if compiled else [0] * len(batch)
            words = {}
            for row, (start, end) in enumerate(batch):
                line = first + row
                if end - start > MAX_LINE_BYTES:
                    raise line_too_long(name, line)
                if length := word_lengths[row]:
                    words[row] = text[start : start + length]
                elif not (content := text[start:end].rstrip(PADDING)):
                    notes.count(BLANK, line)
                elif fault := _fault(content, fields := FIELD.findall(content), dimension):
                    is_last = not text[end:].strip() and not next(blocks, b"").strip()
                    advice = _CUT_OFF if is_last else _MEND
                    raise InputError(f"{name}, line {line:,}: {fault}. {advice}")
                else:
                    with np.errstate(over="ignore"):
                        rows[row] = list(map(float, fields[-dimension:]))
                    words[row] = b" ".join(fields[:-dimension])
                    if b" " in words[row]:
                        notes.count(_SPACED, line, words[row].decode(errors="replace"))
            yield [first + row for row in words], list(words.values()), rows[list(words)]
            first += len(batch)


def _from_line_starts(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Each block, after the unfinished line of the one before."""
    rest = b""
    for block in blocks:
        yield (text := rest + block)
        rest = text[text.rfind(b"\n") + 1 :]
        if len(rest) > MAX_LINE_BYTES:
            break  # It is ended here, and then refused for its length.
    if rest:
        yield rest + b"\n"


def _parse_ordinary(text: bytes, spans: list[tuple[int, int]], rows: Floats) -> list[int]:
    """Fill the rows of the ordinary lines, and return their words' lengths, with 0 for others."""
    from bli_core.inputs.number_parser import parse_lines  # numba is slow to import.

    starts, lengths = np.array([start for start, _ in spans]), np.zeros(len(spans), np.int64)
    parse_lines(np.frombuffer(text, np.uint8), starts, rows, lengths)
    return list(lengths.tolist())


def _fault(content: bytes, fields: list[bytes], dimension: int) -> str | None:
    """Why a line is not a word and then `dimension` numbers."""
    # A line that starts with a space may be the vector of the space itself.
    has_word = len(fields) > dimension or (len(fields) == dimension and content[:1] in PADDING)
    if has_word and all(map(NUMBER.fullmatch, fields[-dimension:])):
        return None
    word = excerpt(fields[0].decode(errors="replace"))
    if len(fields) <= dimension:
        return f"expected {dimension:,} numbers after {word}, but found {len(fields) - 1:,}"
    culprit = excerpt(fields[-trailing_numbers(fields) - 1].decode(errors="replace"))
    return f"{culprit} is not a number, in the {dimension:,} expected after {word}"
