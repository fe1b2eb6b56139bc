"""Saving the files that `inputs.downloads` offers."""

from itertools import chain, islice
from pathlib import Path

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary_pairs import table_to_dictionary
from bli_core.inputs.downloads import dictionary_offer, vectors_offer
from bli_core.inputs.fetching import cut_off, fetch
from bli_core.inputs.foreign_formats import refuse_foreign_format
from bli_core.inputs.program_exports import text_table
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
    with fetch(offer.url, name) as lines:
        start = b"".join(islice(lines, 2))  # The header and one row show the format.
        layout = find_layout(start)
        if layout is None or layout.binary or not layout.stated_words:
            refuse_foreign_format(start, f"The server's answer for {name}")
            raise InputError(f"The server's answer for {name} is not vectors. Nothing was saved.")
        wanted = min(max_words, layout.stated_words)
        rows = chain([start[len(layout.header) :]], lines)
        with atomic_write(destination) as file:
            file.write(f"{wanted} {layout.dimension}\n".encode())
            for done in range(1, wanted + 1):
                if not (line := next(rows, b"")).endswith(b"\n"):
                    too_long = len(line) > limits.MAX_LINE_BYTES
                    raise limits.line_too_long(name, done + 1) if too_long else cut_off(name)
                file.write(line)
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
    with fetch(offer.url, name) as lines:
        for number, line in enumerate(lines):
            data += line
            if len(data) > limits.MAX_DICTIONARY_BYTES:
                raise InputError(f"{answer} is too large for a dictionary. Nothing was saved.")
            if number % 2000 == 0:
                progress(min(0.99, len(data) / offer.download_bytes), f"Downloading {name}")
    refuse_foreign_format(bytes(data), answer)
    pairs = len(table_to_dictionary(text_table(data.decode(errors="replace"), answer), answer))
    progress(1.0, f"Downloaded {name}")
    with atomic_write(destination) as file:
        file.write(data)
    receipts.record_dictionary(name, bytes(data))
    return pairs
