"""Whether two words look like forms of one, by a rule that knows no language."""

import unicodedata
from itertools import takewhile

STEM_LETTERS = 3
STEM_SHARE = 0.6


def are_variants(first: str, second: str) -> bool:
    """Equal but for case, accents and punctuation, or alike in all but a short ending.

    >>> are_variants("Nacht", "nächte"), are_variants("nacht", "macht")
    (True, False)
    """
    first, second = _folded(first), _folded(second)
    if first == second:
        return bool(first)
    shared = len(list(takewhile(lambda two: two[0] == two[1], zip(first, second, strict=False))))
    # 1990 is not a form of 1991.
    if any(letter.isdigit() for letter in first[shared:] + second[shared:]):
        return False
    longer = max(letter_count(first), letter_count(second))
    return letter_count(first[:shared]) >= max(STEM_LETTERS, STEM_SHARE * longer)


def letter_count(word: str) -> int:
    """A wide character, which stands for a syllable or more, counts as two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in word)


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    kept = (
        letter
        for letter in letters
        if not unicodedata.combining(letter) and unicodedata.category(letter)[0] not in "PZ"
    )
    return unicodedata.normalize("NFC", "".join(kept))
