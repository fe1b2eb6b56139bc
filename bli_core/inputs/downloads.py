"""The papers' data that can be downloaded: fastText's vectors and MUSE's dictionaries."""

import os
import re
from dataclasses import dataclass
from itertools import permutations

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.languages import LANGUAGES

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
_PAIRED_WITH_ENGLISH = """
af ar bg bn bs ca cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv mk ms nl no pl pt ro ru
sk sl sq sv ta th tl tr uk vi zh
"""
DICTIONARY_PAIRS = sorted(
    [pair for code in _PAIRED_WITH_ENGLISH.split() for pair in (("en", code), (code, "en"))]
    + list(permutations(("de", "es", "fr", "it", "pt"), 2))
)


@dataclass(frozen=True)
class Offer:
    """A download, to be shown to a person before it starts. A dictionary has no `words`."""

    title: str
    url: str
    licence: str
    download_bytes: int
    stored_bytes: int
    words: int = 0
    is_papers_vectors: bool = False

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2].removesuffix(".gz")


def vectors_offer(code: str, corpus: str, words: int) -> Offer:
    """Describe the download of a language's first `words`, from one of `CORPORA`."""
    limits.require_word_count(words)
    if (chosen := CORPORA.get(corpus)) is None:
        raise InputError(f"There is no corpus “{corpus}”. Choose {' or '.join(CORPORA)}.")
    return Offer(
        title=f"fastText vectors for {_language(code)} ({chosen.title}), first {words:,} words",
        url=_url(chosen.path.format(code)),
        licence=VECTORS_LICENCE,
        download_bytes=words * chosen.sent_per_word,
        stored_bytes=words * chosen.stored_per_word,
        words=words,
        is_papers_vectors=corpus == "wiki" and words >= limits.DEFAULT_WORDS,
    )


def dictionary_offer(source: str, target: str, split: str) -> Offer:
    """Describe the download of one of a MUSE dictionary's `SPLITS`."""
    if (chosen := SPLITS.get(split)) is None:
        raise InputError(f"There is no split “{split}”. Choose one of {', '.join(SPLITS)}.")
    title = f"MUSE dictionary from {_language(source)} to {_language(target)}, {chosen.title}"
    url = _url(f"arrival/dictionaries/{source}-{target}{chosen.suffix}")
    return Offer(title, url, DICTIONARY_LICENCE, chosen.size, chosen.size)


def _language(code: str) -> str:
    if not _CODE.fullmatch(code):
        raise InputError(f"“{code}” is not a language code. Give one such as en, de or zh_yue.")
    return LANGUAGES.get(code, code)


def _url(path: str) -> str:
    base = os.environ.get("BLI_DOWNLOAD_URL") or PUBLISHER_URL
    if not base.startswith(("http://", "https://")):
        raise InputError("BLI_DOWNLOAD_URL must start with http:// or https://.")
    return f"{base.rstrip('/')}/{path}"
