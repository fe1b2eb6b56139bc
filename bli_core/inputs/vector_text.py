"""The rows of a fastText, word2vec or GloVe text file."""

from collections.abc import Iterator

import numpy as np

from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.notes import excerpt
from bli_core.inputs.vector_collector import VectorCollector
from bli_core.inputs.vector_layout import FIELD, NUMBER, PADDING, trailing_numbers

# Python reads a file smaller than this before the compiled parser has been loaded.
COMPILED_FROM_BYTES = 1_000_000
_BATCH_LINES = 2048


class TextReader:
    """Feeds a collector from blocks of text."""

    def __init__(self, collector: VectorCollector, first_line: int) -> None:
        self._collector = collector
        self._line = first_line
        self._bytes_seen = 0

    def read(self, blocks: Iterator[bytes]) -> Iterator[None]:
        """Read until the collector is full or the text ends, pausing after each batch."""
        rest = b""
        for block in blocks:
            self._bytes_seen += len(block)
            text = rest + block
            rest = text[text.rfind(b"\n") + 1 :]
            try:
                yield from self._read_lines(text)
            except _BadRow as fault:
                at_end = not text[fault.end :].strip() and not next(blocks, b"").strip()
                raise fault.error(self._collector.name, at_end) from None
            if not self._collector.words_wanted:
                return
            if len(rest) > limits.MAX_LINE_BYTES:
                raise limits.line_too_long(self._collector.name, self._line)
        if rest:
            yield from self.read(iter([rest + b"\n"]))

    def _read_lines(self, text: bytes) -> Iterator[None]:
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        starts = np.concatenate(([0], ends[:-1] + 1))
        done = 0
        # A batch never reaches past the last word wanted, so a fault beyond it does no harm.
        while size := min(_BATCH_LINES, self._collector.words_wanted, len(ends) - done):
            batch = slice(done, done + size)
            self._read_batch(text, starts[batch].tolist(), ends[batch].tolist())
            done += size
            self._line += size
            yield

    def _read_batch(self, text: bytes, starts: list[int], ends: list[int]) -> None:
        rows = np.empty((len(starts), self._collector.dimension), np.float32)
        word_lengths = np.zeros(len(starts), np.int64)
        if self._bytes_seen >= COMPILED_FROM_BYTES:
            from bli_core.inputs.number_parser import parse_lines

            parse_lines(np.frombuffer(text, np.uint8), np.array(starts), rows, word_lengths)
        filled, words = [], []
        for index, length in enumerate(word_lengths.tolist()):
            start, end, line = starts[index], ends[index], self._line + index
            if end - start > limits.MAX_LINE_BYTES:
                raise limits.line_too_long(self._collector.name, line)
            if length:
                words.append(text[start : start + length])
            elif content := text[start:end].rstrip(PADDING):
                words.append(self._read_any_line(content, line, end, rows[index]))
            else:
                self._collector.skip_blank(line)
                continue
            filled.append(index)
        lines = [self._line + index for index in filled]
        self._collector.add(lines, words, rows[filled])

    def _read_any_line(self, content: bytes, line: int, end: int, row: Floats) -> bytes:
        """Put a line's last fields into `row`, and return all that precedes them as the word."""
        fields = FIELD.findall(content)
        word_fields, numbers = fields[: -len(row)], fields[-len(row) :]
        # A line that starts with a space may be the vector of the space itself.
        has_word = bool(word_fields) or content[:1] in PADDING
        if len(numbers) < len(row) or not has_word or not all(map(NUMBER.fullmatch, numbers)):
            raise _BadRow(line, end, fields, len(row))
        with np.errstate(over="ignore"):
            row[:] = list(map(float, numbers))
        word = b" ".join(word_fields)
        if len(word_fields) > 1:
            shown = word.decode(errors="replace")
            self._collector.notes.count("Words with a space in them, kept whole", line, shown)
        return word


class _BadRow(Exception):
    """A line that is no vector. Whether it is the last one is known only further up."""

    def __init__(self, line: int, end: int, fields: list[bytes], dimension: int) -> None:
        self.line, self.end, self.fields, self.dimension = line, end, fields, dimension

    def error(self, name: str, at_end: bool) -> InputError:
        word = excerpt(self.fields[0].decode(errors="replace"))
        found = trailing_numbers(self.fields)
        if len(self.fields) > self.dimension:
            culprit = excerpt(self.fields[-found - 1].decode(errors="replace"))
            fault = f"{culprit} is not a number, in the {self.dimension:,} expected after {word}"
        else:
            count = len(self.fields) - 1
            fault = f"expected {self.dimension:,} numbers after {word}, but found {count:,}"
        advice = (
            "The file looks cut off: download it again, or delete this last line."
            if at_end
            else "Mend or delete this line."
        )
        return InputError(f"{name}, line {self.line:,}: {fault}. {advice}")
