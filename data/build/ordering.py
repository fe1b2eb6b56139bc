"""Merge sources and order their pairs, from dictionary evidence and frequency ranks alone."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from evidence import Pair, WeightedPair

# Differences of rank among the most frequent words say little.
RANK_OFFSET = 300
# A main pair needs this much weight, lest a word whose usual translation is missing from the
# vocabulary get a remote one.
MAIN_WEIGHT = 0.4
# A main pair scores at least this share of the best score of each of its words.
MAIN_SHARE = 0.4
# A pair is contested if another pair with one of its words scores more than this share of it.
RIVAL_SHARE = 0.75
# Contested pairs and function words make doubtful seeds, so they wait this many ranks.
DOUBT_DELAY = 700


@dataclass(frozen=True)
class Side:
    """One language of a dictionary."""

    ranks: dict[str, int]
    function_words: set[str]


def order_pairs(
    sources: Iterable[Iterable[WeightedPair]], left: Side, right: Side
) -> tuple[list[Pair], list[Pair]]:
    """Return the one-to-one main pairs and the further translations of their words.

    Every further pair shares a word with a main pair, so a one-to-one scan of the first list
    followed by the second keeps exactly the first.
    """
    weights = merge_sources(sources, left, right)
    scores = {pair: weight * likeness(pair, left, right) for pair, weight in weights.items()}
    main = {pair for pair in match_greedily(scores) if weights[pair] >= MAIN_WEIGHT}
    left_words, right_words = {pair[0] for pair in main}, {pair[1] for pair in main}
    further = [
        pair for pair in scores.keys() - main if pair[0] in left_words or pair[1] in right_words
    ]
    contested = contested_pairs(main, scores)

    def place(pair: Pair) -> int:
        # The rarer word decides, so that a frequent homograph cannot pull a pair forward.
        rank = max(left.ranks[pair[0]], right.ranks[pair[1]])
        is_grammatical = pair[0] in left.function_words or pair[1] in right.function_words
        return rank + DOUBT_DELAY if is_grammatical or pair in contested else rank

    return (
        sorted(main, key=lambda pair: (place(pair), pair)),
        sorted(further, key=lambda pair: (left.ranks[pair[0]], -scores[pair], pair)),
    )


def merge_sources(
    sources: Iterable[Iterable[WeightedPair]], left: Side, right: Side
) -> dict[Pair, float]:
    """Add up each source's highest weight for every pair of known words."""
    totals: dict[Pair, float] = defaultdict(float)
    for source in sources:
        weights: dict[Pair, float] = defaultdict(float)
        for word, translation, weight in source:
            if word in left.ranks and translation in right.ranks:
                weights[word, translation] = max(weights[word, translation], weight)
        for pair, weight in weights.items():
            totals[pair] += weight
    return totals


def likeness(pair: Pair, left: Side, right: Side) -> float:
    """A word and its ordinary translation tend to be about equally frequent."""
    commoner, rarer = sorted((left.ranks[pair[0]], right.ranks[pair[1]]))
    return math.sqrt((commoner + RANK_OFFSET) / (rarer + RANK_OFFSET))


def match_greedily(scores: dict[Pair, float]) -> set[Pair]:
    """Match words best pair first, leaving a word out rather than giving it a marginal sense."""
    best_left: dict[str, float] = {}
    best_right: dict[str, float] = {}
    matched: dict[str, str] = {}
    matched_right: set[str] = set()
    for (left, right), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
        best = max(best_left.setdefault(left, score), best_right.setdefault(right, score))
        if score >= MAIN_SHARE * best and left not in matched and right not in matched_right:
            matched[left] = right
            matched_right.add(right)
    return set(matched.items())


def contested_pairs(main: set[Pair], scores: dict[Pair, float]) -> set[Pair]:
    left_rival: dict[str, float] = defaultdict(float)
    right_rival: dict[str, float] = defaultdict(float)
    for left, right in scores.keys() - main:
        left_rival[left] = max(left_rival[left], scores[left, right])
        right_rival[right] = max(right_rival[right], scores[left, right])
    return {
        (left, right)
        for left, right in main
        if max(left_rival[left], right_rival[right]) > RIVAL_SHARE * scores[left, right]
    }
