"""Saving the files that `inputs.downloads` offers."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary_files import parse_dictionary
from bli_core.inputs.downloads import dictionary_offer, vectors_offer
from bli_core.inputs.fetching import cut_off, fetch
from bli_core.inputs.foreign_formats import refuse_foreign_format
from bli_core.inputs.vector_layout import find_layout
from bli_core.progress import Progress, silent
from bli_core.storage import receipts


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
