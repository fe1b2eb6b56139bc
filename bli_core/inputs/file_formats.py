"""Telling from a file's first bytes how it holds vectors, or what else it is."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from itertools import islice, takewhile
from statistics import mode

from bli_core.errors import InputError
from bli_core.inputs.limits import MAX_DIMENSION, MAX_LINE_BYTES, line_too_long

PADDING = b" \t\r"
FIELD = re.compile(rb"[^ \t]+")
NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(\n|\Z)")
_LEXICON_HEADER = b"source\ttarget"
_SAMPLE_LINES = 25
_SAMPLE_BYTES = 4096
# Two words and fewer numbers than this are a dictionary entry with scores, not a phrase's vector.
_MIN_PHRASE_DIMENSION = 8

UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
SAVE_AS_UTF8 = "Save it as UTF-8 (in Excel, “CSV UTF-8” or .xlsx)."
_UNPACK = "Unpack it and give the file inside; only gzip and zip are read, one layer deep."
_DOWNLOAD = "Download the file itself again."
# Files that people give by mistake: how each starts, what it is, and what to give instead.
_FOREIGN = (
    (rb"\xba\x16\x4f\x2f", "a fastText model (.bin)", "Give the .vec file of the same name."),
    (
        rb"\x80[\x02-\x05]",
        "a Python pickle, such as a gensim or PyTorch model, and pickles are never loaded",
        "Export it as text, in gensim with save_word2vec_format.",
    ),
    (rb"\x93NUMPY", "a NumPy array, which has no words", "Give word2vec text, a word a line."),
    (rb"\xff\xfe|\xfe\xff", "UTF-16 text", SAVE_AS_UTF8),
    (rb"\xd0\xcf\x11\xe0", "an old or locked Office file", "Save it as .xlsx or CSV."),
    (rb"%PDF-|\{\\rtf", "a PDF or rich-text document", "Give plain text."),
    (rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "an archive", _UNPACK),
    (rb"\x1f\x8b|PK\x03\x04|(?s:.{257})ustar[ \x00]", "an archive", _UNPACK),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file with git lfs pull."),
    (
        rb"(?i)\s*<(!doctype html|(html|head|body)(>\s*(<|\n)| \w+=))",
        "a web page (HTML), probably an error page saved by a failed download",
        _DOWNLOAD,
    ),
    (rb"\s*<\?xml ", "an XML document", "Give plain text, an entry a line."),
    (rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*"', "JSON", "Give plain text, an entry a line."),
)


@dataclass(frozen=True)
class VectorLayout:
    """How a vector file is arranged. `header` is empty in GloVe's format."""

    dimension: int
    binary: bool = False
    header: bytes = b""
    stated_words: int | None = None


def refuse_foreign_format(start: bytes, name: str) -> None:
    """Raise if a file's first bytes show that it is empty or of a format that is not read."""
    if not start.strip():
        raise InputError(f"{name} is empty. Give a file with one entry a line.")
    for signature, kind, advice in _FOREIGN:
        if re.match(signature, start):
            raise InputError(f"{name} is {kind}. {advice}")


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


def require_layout(start: bytes, name: str) -> VectorLayout:
    """`find_layout`, with an error that names the cause if the vectors cannot be read."""
    if b"\r" in start.strip() and b"\n" not in start:
        refuse_foreign_format(start, name)
        raise InputError(f"{name} has old Mac line ends (CR). Save it with LF or CRLF line ends.")
    if (layout := find_layout(start)) is None:
        refuse_foreign_format(start, name)
        raise _not_vectors(start, name)
    firsts = [fields[0] for fields in _first_rows(start[len(layout.header) :])]
    # Only fractions show that words are missing. Whole numbers may be the names of nodes.
    if all(map(NUMBER.fullmatch, firsts)) and 2 * sum(map(bytes.isdigit, firsts)) < len(firsts):
        raise InputError(
            f"The rows of {name} have numbers but no words. Put each word of its word list before "
            "its row, as this command does: paste words.txt vectors.tsv > joined.vec"
        )
    if layout.header and (stated := int(layout.header.split()[1])) != layout.dimension:
        raise InputError(
            f"{name}: the header says {stated:,} dimensions, but the lines hold "
            f"{layout.dimension:,} numbers. Mend or delete the header."
        )
    if layout.dimension > MAX_DIMENSION:
        raise InputError(
            f"{name} has {layout.dimension:,} dimensions, and the limit is {MAX_DIMENSION:,}. "
            "Reduce them first, for example with PCA."
        )
    return layout


def resembles_vectors(start: bytes) -> bool:
    """Whether a file was meant as vectors, even in a form that `require_layout` refuses."""
    if start.startswith(UTF16_MARKS):
        start = start.decode("utf-16", "replace").encode()
    sample = start[:_SAMPLE_BYTES]
    many_decimals = rb'([,; \t]+"?-?\d+[.,]\d+(e-?\d+)?"?){%d}' % _MIN_PHRASE_DIMENSION
    return bool(find_layout(start) or _HEADER.fullmatch(sample) or re.search(many_decimals, sample))


def _not_vectors(start: bytes, name: str) -> InputError:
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


def _first_rows(body: bytes) -> list[list[bytes]]:
    lines = (line[0].rstrip(PADDING) for line in re.finditer(rb"[^\n]+", body))
    return [FIELD.findall(line) for line in islice(filter(None, lines), _SAMPLE_LINES)]


def _is_binary(body: bytes) -> bool:
    # Raw floats soon hold a control character or a byte that UTF-8 does not allow.
    text = body[:_SAMPLE_BYTES].decode(errors="replace")[:-1]
    return bool(re.search("[\x00-\x08\x0e-\x1f\ufffd]", text))
