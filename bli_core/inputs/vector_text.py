"""The rows of a fastText, word2vec or GloVe text file."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.notes import excerpt
from bli_core.inputs.vector_collector import VectorCollector
from bli_core.inputs.vector_layout import FIELD, NUMBER, PADDING, trailing_numbers

# Python reads a file smaller than this before the compiled parser has been loaded.
COMPILED_FROM_BYTES = 1_000_000
_BATCH_LINES = 2048
_MEND = "Mend or delete this line."
_CUT_OFF = "The file looks cut off: download it again, or delete this last line."


def read_text(collector: VectorCollector, blocks: Iterator[bytes], line: int) -> Iterator[None]:
    """Read from `line` on until the collector is full or the text ends, pausing at each batch."""
    bytes_seen = 0
    for text in _from_line_starts(blocks):
        bytes_seen += len(text)
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")).tolist()
        spans = zip([0, *(end + 1 for end in ends)], ends, strict=False)
        # A batch never reaches past the last word wanted, so a fault beyond it does no harm.
        while batch := list(islice(spans, min(_BATCH_LINES, collector.words_wanted))):
            try:
                _read_batch(collector, text, batch, line, bytes_seen >= COMPILED_FROM_BYTES)
            except _BadRow as bad:
                message, end = bad.args
                is_last = not text[end:].strip() and not next(blocks, b"").strip()
                raise InputError(f"{message} {_CUT_OFF if is_last else _MEND}") from None
            line += len(batch)
            yield
        if not collector.words_wanted:
            return


class _BadRow(Exception):
    """What is wrong with a line, and where it ends. The advice depends on what follows it."""


def _from_line_starts(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Each block, after the unfinished line of the one before."""
    rest = b""
    for block in blocks:
        yield (text := rest + block)
        rest = text[text.rfind(b"\n") + 1 :]
        if len(rest) > limits.MAX_LINE_BYTES:
            break  # It is ended here, and then refused for its length.
    if rest:
        yield rest + b"\n"


def _read_batch(
    collector: VectorCollector,
    text: bytes,
    spans: list[tuple[int, int]],
    first_line: int,
    compiled: bool,
) -> None:
    rows = np.empty((len(spans), collector.dimension), np.float32)
    word_lengths = np.zeros(len(spans), np.int64)
    if compiled:
        from bli_core.inputs.number_parser import parse_lines

        starts = np.array([start for start, _ in spans])
        parse_lines(np.frombuffer(text, np.uint8), starts, rows, word_lengths)
    words = {}
    for index, ((start, end), length) in enumerate(zip(spans, word_lengths.tolist(), strict=True)):
        line = first_line + index
        if end - start > limits.MAX_LINE_BYTES:
            raise limits.line_too_long(collector.name, line)
        if length:
            words[index] = text[start : start + length]
        elif not (content := text[start:end].rstrip(PADDING)):
            collector.skip_blank(line)
        elif fault := _fault(content, fields := FIELD.findall(content), collector.dimension):
            raise _BadRow(f"{collector.name}, line {line:,}: {fault}.", end)
        else:
            with np.errstate(over="ignore"):
                rows[index] = list(map(float, fields[-collector.dimension :]))
            words[index] = word = b" ".join(fields[: -collector.dimension])
            if b" " in word:
                shown = word.decode(errors="replace")
                collector.notes.count("Words with a space in them, kept whole", line, shown)
    collector.add([first_line + index for index in words], list(words.values()), rows[list(words)])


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
