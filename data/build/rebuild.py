"""Rebuild the bundled vectors, dictionaries, source notices and catalog."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from evidence import WeightedPair
from fetch import spacy_pipeline
from ordering import Side, order_pairs
from sources import DICTIONARIES, LANGUAGES, Recipe, Vocabularies
from spacy.util import get_lang_class
from vectors import write_vectors

DATA = Path(__file__).resolve().parents[1]


def build_vectors(cache: Path) -> Vocabularies:
    vocabularies = {}
    for code, language in LANGUAGES.items():
        pipeline = spacy_pipeline(language.pipeline, language.version, cache)
        vocabularies[code] = write_vectors(pipeline, code, DATA / "vectors" / f"{code}.npz")
    return vocabularies


def build_dictionary(
    name: str, recipe: Recipe, vocabularies: Vocabularies, cache: Path
) -> dict[str, object]:
    """Write one dictionary with its sources' notices, and return its catalog entry."""
    left, right = name.split("-")
    evidence = []
    for source in recipe.sources:
        pairs = source.read(cache, vocabularies)
        evidence.append(pairs if source.headword_language == left else swapped(pairs))
        write_text(DATA / "licenses" / "notices" / f"{source.package}.txt", source.notice(cache))
    main, further = order_pairs(evidence, side(left, vocabularies), side(right, vocabularies))
    lines = ["\t".join(pair) + "\n" for pair in main + further]
    write_text(DATA / "dictionaries" / f"{name}.tsv", "".join(lines))
    return {
        "sources": sorted({f"{source.package} {source.version}" for source in recipe.sources}),
        "licence": recipe.licence,
        "pairs": len(lines),
        "one_to_one": len(main),
    }


def swapped(pairs: Iterable[WeightedPair]) -> Iterable[WeightedPair]:
    return ((right, left, weight) for left, right, weight in pairs)


def side(language: str, vocabularies: Vocabularies) -> Side:
    ranks = {word: rank for rank, word in enumerate(vocabularies[language])}
    return Side(ranks, get_lang_class(language).Defaults.stop_words)


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def rebuild(cache: Path) -> None:
    for folder in ("vectors", "dictionaries", "licenses/notices"):
        (DATA / folder).mkdir(parents=True, exist_ok=True)
    vocabularies = build_vectors(cache)
    catalog = {
        "languages": {
            code: {
                "name": language.name,
                "source": f"{language.vectors}, from spaCy {language.pipeline} {language.version}",
                "licence": language.licence,
            }
            for code, language in LANGUAGES.items()
        },
        "dictionaries": {
            name: build_dictionary(name, recipe, vocabularies, cache)
            for name, recipe in DICTIONARIES.items()
        },
    }
    write_text(DATA / "catalog.json", json.dumps(catalog, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path.home() / ".cache" / "bli-explorer-build",
        help="folder for the downloaded packages (default: %(default)s)",
    )
    rebuild(parser.parse_args().cache.resolve())
