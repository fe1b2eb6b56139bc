"""The best words by CSLS, from each word's nearest by cosine and a second look where need be.

A word's floor is the last cosine on its list. A pair that neither of its words lists has a cosine
below both floors, which bounds its CSLS.
"""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import BLOCK_ROWS, map_row_blocks
from bli_core.kernels.topk import Best, top_k


def best_from_lists(
    words: Floats, others: Floats, nearest: Best, nearest_back: Best, penalty: Floats, k: int
) -> Best:
    """Each word's k best of `others` by `2 cos - penalty`, exactly."""
    columns, values = _best_listed(nearest, nearest_back, penalty, k)
    floors, other_floors = 2 * nearest[1][:, -1], 2 * nearest_back[1][:, -1]
    needed = values[:, -1].copy()
    unsure = np.flatnonzero(needed <= _unlisted_bounds(floors, other_floors, penalty))
    unsure = unsure[_similar_together(floors[unsure] - needed[unsure], needed[unsure])]

    def look_again(block: slice) -> None:
        rows = unsure[block]
        could_win = np.minimum(floors[rows].max(), other_floors) - penalty >= needed[rows].min()
        could_win[columns[rows]] = True
        rivals = np.flatnonzero(could_win)
        scores = Scores.product(2 * words[rows], others[rivals])
        places, values[rows] = top_k(scores, k, penalty[rivals])
        columns[rows] = rivals[places]

    if len(unsure):
        map_row_blocks(look_again, len(unsure))
    return columns, values


def _best_listed(nearest: Best, nearest_back: Best, penalty: Floats, k: int) -> Best:
    """The best of the pairs that either side lists."""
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
    return columns[best].astype(np.int32), values[best]


def _unlisted_bounds(floors: Floats, other_floors: Floats, penalty: Floats) -> Floats:
    """Each word's greatest `min(floor, other_floor) - penalty`, which no unlisted pair exceeds."""
    order = np.argsort(other_floors)
    other_floors, penalty = other_floors[order], penalty[order]
    below = np.append(-np.inf, np.maximum.accumulate(other_floors - penalty))
    least_above = np.append(np.minimum.accumulate(penalty[::-1])[::-1], np.inf)
    places = other_floors.searchsorted(floors)
    bounds: Floats = np.maximum(below[places], floors - least_above[places])
    return bounds


def _similar_together(first: Floats, second: Floats) -> Indices:
    """An order whose blocks are narrow in both values, so that a block's words share rivals."""
    groups = int((len(first) / BLOCK_ROWS) ** 0.5) + 1
    return np.lexsort((second, first.argsort().argsort() * groups // max(len(first), 1)))
