"""Finding the large entries of a score matrix without computing the others.

The gradient of two word graphs is dominated by a few dozen singular vectors. Those give a rough
score, and the lengths of two words on the other axes bound its error.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bli_core.arrays import Floats
from bli_core.kernels.scores import Scores, multiply

# With fewer rows for each dimension, finding the axes costs more than it saves.
ROWS_PER_DIMENSION = 8
RANK_STEP = 16
# A rough product of more axes than this is slower to compute again than to hold.
HELD_RANK = 96
LONGEST_ROWS = 64


@dataclass(frozen=True, eq=False)
class Screen:
    """The scores are `rough + left @ right.T`. In each row, that product is at most `slack`."""

    rough: Scores
    left: Floats
    right: Floats

    @cached_property
    def slack(self) -> Floats:
        slack: Floats = _lengths(self.left) * _lengths(self.right).max()
        return slack


class Screening:
    """The work on `scores` that screens of any fineness share."""

    def __init__(self, scores: Scores) -> None:
        self.factors = _principal_factors(scores)
        self.scores = scores if self.factors else scores.held()

    def magnitude(self) -> float:
        """The largest absolute score."""
        if self.factors is None:
            return _magnitude(self.scores)
        left, right = self.factors
        of_left, of_right = _lengths(left), _lengths(right)
        rows, columns = (np.argsort(side)[-LONGEST_ROWS:] for side in (of_left, of_right))
        found = _magnitude(Scores.product(left[rows], right[columns]))
        # No product exceeds that of its two lengths, give or take rounding.
        least = 0.999 * found
        rows, columns = of_left * of_right.max() >= least, of_right * of_left.max() >= least
        return _magnitude(Scores.product(left[rows], right[columns]))

    def screen(self, slack: float, negligible: float) -> Screen:
        """The screen of fewest axes whose usual slack is within `slack`.

        Axes that together move a score by less than `negligible` are left out.
        """
        if self.factors is None:
            none = np.empty((max(self.scores.shape), 0), self.scores.dtype)
            return Screen(self.scores, none, none)
        left, right = self.factors
        # Column k holds the lengths of some rows on all axes from k on.
        of_left, of_right = (
            np.sqrt(np.cumsum(side[:: -(-len(side) // 256), ::-1] ** 2, axis=1))[:, ::-1]
            for side in self.factors
        )
        usual = of_left.mean(axis=0) * of_right.max(axis=0)
        rank, used = (
            RANK_STEP * (int((usual > most).sum()) // RANK_STEP + 1) for most in (slack, negligible)
        )
        head, tail = (
            [np.ascontiguousarray(side[:, axes]) for side in (left, right)]
            for axes in (slice(rank), slice(rank, used))
        )
        rough = Scores.product(*head)
        return Screen(rough.held() if rank > HELD_RANK else rough, *tail)


def _principal_factors(scores: Scores) -> tuple[Floats, Floats] | None:
    """Two factors of the scores that share each axis's strength evenly, the strongest first."""
    if scores.form is None:
        return None
    left, middle, right = scores.form
    if middle is None or not middle.any() or len(left) < ROWS_PER_DIMENSION * right.shape[1]:
        return None
    axes = np.linalg.eigh(middle.T.astype(np.float64) @ middle)[1][:, ::-1]
    pulled = middle @ axes
    strengths = np.linalg.norm(pulled, axis=0)
    roots = np.sqrt(np.maximum(strengths, 1e-12 * strengths.max()))
    return (
        multiply(left, (pulled / roots).astype(left.dtype)),
        multiply(right, (axes * roots).astype(right.dtype)),
    )


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def _magnitude(scores: Scores) -> float:
    return max(map(abs, scores.extremes()))
