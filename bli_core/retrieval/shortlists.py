"""The best words by CSLS, read from each word's nearest by cosine where that is provably exact."""

import numpy as np

from bli_core.arrays import Floats, Mask
from bli_core.kernels.topk import Best


def best_listed(nearest: Best, nearest_back: Best, penalty: Floats, k: int) -> tuple[Best, Mask]:
    """Each word's k best by `2 cos - penalty`, of the pairs that either side lists.

    The mask marks the words for which a pair that neither side lists could do better.
    """
    (listed, cosines), (listing, cosines_back) = nearest, nearest_back
    scores, scores_back = 2 * cosines - penalty[listed], 2 * cosines_back - penalty[:, None]
    needed = np.partition(scores, -k, axis=1)[:, -k]
    kept, kept_back = scores >= needed[:, None], scores_back >= needed[listing]
    rows = np.concatenate([kept.nonzero()[0], listing[kept_back]])
    columns = np.concatenate([listed[kept], kept_back.nonzero()[0]])
    values = np.concatenate([scores[kept], scores_back[kept_back]])
    # A pair that both sides list counts once. Of equal scores, the lower column comes first.
    order = np.unique(rows * len(penalty) + columns, return_index=True)[1]
    order = order[np.lexsort((-values[order], rows[order]))]
    best = order[rows[order].searchsorted(np.arange(len(listed)))[:, None] + np.arange(k)]
    bounds = _unlisted_bounds(2 * cosines[:, -1], 2 * cosines_back[:, -1], penalty)
    return (columns[best].astype(np.int32), values[best]), values[best[:, -1]] <= bounds


def _unlisted_bounds(floors: Floats, other_floors: Floats, penalty: Floats) -> Floats:
    """Each word's greatest `min(floor, other_floor) - penalty`, which no unlisted pair exceeds."""
    order = np.argsort(other_floors)
    other_floors, penalty = other_floors[order], penalty[order]
    below = np.append(-np.inf, np.maximum.accumulate(other_floors - penalty))
    least_above = np.append(np.minimum.accumulate(penalty[::-1])[::-1], np.inf)
    places = other_floors.searchsorted(floors)
    bounds: Floats = np.maximum(below[places], floors - least_above[places])
    return bounds
