"""The hard and the soft direction step for a 3 x 3 gradient, small enough to draw."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.kernels.scores import Scores
from bli_core.matching.directions import SoftDirection

Gradient = tuple[tuple[float, ...], ...]

# The example in section 2.2 of Marchisio et al. (2022), for which two permutations tie.
PAPER_GRADIENT: Gradient = ((0.0, 3.0, 0.0), (2.0, 1.0, 2.0), (0.0, 0.0, 0.0))
REGULARISATIONS = (0, 0.5, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500)
TOLERANCE = 1e-4
LARGEST_ENTRY = 1e300

# Each row's column, clockwise from the top left. Even and odd permutations alternate, which makes
# the projection linear: both kinds average to the barycentre, and so do their corners.
PERMUTATIONS = ((1, 2, 0), (1, 0, 2), (0, 1, 2), (0, 2, 1), (2, 0, 1), (2, 1, 0))
PERMUTATION_MATRICES: Floats = np.eye(3)[np.array(PERMUTATIONS)]
_ANGLES = np.radians(120 - 60 * np.arange(6))
CORNERS: Floats = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def project(plans: Floats) -> Floats:
    """Points for (..., 3, 3) plans: a mix of permutations lies at the same mix of `CORNERS`.

    Up to scale this is an orthogonal projection of the polytope's four dimensions onto two.
    """
    points: Floats = np.einsum("...ij,kij,kd->...d", plans, PERMUTATION_MATRICES, CORNERS) / 3
    return points


@dataclass(frozen=True, eq=False)
class DirectionChoice:
    """`scores` and `best` go by `PERMUTATIONS`; the soft plans go by `REGULARISATIONS`."""

    scores: Floats
    best: tuple[int, ...]
    soft_plans: Floats
    soft_scores: Floats
    solved: tuple[bool, ...]


def choose_directions(gradient: Gradient) -> DirectionChoice:
    """Score every permutation by <Q, gradient>, and find the soft step at each regularisation."""
    matrix = np.array(gradient, np.float64)
    if matrix.shape != (3, 3) or np.isnan(matrix).any():
        raise InputError("The gradient needs a number in each of its nine cells.")
    if (largest := np.abs(matrix).max()) > LARGEST_ENTRY:
        raise InputError(f"Entries beyond ±{LARGEST_ENTRY:g} are too large to add up.")
    # Summed as the decimals that were typed, so that 0.1 + 0.2 ties with 0.3.
    totals = [
        sum(Fraction(str(matrix[cell])) for cell in enumerate(columns)) for columns in PERMUTATIONS
    ]
    scaled, duals, steps = Scores.of(matrix / (largest or 1)), None, []
    for regularisation in REGULARISATIONS[1:]:
        steps.append(SoftDirection(regularisation, TOLERANCE)(scaled, duals))
        duals = steps[-1].duals
    plans = np.array([np.full((3, 3), 1 / 3), *(step.plan.rows() for step in steps)])
    return DirectionChoice(
        np.array(totals, np.float64),
        tuple(place for place, total in enumerate(totals) if total == max(totals)),
        plans,
        (plans * matrix).sum(axis=(1, 2)),
        (True, *(step.solved for step in steps)),
    )
