"""Which words a person should look at."""

from itertools import islice

import numpy as np

from bli_core.inputs.vectors import caseless
from bli_core.lexicon.decisions import Pair, Ruling
from bli_core.lexicon.entries import Entry, Lexicon

UNSURE = 0.5
# The commonest words are grammar, which seldom has one translation to confirm.
GRAMMAR_SHARE = 0.01
MOST_GRAMMAR_WORDS = 200


def words_to_confirm(lexicon: Lexicon, count: int) -> list[str]:
    """The most frequent undecided words whose best translation is more likely wrong than right."""
    words = lexicon.source.words
    rows = np.flatnonzero(lexicon.undecided & (lexicon.ranking.confidence[:, 0] < UNSURE))
    rows = rows[rows >= min(GRAMMAR_SHARE * len(words), MOST_GRAMMAR_WORDS)]
    unsure = (words[row] for row in rows.tolist())
    return list(islice((word for word in unsure if any(map(str.isalpha, word))), count))


def matching_words(lexicon: Lexicon, text: str, count: int) -> list[str]:
    """Source words that start with `text`, or whose best translation does. Whole words lead."""
    if not (start := caseless(text.strip())):
        return list(lexicon.source.words[:count])
    given = dict.fromkeys(word for word, _ in lexicon.rulings)
    best = (lexicon.target.words[column] for column in lexicon.ranking.columns[:, 0].tolist())
    translation = dict(zip(lexicon.source.words, best, strict=True))
    for word in given:
        translation[word] = next((entry.target for entry in lexicon.translations(word)), "")
    pairs = ((word, caseless(word), caseless(other)) for word, other in translation.items())
    found = [pair for pair in pairs if pair[1].startswith(start) or pair[2].startswith(start)]
    found.sort(key=lambda pair: (pair[1] != start, pair[2] != start))
    return [pair[0] for pair in found[:count]]


def decided_entries(ruled: dict[Pair, Ruling]) -> list[Entry]:
    """What was accepted, corrected or rejected, newest first."""
    return [
        Entry(*pair, 1, float(ruling != "rejected"), ruling)
        for pair, ruling in reversed(ruled.items())
        if ruling != "seed"
    ]
