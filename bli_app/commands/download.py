"""Download fastText vectors or a MUSE dictionary."""

import argparse
from pathlib import Path

from bli_app.commands.outputs import reserved
from bli_app.commands.terminal import stderr_progress
from bli_core.downloading import download
from bli_core.inputs import downloads
from bli_core.inputs.languages import LANGUAGES
from bli_core.inputs.limits import DEFAULT_WORDS, format_size


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)

    vectors = kinds.add_parser("vectors", help="the most frequent words of a fastText language")
    vectors.add_argument("code", metavar="CODE", help="a language code, such as de")
    vectors.add_argument(
        "--corpus",
        choices=downloads.CORPORA,
        default="wiki",
        help="Wikipedia, as in the papers, or Common Crawl (default: %(default)s)",
    )
    vectors.add_argument(
        "--words",
        type=int,
        default=DEFAULT_WORDS,
        metavar="N",
        help="how many (default: %(default)s)",
    )

    dictionary = kinds.add_parser("dictionary", help="a MUSE dictionary")
    dictionary.add_argument("source", metavar="SRC", help="a language code, such as en")
    dictionary.add_argument("target", metavar="TGT", help="a language code, such as de")
    dictionary.add_argument(
        "--split",
        choices=downloads.SPLITS,
        default="train",
        help="source words 0-5000, 5000-6500, or all (default: %(default)s)",
    )

    for kind in (vectors, dictionary):
        kind.add_argument(
            "--out", type=Path, metavar="FILE", help="default: the publisher's name, in this folder"
        )
        kind.add_argument("--force", action="store_true", help="replace FILE if it exists")

    kinds.add_parser("list", help="the known language codes and dictionaries")


def run(arguments: argparse.Namespace) -> int:
    if arguments.kind == "list":
        _print_catalogue()
        return 0
    if arguments.kind == "vectors":
        offer = downloads.vectors_offer(arguments.code, arguments.corpus, arguments.words)
    else:
        offer = downloads.dictionary_offer(arguments.source, arguments.target, arguments.split)

    destination = (arguments.out or Path()).expanduser()
    if destination.is_dir():
        destination /= offer.file_name
    destination.parent.mkdir(parents=True, exist_ok=True)
    with reserved(destination, arguments.force):
        sent, stored = format_size(offer.download_bytes), format_size(offer.stored_bytes)
        print(f"{offer.title}\nLicence: {offer.licence}")
        print(f"Size: about {sent} to download, {stored} on disk\nFrom: {offer.url}", flush=True)
        count = download(offer, destination, stderr_progress())
    print(f"Saved {count:,} {'words' if offer.words else 'pairs'} to {destination}")
    return 0


def _print_catalogue() -> None:
    print(f"fastText vectors, {downloads.VECTORS_LICENCE}. Other codes may be tried too.")
    for code, name in LANGUAGES.items():
        print(f"  {code} {name}")
    print(f"MUSE dictionaries, {downloads.DICTIONARY_LICENCE}.")
    for source in dict.fromkeys(source for source, _ in downloads.DICTIONARY_PAIRS):
        targets = [target for first, target in downloads.DICTIONARY_PAIRS if first == source]
        print(f"  {source} to {' '.join(targets)}")
