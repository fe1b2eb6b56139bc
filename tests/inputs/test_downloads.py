import argparse
import gzip
import shutil
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import certifi
import numpy as np
import pytest

from bli_app.commands import download as command
from bli_core import downloading
from bli_core.downloading import download
from bli_core.errors import InputError
from bli_core.inputs import downloads
from bli_core.inputs.languages import LANGUAGES

# Large enough that half of it, packed, fills gzip's read buffer.
MATRIX = np.random.default_rng(0).integers(10**6, size=(1000, 100)).tolist()
VECTORS = b"1000 100\n" + b"".join(
    (b"w%d" + b" 0.%d" * 100 + b" \n") % (n, *row) for n, row in enumerate(MATRIX)
)
PAIRS = b"".join(b"source%d target%d\n" % (n, n) for n in range(1000))
FILES = {
    "/fasttext/vectors-wiki/wiki.de.vec": VECTORS,
    "/fasttext/vectors-crawl/cc.de.300.vec.gz": gzip.compress(VECTORS),
    "/arrival/dictionaries/en-de.0-5000.txt": PAIRS,
}
DOWNLOADS = {
    "wiki": lambda path: download(downloads.vectors_offer("de", "wiki", 1000), path),
    "crawl": lambda path: download(downloads.vectors_offer("de", "crawl", 1000), path),
    "dictionary": lambda path: download(downloads.dictionary_offer("en", "de", "train"), path),
}


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.fault
        if fault in ("404", "500") or self.path not in FILES:
            self.send_error(int(fault or 404))
            return
        body = b"<!DOCTYPE html>\n<p>Sign in</p>" if "html" in fault else FILES[self.path]
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if fault == "html" else "text/plain")
        if fault != "unannounced cut":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body[: len(body) // 2] if "cut" in fault or fault == "stall" else body)
        if fault == "stall":
            self.server.finished.wait()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """A stand-in for the publisher, so that no test here leaves the machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.fault, server.finished = "", threading.Event()
        monkeypatch.setenv("BLI_DOWNLOAD_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def run(*words):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args(words))


@pytest.mark.parametrize("corpus", ["wiki", "crawl"])
def test_first_words_arrive_without_waiting_for_the_rest(server, tmp_path, corpus):
    server.fault = "stall"
    assert download(downloads.vectors_offer("de", corpus, 10), tmp_path / "de.vec") == 10
    model = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(
        str(tmp_path / "de.vec")
    )
    assert model.index_to_key == [f"w{n}" for n in range(10)]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_certifi_says_which_servers_are_trusted(server, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("BLI_DOWNLOAD_URL", f"https://127.0.0.1:{server.server_port}")
    with pytest.raises(InputError, match="CERTIFICATE_VERIFY_FAILED"):
        DOWNLOADS["dictionary"](tmp_path / "pairs.txt")
    monkeypatch.setattr(certifi, "where", lambda: str(certificate))
    assert DOWNLOADS["dictionary"](tmp_path / "pairs.txt") == 1000


def test_small_language_is_saved_whole(tmp_path):
    assert download(downloads.vectors_offer("de", "crawl", 5000), tmp_path / "de.vec") == 1000
    assert (tmp_path / "de.vec").read_bytes() == VECTORS


@pytest.mark.parametrize("kind", DOWNLOADS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "cut off"),
        ("unannounced cut", "cut off"),
        ("stall", "sent nothing for"),
        ("404", "404.*Check the language codes"),
        ("500", "answered 500"),
        ("html", "web page"),
        ("html as text", "web page|not an intact gzip"),
    ],
)
def test_failure_says_why_and_changes_nothing(server, tmp_path, monkeypatch, kind, fault, message):
    server.fault = fault
    if fault == "stall":
        monkeypatch.setattr(downloading, "TIMEOUT_SECONDS", 0.3)
    (tmp_path / "earlier").write_text("kept")
    with pytest.raises(InputError, match=message):
        DOWNLOADS[kind](tmp_path / "earlier")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_server_that_is_down(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match="could not be reached"):
        DOWNLOADS["wiki"](tmp_path / "de.vec")


def test_interruption_leaves_nothing(tmp_path):
    def interrupt(share, _):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download(downloads.vectors_offer("de", "wiki", 1000), tmp_path / "de.vec", interrupt)
    assert not list(tmp_path.iterdir())


def test_any_well_formed_code_is_tried(tmp_path):
    with pytest.raises(InputError, match=r"wiki\.zh_min_nan\.vec.*404"):
        download(downloads.vectors_offer("zh_min_nan", "wiki", 10), tmp_path / "out")
    with pytest.raises(InputError, match="not a language code"):
        download(downloads.vectors_offer("../de", "wiki", 10), tmp_path / "out")


def test_catalogue(capsys):
    assert run("list") == 0
    assert "de German" in capsys.readouterr().out
    assert len(downloads.DICTIONARY_PAIRS) == 2 * 44 + 20
    assert {code for pair in downloads.DICTIONARY_PAIRS for code in pair} <= set(LANGUAGES)


def test_command_shows_terms_and_never_overwrites_unasked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("dictionary", "en", "de") == 0
    output = capsys.readouterr().out
    assert output.index("CC BY-NC 4.0") < output.index("Size") < output.index("Saved 1,000 pairs")
    with pytest.raises(InputError, match=r"exists.*--force"):
        run("vectors", "de", "--out", "en-de.0-5000.txt")
    assert (tmp_path / "en-de.0-5000.txt").read_bytes() == PAIRS
    assert run("vectors", "de", "--words", "2", "--out", "en-de.0-5000.txt", "--force") == 0
    assert (tmp_path / "en-de.0-5000.txt").read_text().startswith("2 100\nw0")
