"""The chance that a candidate is right: a logistic model on features that need no labels."""

from collections.abc import Mapping

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.candidates import FREQUENT_WORDS, Candidates

CONFIDENT = 0.9
# As printed by `python -m benchmarks.lexicon fit`.
WEIGHTS = {
    "constant": -3.883,
    "standout": 2.154,
    "lead": 0.208,
    "lag": -0.554,
    "lag_back": -0.269,
    "csls": 0.353,
    "rarity": -0.447,
    "function_word": -0.852,
    "rarer_target": -0.445,
    "same_spelling": 3.3,
    "round_trips": 1.301,
}
# Only a person's own entries are certain.
_HIGHEST = 0.999
# Margins count in shortfalls: how far the cosine of a usual first candidate is from one.
_LEAST_SHORTFALL = 0.05
# What speaks for a candidate says no more beyond this. What speaks against it has no such limit.
_MOST = 6
# Ranks are offset, so that the very first words do not lie far apart on a log scale.
_RANK_OFFSET = 100
_FITTED_WORDS = 16_000
# The commonest words are mostly grammar, which seldom translates word for word.
_FUNCTION_WORDS = 300


def by_confidence(
    candidates: Candidates, source: Vectors, target: Vectors
) -> tuple[Indices, Floats]:
    """Each word's candidates and their confidence, the most confident first."""
    found = features(candidates, source, target)
    chances = confidence(found)
    # A loan word is often right too, but must not displace a nearer word that is probably right.
    loans = (found["same_spelling"] > 0) & (chances[:, :1] >= 0.5)
    chances = np.where(loans, np.minimum(chances, chances[:, :1]), chances)
    order = np.argsort(-chances, axis=1, kind="stable")
    return np.take_along_axis(candidates.columns, order, 1), np.take_along_axis(chances, order, 1)


def features(candidates: Candidates, source: Vectors, target: Vectors) -> dict[str, Floats]:
    """Arrays in the shape of `candidates.columns`. None has a unit or grows with the dimension."""
    columns = candidates.columns
    shortfall = 1 - float(np.median(candidates.cosines[:FREQUENT_WORDS, 0]))
    scores = candidates.scores / max(shortfall, _LEAST_SHORTFALL)
    rows = np.broadcast_to(np.arange(len(columns))[:, None], columns.shape)
    forward, backward = _margins(rows, scores), _margins(columns, scores)
    source_rarity, target_rarity = _rarity(rows, len(source)), _rarity(columns, len(target))
    found = {
        "constant": 1,
        "standout": np.sqrt((scores - scores[:, -1:]).clip(0, _MOST)),
        "lead": np.sqrt(forward.clip(0, _MOST)),
        "lag": np.sqrt(-forward.clip(None, 0)),
        "lag_back": -backward.clip(None, 0),
        "csls": (candidates.scores / candidates.spread).clip(None, _MOST),
        "rarity": source_rarity - np.log(FREQUENT_WORDS),
        "function_word": (np.log(_FUNCTION_WORDS + _RANK_OFFSET) - source_rarity).clip(0),
        "rarer_target": (target_rarity - source_rarity).clip(0),
        "same_spelling": columns == _same_spelling(source, target)[:, None],
        "round_trips": np.mean(backward[:FREQUENT_WORDS, 0] > 0),
    }
    return {
        name: np.broadcast_to(np.asarray(values, np.float32), columns.shape)
        for name, values in found.items()
    }


def confidence(found: Mapping[str, Floats], weights: Mapping[str, float] = WEIGHTS) -> Floats:
    odds = sum(weight * found[name] for name, weight in weights.items())
    chances: Floats = np.minimum((1 + np.tanh(odds / 2)) / 2, _HIGHEST)
    return chances


def _rarity(rows: Indices, words: int) -> Floats:
    """Log rank. A short vocabulary is stretched: its last words often lack a partner too."""
    rarity: Floats = np.log(rows * max(_FITTED_WORDS / words, 1) + _RANK_OFFSET)
    return rarity


def _margins(words: Indices, scores: Floats) -> Floats:
    """Each score less the best other score of the same word."""
    flat_words, flat_scores = words.ravel(), scores.ravel()
    best, second = np.full((2, int(flat_words.max()) + 1), -np.inf, scores.dtype)
    np.maximum.at(best, flat_words, flat_scores)
    leads = flat_scores == best[flat_words]
    np.maximum.at(second, flat_words[~leads], flat_scores[~leads])
    rivals = np.where(leads, second[flat_words], best[flat_words]).reshape(scores.shape)
    margins: Floats = scores - rivals
    return margins


def _same_spelling(source: Vectors, target: Vectors) -> Indices:
    """The target row that is spelled as each source word, or -1."""
    return np.array([-1 if (row := target.find(word)) is None else row for word in source.words])
