"""Saving a file that `inputs.downloads` offers, with a plain message for each way to fail."""

import gzip
import ssl
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPException
from itertools import chain, islice
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import certifi

from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary_files import table_to_dictionary
from bli_core.inputs.downloads import Offer
from bli_core.inputs.file_formats import find_layout, refuse_foreign_format
from bli_core.inputs.table_files import text_table
from bli_core.progress import Progress, silent
from bli_core.storage import receipts

TIMEOUT_SECONDS = 30.0
_CUT_OFF = "the transfer was cut off. Try again"


def download(offer: Offer, destination: Path, progress: Progress = silent) -> int:
    """Return the number of words or pairs saved. `destination` is replaced only on success."""
    progress(0.0, f"Requesting {offer.file_name}")
    with closing(_fetch(offer)) as lines:
        save = _save_vectors if offer.words else _save_dictionary
        count = save(offer, lines, destination, progress)
    if offer.is_papers_vectors:
        receipts.record_vectors(offer.file_name, destination)
    return count


def _save_vectors(offer: Offer, lines: Iterator[bytes], path: Path, progress: Progress) -> int:
    """As word2vec text. Nothing after the last word wanted is transferred."""
    name = offer.file_name
    start = b"".join(islice(lines, 2))  # The header and one row show the format.
    layout = find_layout(start)
    if layout is None or layout.binary or not layout.stated_words:
        refuse_foreign_format(start, f"The server's answer for {name}")
        raise InputError(f"The server's answer for {name} is not vectors. Nothing was saved.")
    wanted = min(offer.words, layout.stated_words)
    rows = chain([start[len(layout.header) :]], lines)
    with atomic_write(path) as file:
        file.write(f"{wanted} {layout.dimension}\n".encode())
        for done in range(1, wanted + 1):
            if not (line := next(rows, b"")).endswith(b"\n"):
                too_long = len(line) > limits.MAX_LINE_BYTES
                raise limits.line_too_long(name, done + 1) if too_long else _failed(offer, _CUT_OFF)
            file.write(line)
            if done % 100 == 0 or done == wanted:
                progress(done / wanted, f"Downloading {name}: {done:,} of {wanted:,} words")
    return wanted


def _save_dictionary(offer: Offer, lines: Iterator[bytes], path: Path, progress: Progress) -> int:
    """As it was published."""
    name, data = offer.file_name, bytearray()
    answer = f"The server's answer for {name}"
    for number, line in enumerate(lines):
        data += line
        if len(data) > limits.MAX_DICTIONARY_BYTES:
            raise InputError(f"{answer} is too large for a dictionary. Nothing was saved.")
        if number % 2000 == 0:
            progress(min(0.99, len(data) / offer.download_bytes), f"Downloading {name}")
    refuse_foreign_format(bytes(data), answer)
    pairs = len(table_to_dictionary(text_table(data.decode(errors="replace"), answer), answer))
    progress(1.0, f"Downloaded {name}")
    with atomic_write(path) as file:
        file.write(data)
    receipts.record_dictionary(name, bytes(data))
    return pairs


def _fetch(offer: Offer) -> Generator[bytes, None, None]:
    """A text file's lines, in pieces if too long, and unpacked if it is a `.gz`."""
    request = Request(offer.url, headers={"User-Agent": "bli-explorer"})
    try:
        context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())  # Python on macOS trusts no authority.
        with urlopen(request, timeout=TIMEOUT_SECONDS, context=context) as response:
            if response.headers.get_content_type() == "text/html":
                raise _failed(offer, "the server sent a web page (HTML) instead of the file")
            stream = gzip.GzipFile(fileobj=response) if offer.url.endswith(".gz") else response
            ends_line = True
            while line := stream.readline(limits.MAX_LINE_BYTES + 1):
                ends_line = line.endswith(b"\n")
                yield line
    except HTTPError as error:
        error.close()
        reason = f"the server answered {error.code} {error.reason}"
        # File stores often answer 403 for a name that they do not have.
        if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
            reason += ", so it probably has no such file. Check the language codes"
        raise _failed(offer, reason) from error
    except URLError as error:
        raise _failed(offer, f"the server could not be reached ({error.reason})") from error
    except TimeoutError as error:
        reason = f"the server sent nothing for {TIMEOUT_SECONDS:g} seconds. Try again"
        raise _failed(offer, reason) from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise _failed(offer, "the server's answer is not an intact gzip file") from error
    except (OSError, EOFError, HTTPException) as error:
        raise _failed(offer, _CUT_OFF) from error
    # http.client reports a connection that closed early as an ordinary end. If no length was
    # announced, an unfinished line is the only sign.
    if response.length or (response.length is None and not ends_line):
        raise _failed(offer, _CUT_OFF)


def _failed(offer: Offer, reason: str) -> InputError:
    return InputError(f"Could not download {offer.file_name}: {reason}. Nothing was saved.")
