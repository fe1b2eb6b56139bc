"""The files in `data/` keep the promises of `docs/data.md`."""

import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
CATALOG = json.loads((DATA / "catalog.json").read_text(encoding="utf-8"))
LANGUAGES = list(CATALOG["languages"])
DICTIONARIES = list(CATALOG["dictionaries"])


def read_words(language: str) -> list[str]:
    with np.load(DATA / "vectors" / f"{language}.npz") as archive:
        return archive["words"].tobytes().decode().split("\n")


def read_pairs(name: str) -> list[tuple[str, ...]]:
    text = (DATA / "dictionaries" / f"{name}.tsv").read_bytes().decode()
    return [tuple(line.split("\t")) for line in text.removesuffix("\n").split("\n")]


def one_to_one(pairs: list[tuple[str, ...]]) -> list[tuple[str, str]]:
    kept: dict[str, str] = {}
    taken: set[str] = set()
    for left, right in pairs:
        if left not in kept and right not in taken:
            kept[left] = right
            taken.add(right)
    return list(kept.items())


def test_catalog_lists_exactly_the_files() -> None:
    assert {path.stem for path in (DATA / "vectors").iterdir()} == set(LANGUAGES)
    assert {path.stem for path in (DATA / "dictionaries").iterdir()} == set(DICTIONARIES)


def test_dictionaries_reach_all_ten_languages_with_one_file_a_pair() -> None:
    pairs = {frozenset(name.split("-")) for name in DICTIONARIES}
    assert len(pairs) == len(DICTIONARIES) >= 12
    assert frozenset.union(*pairs) == set(LANGUAGES)
    assert len(LANGUAGES) == 10


def test_data_fits_in_55_megabytes() -> None:
    assert sum(path.stat().st_size for path in DATA.rglob("*") if path.is_file()) <= 55e6


@pytest.mark.parametrize("language", LANGUAGES)
def test_vectors_are_distinct_and_non_zero(language: str) -> None:
    with np.load(DATA / "vectors" / f"{language}.npz") as archive:
        codes, scales = archive["codes"], archive["scales"]
    assert (codes.shape, codes.dtype) == ((16_000, 300), np.int8)
    assert (scales.shape, scales.dtype) == ((16_000,), np.float32)
    assert np.all(np.isfinite(scales) & (scales > 0))
    assert codes.any(axis=1).all()
    assert len({row.tobytes() for row in codes}) == 16_000


@pytest.mark.parametrize("language", LANGUAGES)
def test_words_are_distinct_and_normalised(language: str) -> None:
    words = read_words(language)
    assert len(words) == len(set(words)) == 16_000
    for word in words:
        assert word.split() == [unicodedata.normalize("NFC", word.lower())]
        assert any(character.isalpha() for character in word)


@pytest.mark.parametrize("name", DICTIONARIES)
def test_dictionary_words_have_vectors(name: str) -> None:
    columns = zip(*read_pairs(name), strict=True)
    for language, column in zip(name.split("-"), columns, strict=True):
        assert set(column) <= set(read_words(language))


@pytest.mark.parametrize("name", DICTIONARIES)
def test_dictionary_starts_with_its_one_to_one_pairs(name: str) -> None:
    pairs, entry = read_pairs(name), CATALOG["dictionaries"][name]
    assert len(pairs) == len(set(pairs)) == entry["pairs"]
    kept = one_to_one(pairs)
    assert len(kept) == entry["one_to_one"] >= 1_500
    assert kept == pairs[: len(kept)]


@pytest.mark.parametrize("name", DICTIONARIES)
def test_dictionary_is_credited_and_documented(name: str) -> None:
    entry = CATALOG["dictionaries"][name]
    assert name in (DATA / "LICENSES.md").read_text(encoding="utf-8")
    for source in entry["sources"]:
        assert (DATA / "licenses" / "notices" / f"{source.split()[0]}.txt").is_file()
    row = f"| {name} | {entry['one_to_one']:,} | {entry['pairs']:,} |"
    assert row in (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
