"""Each word's candidates, and the features that predict their confidence without a gold pair."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.held_out import FREQUENT_WORDS, HeldOut
from bli_core.progress import Progress
from bli_core.retrieval.space import SharedSpace

MOST_TRANSLATIONS = 10
# Features are clipped near the ends of the range in which their weights were fitted.
_MOST = 6
_FITTED_WORDS = 16_000
_LEAST_UNIT = 0.05
# Between close languages most candidates stand out far, so one that does so less is suspect.
_USUAL_STANDOUTS = (0.3, 2.5)
# Ranks are offset, so that the very first words do not lie far apart on a log scale.
_RANK_OFFSET = 100
# The commonest words are mostly grammar, which seldom translates word for word.
_FUNCTION_WORDS = 300
# Languages with one script and many names in common spell about this share of translations alike.
_SHARED_SPELLINGS = 0.05


@dataclass(frozen=True, eq=False)
class Candidates:
    """(source words, up to 10) arrays, best first by CSLS, which `scores` holds.

    `spread` is the standard deviation of the cosine between unrelated words.
    """

    columns: Indices
    scores: Floats
    cosines: Floats
    spread: float


def find_candidates(space: SharedSpace, progress: Progress) -> Candidates:
    columns, scores = space.nearest_of_all(MOST_TRANSLATIONS, progress)
    cosines = (scores + space.source_penalty[:][:, None] + space.target_penalty[:][columns]) / 2
    unrelated = space.source[:FREQUENT_WORDS:4] @ space.target[:FREQUENT_WORDS:4].T
    return Candidates(columns, scores, cosines, spread=max(float(unrelated.std()), 1e-3))


def features(
    candidates: Candidates, held_out: HeldOut, source: Vectors, target: Vectors
) -> dict[str, Floats]:
    """Arrays in the shape of `candidates.columns`. None has a unit or grows with the dimension."""
    columns = candidates.columns
    rows = np.broadcast_to(np.arange(len(columns))[:, None], columns.shape)
    scores = candidates.scores / _usual_error(candidates.cosines)
    forward, backward = _margins(rows, scores), _margins(columns, scores)
    source_rank, target_rank = np.log(rows + _RANK_OFFSET), np.log(columns + _RANK_OFFSET)
    alike = columns == _same_spelling(source, target)[:, None]
    similarities = held_out.similarities(columns)
    held = similarities / _usual_error(similarities)
    standout = held - held.mean(axis=1, keepdims=True)
    found = {
        "constant": 1,
        "lead": np.sqrt(forward.clip(0, _MOST)),
        "lead_back": np.sqrt(backward.clip(0, _MOST)),
        "lag_back": np.sqrt(-backward.clip(None, 0)),
        "csls": (candidates.scores / candidates.spread).clip(None, _MOST),
        "held_out": (similarities / _usual(similarities)).clip(None, 1.5),
        "held_out_lag": np.sqrt(held.max(axis=1, keepdims=True) - held),
        "held_out_standout": (standout / np.clip(_usual(standout), *_USUAL_STANDOUTS)).clip(
            None, 4
        ),
        "held_out_agreement": np.mean(held[:FREQUENT_WORDS].argmax(axis=1) == 0).clip(0, 0.9),
        "target_words": np.log(min(len(target) / _FITTED_WORDS, 1)),
        "rank_in_targets": (source_rank - np.log(len(target) + _RANK_OFFSET)).clip(-3),
        "function_word": (np.log(_FUNCTION_WORDS + _RANK_OFFSET) - source_rank).clip(0),
        "rarer_target": (target_rank - source_rank).clip(0),
        "commoner_target": (source_rank - target_rank).clip(0, 3),
        "same_spelling": alike,
        "any_same_spelling": alike.any(axis=1, keepdims=True),
        "shared_spellings": min(alike[:FREQUENT_WORDS, 0].mean() / _SHARED_SPELLINGS, 1),
    }
    return {
        name: np.broadcast_to(np.asarray(values, np.float32), columns.shape)
        for name, values in found.items()
    }


def _usual(values: Floats) -> float:
    """The median over the frequent words' nearest candidates."""
    return max(float(np.median(values[:FREQUENT_WORDS, 0])), _LEAST_UNIT)


def _usual_error(cosines: Floats) -> float:
    """1 minus the median cosine of first candidates. Margins are divided by it."""
    return max(1 - _usual(cosines), _LEAST_UNIT)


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
