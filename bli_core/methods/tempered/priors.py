"""Priors on pairs of words that need no map, as log odds."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import unit
from bli_core.kernels.scores import Scores, multiply

# Ranks among the first few dozen words differ by chance.
RANK_OFFSET = 50
PROFILE_POINTS = 24
PROFILE_VARIANCE_FLOOR = 1e-3


def rank_affinity(rows: Indices, columns: Indices) -> Floats:
    """Minus the gap in log frequency rank: translations are about equally frequent."""
    source, target = (np.log(side + RANK_OFFSET, dtype=np.float32) for side in (rows, columns))
    gaps = np.subtract.outer(source, target)
    affinity: Floats = np.negative(np.abs(gaps, out=gaps), out=gaps)
    return affinity


def profile_affinity(source: Floats, target: Floats) -> Floats:
    """How alike two words' sorted cosines within their own languages are, in standard deviations.

    The idea is that of VecMap's unsupervised start. A few quantiles, dense among the nearest
    neighbours, replace the whole sorted row.
    """
    profiles = _profiles(source), _profiles(target)
    variances, axes = np.linalg.eigh(sum(side.T @ side for side in profiles))
    # Neighbouring quantiles move together, so overall density would drown the profile's shape.
    half_whitening = axes * (variances + PROFILE_VARIANCE_FLOOR * variances[-1] + 1e-12) ** -0.25
    left, right = (unit(side @ half_whitening) for side in profiles)
    return multiply(left / product_deviation(left, right), right.T)


def product_deviation(left: Floats, right: Floats) -> float:
    """The root mean square of `left @ right.T`, without forming it; 1 if it is all zero."""
    square = float(np.vdot(left.T @ left, right.T @ right)) / (len(left) * len(right))
    return square**0.5 if square > 0 else 1.0


def _profiles(vectors: Floats) -> Floats:
    places = np.geomspace(2, max(len(vectors) / 2, 2), PROFILE_POINTS).astype(int)
    places = np.unique(np.minimum(places, len(vectors) - 1))
    quantiles = np.concatenate([-places, places[::2]])
    cosines = Scores.product(vectors, vectors)
    profiles = np.concatenate(cosines.map(lambda _, block: np.sort(block)[:, quantiles]))
    standardised: Floats = (profiles - profiles.mean(axis=0)) / (profiles.std(axis=0) + 1e-6)
    return standardised
