"""The languages, dictionaries and word lists that ship with the project."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, and beside it in a checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@cache
def bundled_catalog(kind: Literal["languages", "dictionaries"]) -> dict[str, dict[str, Any]]:
    """Sources and licences, by language code or by a pair of codes such as `en-de`."""
    return dict(json.loads((DATA / "catalog.json").read_text(encoding="utf-8"))[kind])


def bundled_languages() -> dict[str, str]:
    """English names by code."""
    return {code: entry["name"] for code, entry in bundled_catalog("languages").items()}


def bundled_targets(code: str) -> list[str]:
    """The languages that share a bundled dictionary with this one."""
    pairs = [set(pair.split("-")) for pair in bundled_catalog("dictionaries")]
    return [other for other in bundled_languages() if {code, other} in pairs]


@cache
def bundled_vectors(code: str) -> Vectors:
    with np.load(DATA / "vectors" / f"{code}.npz") as stored:
        words = tuple(stored["words"].tobytes().decode().split("\n"))
        matrix = stored["codes"] * stored["scales"][:, None]
    matrix.flags.writeable = False
    return Vectors.unchecked(code, words, matrix)


@cache
def bundled_dictionary(source: str, target: str) -> Dictionary:
    if target not in bundled_targets(source):
        targets = ", ".join(bundled_targets(source))
        others = f" Those for {source} lead to {targets}." if targets else ""
        raise InputError(
            f"No bundled dictionary joins {source} and {target}: give a --dictionary.{others}"
        )
    forward = f"{source}-{target}" in bundled_catalog("dictionaries")
    stem = f"{source}-{target}" if forward else f"{target}-{source}"
    lines = (DATA / "dictionaries" / f"{stem}.tsv").read_text(encoding="utf-8").splitlines()
    pairs = tuple((left, right) for left, _, right in (line.partition("\t") for line in lines))
    dictionary = Dictionary("bundled", pairs)
    return dictionary if forward else dictionary.swapped()


def is_coarse(word: str, language: str) -> bool:
    """Whether a word could embarrass a teacher, so that the app never picks it to show by itself.

    No score, search or export leaves it out. A language that is not bundled gets every list.
    """
    return caseless(word) in _coarse_words(language)


@lru_cache(maxsize=32)
def _coarse_words(language: str) -> frozenset[str]:
    # English words stray into every language's text.
    codes = {language, "en"} if language in bundled_languages() else set(bundled_languages())
    files = (DATA / "coarse_words" / f"{code}.txt" for code in codes)
    return frozenset(word for file in files for word in file.read_text(encoding="utf-8").split())
