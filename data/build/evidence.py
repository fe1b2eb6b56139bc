"""What a source dictionary says about word pairs: a weight for each, about 1 for a first sense."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

Pair = tuple[str, str]
WeightedPair = tuple[str, str, float]

BRACKETED = re.compile(r"\([^()]*\)|\[[^\]]*\]|<[^>]*>|\{[^}]*\}")
SENSE_DISCOUNT = 0.6
POSITION_DISCOUNT = 0.4


def weigh_senses(
    headword: str, senses: Iterable[str], prominence: float = 1.0
) -> Iterator[WeightedPair]:
    """Weigh each translation in an entry: early senses, and early places in them, count most."""
    for sense_number, sense in enumerate(senses):
        for position, translation in enumerate(re.split("[,;]", without_brackets(sense))):
            discount = (1 + SENSE_DISCOUNT * sense_number) * (1 + POSITION_DISCOUNT * position)
            yield plain_word(headword), plain_word(translation), prominence / discount


def without_brackets(text: str) -> str:
    # Twice, since notes nest one level deep.
    return BRACKETED.sub("", BRACKETED.sub("", text))


def plain_word(text: str) -> str:
    """Spell a dictionary form as the vector files do, without stress marks or English "to"."""
    word = unicodedata.normalize("NFC", text).replace("\N{COMBINING ACUTE ACCENT}", "")
    return word.strip().lower().removeprefix("to ")
