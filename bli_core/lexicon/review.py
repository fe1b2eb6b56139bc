"""Which words a person should look at, and what their corrections mean."""

from itertools import islice

import numpy as np

from bli_core.inputs.bundled import is_coarse
from bli_core.inputs.dictionary import Pair
from bli_core.inputs.spelling import caseless
from bli_core.lexicon.decisions import Decision, Ruling, spelled
from bli_core.lexicon.entries import DEFAULT_TOP, Entry, Lexicon

UNSURE = 0.5
# The commonest words are grammar, which seldom has one translation to confirm.
GRAMMAR_SHARE = 0.01
MOST_GRAMMAR_WORDS = 200


def words_to_confirm(lexicon: Lexicon, count: int) -> list[str]:
    """The most frequent undecided words whose best translation is more likely wrong than right."""
    words = lexicon.source.words
    rows = np.flatnonzero(lexicon.undecided & (lexicon.ranking.confidence[:, 0] < UNSURE))
    rows = rows[rows >= min(GRAMMAR_SHARE * len(words), MOST_GRAMMAR_WORDS)]
    unsure = (words[row] for row in rows.tolist() if not _may_offend(lexicon, row))
    return list(islice((word for word in unsure if any(map(str.isalpha, word))), count))


def matching_words(lexicon: Lexicon, text: str, count: int) -> list[str]:
    """Source words that start with `text`, or whose best translation does. Whole words lead.

    Without a text they are the most frequent words that offend nobody.
    """
    if not (start := caseless(text.strip())):
        words = enumerate(lexicon.source.words)
        return list(islice((word for row, word in words if not _may_offend(lexicon, row)), count))
    given = dict.fromkeys(word for word, _ in lexicon.rulings)
    best = (lexicon.target.words[column] for column in lexicon.ranking.columns[:, 0].tolist())
    translation = dict(zip(lexicon.source.words, best, strict=True))
    for word in given:
        translation[word] = next((entry.target for entry in lexicon.translations(word)), "")
    pairs = ((word, caseless(word), caseless(other)) for word, other in translation.items())
    found = [pair for pair in pairs if pair[1].startswith(start) or pair[2].startswith(start)]
    found.sort(key=lambda pair: (pair[1] != start, pair[2] != start))
    return [pair[0] for pair in found[:count]]


def doubtful_pairs(lexicon: Lexicon) -> list[Pair]:
    """The seeds that look wrong. Those that may offend come last."""

    def may_offend(pair: Pair) -> bool:
        row = lexicon.source.find(pair[0])
        coarse = is_coarse(pair[1], lexicon.target.name)
        return coarse or (row is not None and _may_offend(lexicon, row))

    return sorted(lexicon.doubtful, key=may_offend)


def decided_entries(ruled: dict[Pair, Ruling]) -> list[Entry]:
    """What was accepted, corrected or rejected, newest first."""
    return [
        Entry(*pair, 1, float(ruling != "rejected"), ruling)
        for pair, ruling in reversed(ruled.items())
        if ruling != "seed"
    ]


def to_replace(lexicon: Lexicon, word: str) -> str | None:
    """The first translation, unless a rejection may have made it the first."""
    for first in lexicon.translations(word)[:1]:
        if first.status == "corrected" or not lexicon.rejected(word):
            return first.target
    return None


def correction(lexicon: Lexicon, word: str, typed: str) -> Decision | None:
    """`typed` in the place of what `to_replace` names, or None if that has been done."""
    if lexicon.rulings.get((word, typed)) == "corrected":
        return None
    replaced = to_replace(lexicon, word)
    # Another spelling of the same translation rejects nothing.
    if replaced is None or spelled(replaced, lexicon.target) == spelled(typed, lexicon.target):
        return Decision("accept" if typed == replaced else "correct", ((word, typed),))
    return Decision("correct", ((word, typed), (word, replaced)))


def _may_offend(lexicon: Lexicon, row: int) -> bool:
    """Whether a word is coarse, or one of the translations that are shown with it."""
    source, target = lexicon.source, lexicon.target
    shown = lexicon.ranking.columns[row, :DEFAULT_TOP].tolist()
    return is_coarse(source.words[row], source.name) or any(
        is_coarse(target.words[column], target.name) for column in shown
    )
