"""Streaming a file over HTTP, with a plain message for each way that can fail."""

import gzip
import ssl
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import certifi

from bli_core.errors import InputError
from bli_core.inputs.limits import MAX_LINE_BYTES

TIMEOUT_SECONDS = 30.0


@contextmanager
def fetch(url: str, name: str) -> Iterator[Iterator[bytes]]:
    """A text file's lines, in pieces if too long, and unpacked if it is a `.gz`."""
    with _network_errors(name):
        request = Request(url, headers={"User-Agent": "bli-explorer"})
        context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())  # Python on macOS trusts no authority.
        response = urlopen(request, timeout=TIMEOUT_SECONDS, context=context)
    with response:
        if response.headers.get_content_type() == "text/html":
            raise _failed(name, "the server sent a web page (HTML) instead of the file")
        yield _lines(response, url.endswith(".gz"), name)


def cut_off(name: str) -> InputError:
    """The error for a download that ended early."""
    return _failed(name, "the transfer was cut off. Try again")


def _lines(response: HTTPResponse, packed: bool, name: str) -> Iterator[bytes]:
    stream = gzip.GzipFile(fileobj=response) if packed else response
    ends_line = True
    with _network_errors(name):
        while line := stream.readline(MAX_LINE_BYTES + 1):
            ends_line = line.endswith(b"\n")
            yield line
    # http.client reports a connection that closed early as an ordinary end. If no length was
    # announced, an unfinished line is the only sign.
    if response.length or (response.length is None and not ends_line):
        raise cut_off(name)


@contextmanager
def _network_errors(name: str) -> Iterator[None]:
    try:
        yield
    except HTTPError as error:
        error.close()
        reason = f"the server answered {error.code} {error.reason}"
        # File stores often answer 403 for a name that they do not have.
        if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
            reason += ", so it probably has no such file. Check the language codes"
        raise _failed(name, reason) from error
    except URLError as error:
        raise _failed(name, f"the server could not be reached ({error.reason})") from error
    except TimeoutError as error:
        reason = f"the server sent nothing for {TIMEOUT_SECONDS:g} seconds. Try again"
        raise _failed(name, reason) from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise _failed(name, "the server's answer is not an intact gzip file") from error
    except (OSError, EOFError, HTTPException) as error:
        raise cut_off(name) from error


def _failed(name: str, reason: str) -> InputError:
    return InputError(f"Could not download {name}: {reason}. Nothing was saved.")
