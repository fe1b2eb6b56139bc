"""Telling from a file's first bytes whether and how it holds vectors."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile
from statistics import mode

from bli_core.errors import InputError
from bli_core.inputs.foreign_formats import SAVE_AS_UTF8
from bli_core.inputs.limits import MAX_LINE_BYTES, line_too_long

PADDING = b" \t\r"
FIELD = re.compile(rb"[^ \t]+")
NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(\n|\Z)")
_LEXICON_HEADER = b"source\ttarget"
_SAMPLE_LINES = 25
_SAMPLE_BYTES = 4096
# Two words and fewer numbers than this are a dictionary entry with scores, not a phrase's vector.
_MIN_PHRASE_DIMENSION = 8


@dataclass(frozen=True)
class VectorLayout:
    """How a vector file is arranged. `header` is empty in GloVe's format."""

    dimension: int
    binary: bool = False
    header: bytes = b""
    stated_words: int | None = None


def trailing_numbers(fields: list[bytes]) -> int:
    """How many of a line's last fields are numbers. The first is always the word."""
    return sum(1 for _ in takewhile(NUMBER.fullmatch, reversed(fields[1:])))


def find_layout(start: bytes) -> VectorLayout | None:
    """The layout that the first block shows, or None if it does not look like vectors."""
    header = _HEADER.match(start)
    body = start[header.end() :] if header else start
    rows = _first_rows(body)
    if not rows or start.startswith(_LEXICON_HEADER):
        return None
    lengths = [trailing_numbers(fields) for fields in rows]
    length = mode(lengths)
    if header and (dimension := int(header[2])):
        if length < min(dimension, 2) and _is_binary(body):
            return VectorLayout(dimension, True, header[0], int(header[1]))
        if max(lengths) >= min(dimension, 2):
            # Surplus numbers on every line would otherwise pass as parts of the words.
            found = length if min(lengths) > dimension and len(rows) > 1 else dimension
            return VectorLayout(found, False, header[0], int(header[1]))
        return None
    single_words = mode(len(fields) for fields in rows) == length + 1
    if length >= (2 if single_words else _MIN_PHRASE_DIMENSION):
        return VectorLayout(length)
    return None


def lacks_words(start: bytes, layout: VectorLayout) -> bool:
    """Whether each row starts with a fraction. Whole numbers may be the names of nodes."""
    firsts = [fields[0] for fields in _first_rows(start[len(layout.header) :])]
    fractions = sum(not first.isdigit() for first in firsts)
    return all(map(NUMBER.fullmatch, firsts)) and 2 * fractions > len(firsts)


def not_vectors(start: bytes, name: str) -> InputError:
    """The error that best explains a file for which `find_layout` found nothing."""
    sample = start[:_SAMPLE_BYTES]
    wanted = "Give a vector file: on each line a word, then its numbers, split by spaces."
    if _HEADER.fullmatch(start.rstrip()):
        return InputError(f"{name} has a header but no vectors. It looks cut off.")
    if b"\0" in start:
        return InputError(
            f"{name} is a binary file, but not in word2vec's format. "
            f"If it is a fastText model, give its .vec file. If it is text: {SAVE_AS_UTF8}"
        )
    if len(start.partition(b"\n")[0]) > MAX_LINE_BYTES:
        return line_too_long(name, 1)
    if re.search(rb"([ \t]-?\d+,\d+){2}\s", sample):
        return InputError(f"{name} has decimal commas. Save it with decimal points.")
    if re.search(rb'([,;] ?"?-?\d+[.,]\d+(e-?\d+)?"?){3}', sample):
        return InputError(f"{name} has commas or semicolons between its numbers. {wanted}")
    return InputError(f"{name} looks like a dictionary or other text, not vectors. {wanted}")


def resembles_vectors(start: bytes) -> bool:
    """Whether a file without a layout was meant as vectors, so that `not_vectors` explains it."""
    sample = start[:_SAMPLE_BYTES]
    many_decimals = rb'([,; \t]+"?-?\d+[.,]\d+(e-?\d+)?"?){%d}' % _MIN_PHRASE_DIMENSION
    return bool(_HEADER.fullmatch(sample) or re.search(many_decimals, sample))


def _first_rows(body: bytes) -> list[list[bytes]]:
    lines = (line[0].rstrip(PADDING) for line in re.finditer(rb"[^\n]+", body))
    return [FIELD.findall(line) for line in islice(filter(None, lines), _SAMPLE_LINES)]


def _is_binary(body: bytes) -> bool:
    # Raw floats soon hold a control character or a byte that UTF-8 does not allow.
    text = body[:_SAMPLE_BYTES].decode(errors="replace")[:-1]
    return bool(re.search("[\x00-\x08\x0e-\x1f\ufffd]", text))
