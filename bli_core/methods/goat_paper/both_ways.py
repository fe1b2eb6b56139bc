"""The best match by CSLS in both directions, from little more than one pass over the cosines."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import Best, top_k, top_k_both_ways
from bli_core.retrieval.csls_penalty import NEIGHBOURS

# Longer lists than CSLS needs settle nearly every word without a second look.
LISTED = 12


def best_both_ways(source: Floats, target: Floats) -> tuple[Indices, Indices]:
    """The best target of every source, and the best source of every target, for unit rows."""
    forward, backward = top_k_both_ways(Scores.product(source, target), LISTED)
    return _best(source, target, forward, backward), _best(target, source, backward, forward)


def _best(words: Floats, others: Floats, nearest: Best, nearest_back: Best) -> Indices:
    """A word's own crowding cannot change its choice, so it ranks by cosine less half the other's.

    The best of the pairs that either side lists is the answer, unless another pair could beat it.
    """
    (listed, cosines), (listing, cosines_back) = nearest, nearest_back
    penalty = cosines_back[:, :NEIGHBOURS].mean(axis=1) / 2
    rows = np.concatenate([np.arange(len(words)).repeat(listed.shape[1]), listing.ravel()])
    columns = np.concatenate([listed.ravel(), np.arange(len(others)).repeat(listing.shape[1])])
    scores = np.concatenate([cosines.ravel(), cosines_back.ravel()]) - penalty[columns]
    peaks, best = np.full(len(words), -np.inf, scores.dtype), np.full(len(words), len(others))
    np.maximum.at(peaks, rows, scores)
    at_peak = scores == peaks[rows]
    np.minimum.at(best, rows[at_peak], columns[at_peak])
    unsure = peaks <= _unlisted_bound(cosines[:, -1], cosines_back[:, -1], penalty)
    best[unsure] = top_k(Scores.product(words[unsure], others), 1, penalty)[0][:, 0]
    return best.astype(np.int32)


def _unlisted_bound(floors: Floats, other_floors: Floats, penalty: Floats) -> Floats:
    """Each word's greatest `min(floor, other_floor) - penalty`, which no unlisted pair exceeds."""
    order = np.argsort(other_floors)
    other_floors, penalty = other_floors[order], penalty[order]
    below = np.append(-np.inf, np.maximum.accumulate(other_floors - penalty))
    least_above = np.append(np.minimum.accumulate(penalty[::-1])[::-1], np.inf)
    places = other_floors.searchsorted(floors)
    bounds: Floats = np.maximum(below[places], floors - least_above[places])
    return bounds
