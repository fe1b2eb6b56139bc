"""The papers' data, fetched on request: fastText's vectors and MUSE's dictionaries."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, permutations
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary_files import parse_dictionary
from bli_core.inputs.fetching import cut_off, fetch
from bli_core.inputs.foreign_formats import refuse_foreign_format
from bli_core.inputs.languages import LANGUAGES
from bli_core.inputs.vector_layout import find_layout
from bli_core.progress import Progress, silent
from bli_core.storage import receipts

PUBLISHER_URL = "https://dl.fbaipublicfiles.com/"
VECTORS_LICENCE = "CC BY-SA 3.0"
DICTIONARY_LICENCE = "CC BY-NC 4.0 (non-commercial use only)"
_CODE = re.compile(r"[a-z]{2,8}(_[a-z]{2,12}){0,2}")


@dataclass(frozen=True)
class Corpus:
    """One of fastText's collections. Its sizes are estimates."""

    title: str
    path: str
    sent_per_word: int
    stored_per_word: int


@dataclass(frozen=True)
class Split:
    """One part of a MUSE dictionary. Its size is an estimate."""

    title: str
    suffix: str
    size: int


CORPORA = {
    "wiki": Corpus("Wikipedia, lower case", "fasttext/vectors-wiki/wiki.{}.vec", 2600, 2600),
    "crawl": Corpus("Common Crawl, cased", "fasttext/vectors-crawl/cc.{}.300.vec.gz", 650, 2300),
}
SPLITS = {
    "train": Split("5,000 training words", ".0-5000.txt", 200_000),
    "test": Split("1,500 test words", ".5000-6500.txt", 60_000),
    "full": Split("all words", ".txt", 2_000_000),
}
# Both corpora have these, and more: any well-formed code may be tried.
VECTOR_LANGUAGES = LANGUAGES
_PAIRED_WITH_ENGLISH = """
af ar bg bn bs ca cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv mk ms nl no pl pt ro ru
sk sl sq sv ta th tl tr uk vi zh
"""
DICTIONARY_PAIRS: tuple[tuple[str, str], ...] = tuple(
    sorted(
        [pair for code in _PAIRED_WITH_ENGLISH.split() for pair in (("en", code), (code, "en"))]
        + [(a, b) for a, b in permutations(("de", "es", "fr", "it", "pt"), 2)]
    )
)


@dataclass(frozen=True)
class Offer:
    """What to show a person before a download starts."""

    title: str
    url: str
    file_name: str
    licence: str
    download_bytes: int
    stored_bytes: int

    def describe(self) -> str:
        return (
            f"{self.title}\nLicence: {self.licence}\n"
            f"Size: about {limits.format_size(self.download_bytes)} to download, "
            f"{limits.format_size(self.stored_bytes)} on disk\nFrom: {self.url}"
        )


def vectors_offer(code: str, corpus: str, max_words: int) -> Offer:
    """Describe the download of a language's first `max_words` words. Nothing is requested."""
    limits.require_word_count(max_words)
    if corpus not in CORPORA:
        raise InputError(f"There is no corpus “{corpus}”. Choose {' or '.join(CORPORA)}.")
    chosen = CORPORA[corpus]
    path = chosen.path.format(code)
    return Offer(
        title=f"fastText vectors for {_language(code)} ({chosen.title}), first {max_words:,} words",
        url=_url(path),
        file_name=path.rpartition("/")[2].removesuffix(".gz"),
        licence=VECTORS_LICENCE,
        download_bytes=max_words * chosen.sent_per_word,
        stored_bytes=max_words * chosen.stored_per_word,
    )


def dictionary_offer(source: str, target: str, split: str) -> Offer:
    """Describe the download of a MUSE dictionary. Nothing is requested."""
    if split not in SPLITS:
        raise InputError(f"There is no split “{split}”. Choose one of {', '.join(SPLITS)}.")
    chosen = SPLITS[split]
    file_name = f"{source}-{target}{chosen.suffix}"
    return Offer(
        title=f"MUSE dictionary from {_language(source)} to {_language(target)}, {chosen.title}",
        url=_url(f"arrival/dictionaries/{file_name}"),
        file_name=file_name,
        licence=DICTIONARY_LICENCE,
        download_bytes=chosen.size,
        stored_bytes=chosen.size,
    )


def download_vectors(
    code: str, corpus: str, max_words: int, destination: Path, progress: Progress = silent
) -> int:
    """Save a language's first `max_words` words as word2vec text, and return how many there are.

    The connection is closed after the last of them. `destination` is replaced only on success.
    """
    offer = vectors_offer(code, corpus, max_words)
    name = offer.file_name
    progress(0.0, f"Requesting {name}")
    with fetch(offer.url, name) as blocks:
        start = _first_rows(blocks)
        layout = find_layout(start)
        if layout is None or layout.binary or not layout.stated_words:
            refuse_foreign_format(start, f"The server's answer for {name}")
            raise InputError(f"The server's answer for {name} is not vectors. Nothing was saved.")
        wanted = min(max_words, layout.stated_words)
        lines = _lines(chain([start[len(layout.header) :]], blocks), name)
        with atomic_write(destination) as file:
            file.write(f"{wanted} {layout.dimension}\n".encode())
            for done in range(1, wanted + 1):
                if (line := next(lines, None)) is None:
                    raise cut_off(name)
                file.write(line + b"\n")
                if done % 100 == 0 or done == wanted:
                    progress(done / wanted, f"Downloading {name}: {done:,} of {wanted:,} words")
    if corpus == "wiki" and max_words >= limits.DEFAULT_WORDS:  # As the papers use them.
        receipts.record_vectors(name, destination)
    return wanted


def download_dictionary(
    source: str, target: str, split: str, destination: Path, progress: Progress = silent
) -> int:
    """Save a MUSE dictionary as published, and return its number of pairs.

    `destination` is replaced only on success.
    """
    offer = dictionary_offer(source, target, split)
    name = offer.file_name
    answer = f"The server's answer for {name}"
    progress(0.0, f"Requesting {name}")
    data = bytearray()
    with fetch(offer.url, name) as blocks:
        for block in blocks:
            data += block
            if len(data) > limits.MAX_DICTIONARY_BYTES:
                raise InputError(f"{answer} is too large for a dictionary. Nothing was saved.")
            progress(min(0.99, len(data) / offer.download_bytes), f"Downloading {name}")
    refuse_foreign_format(bytes(data), answer)
    pairs = len(parse_dictionary(data.decode(errors="replace"), answer))
    progress(1.0, f"Downloaded {name}")
    with atomic_write(destination) as file:
        file.write(data)
    receipts.record_dictionary(name, bytes(data))
    return pairs


def _language(code: str) -> str:
    if not _CODE.fullmatch(code):
        raise InputError(f"“{code}” is not a language code. Give one such as en, de or zh_yue.")
    return LANGUAGES.get(code, code)


def _url(path: str) -> str:
    base = os.environ.get("BLI_DOWNLOAD_URL") or PUBLISHER_URL
    if not base.startswith(("http://", "https://")):
        raise InputError("BLI_DOWNLOAD_URL must start with http:// or https://.")
    return f"{base.rstrip('/')}/{path}"


def _first_rows(blocks: Iterator[bytes]) -> bytes:
    """Enough of the start to recognise the format: the header and one whole row."""
    start = b""
    for block in blocks:
        start += block
        if start.count(b"\n") >= 2 or len(start) > limits.MAX_LINE_BYTES:
            break
    return start


def _lines(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Whole lines only: one without its line feed may have been cut off."""
    rest, count = b"", 1
    for block in blocks:
        *lines, rest = (rest + block).split(b"\n")
        yield from lines
        count += len(lines)
        if len(rest) > limits.MAX_LINE_BYTES:
            raise limits.line_too_long(name, count + 1)
