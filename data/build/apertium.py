"""Look words up in an Apertium language pair, which Debian ships only as compiled transducers."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from evidence import WeightedPair, plain_word

LEXICAL_UNIT = re.compile(r"\^(.+?)\$")
SINGLE_LEMMA = re.compile(r"([^<@*]+)(?:<[^>]+>)+")


def read_apertium(share: Path, direction: str, words: Iterable[str]) -> Iterator[WeightedPair]:
    """Translate those of the words that are dictionary forms."""
    (analyser,) = share.glob(f"apertium/*/{direction}.automorf.bin")
    (bilingual,) = share.glob(f"apertium/*/{direction}.autobil.bin")
    # The full stop keeps neighbours from being read as one expression.
    text = " .\n".join(word for word in words if word.isalpha())
    readings = [
        f"^{analysis}$"
        for word, *analyses in transduce("--dictionary-case", analyser, text)
        for analysis in analyses
        if lemma(analysis) == word
    ]
    for reading, *translations in transduce("--bilingual", bilingual, "\n".join(readings)):
        for translation in translations:
            # The lemma of a plural translation is a singular, which the word does not mean.
            if "<n>" not in translation or "<pl>" not in translation:
                yield lemma(reading), lemma(translation), len(translations) ** -0.5


def transduce(mode: str, transducer: Path, text: str) -> list[list[str]]:
    """Return, for each lexical unit, its input followed by its outputs."""
    command = ["lt-proc", mode, str(transducer)]
    output = subprocess.check_output(command, input=text + "\n", encoding="utf-8")
    return [unit.split("/") for unit in LEXICAL_UNIT.findall(output)]


def lemma(analysis: str) -> str:
    """Return the lemma, or nothing for unknown words, contractions and phrases."""
    match = SINGLE_LEMMA.fullmatch(analysis)
    return plain_word(match[1]) if match else ""
