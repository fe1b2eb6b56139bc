"""VecMap's final map: whiten, rotate, reweight, undo the whitening (Artetxe et al., AAAI 2018)."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes

# With fewer seed words per dimension, whitening fits their noise and loses to a plain rotation.
SOUND_SEEDS_PER_DIMENSION = 4
# Variance below this share of the greatest is float32 rounding, which whitening must not amplify.
RANK_TOLERANCE = 1e-10


def whitened_map(
    source: Floats, target: Floats, reweighting: float = 0.5, restoring: float = 0.5
) -> tuple[Floats, Floats] | None:
    """Both sides' matrices, fitted to paired rows. None unless the rows span every dimension.

    The powers are those of the correlations, and of the covariance that undoes the whitening.
    """
    source, target = source.astype(np.float64), target.astype(np.float64)
    source_roots, target_roots = (_covariance_roots(side, restoring) for side in (source, target))
    if source_roots is None or target_roots is None:
        return None
    left, values, right = np.linalg.svd(source_roots[0] @ (source.T @ target) @ target_roots[0])
    source_matrix, target_matrix = (
        (whiten @ (turn * values**reweighting) @ turn.T @ restore @ turn).astype(np.float32)
        for (whiten, restore), turn in ((source_roots, left), (target_roots, right.T))
    )
    return source_matrix, target_matrix


def distinct_words(pairs: Indices) -> int:
    """The number of words in `pairs`, on the side that has fewer."""
    return min(len(np.unique(side)) for side in pairs.T)


def whitened_or_orthogonal_map(
    source: Floats, target: Floats, pairs: Indices, rng: np.random.Generator, *powers: float
) -> tuple[tuple[Floats, Floats], tuple[str, ...]]:
    """The whitened map if there are enough `pairs`; else a rotation, and a note that says so."""
    paired, dimension = (source[pairs[:, 0]], target[pairs[:, 1]]), source.shape[1]
    words = distinct_words(pairs)
    if words >= SOUND_SEEDS_PER_DIMENSION * dimension and (
        matrices := whitened_map(*paired, *powers)
    ):
        return matrices, ()
    rotation = orthogonal_procrustes(*paired, rng).astype(np.float32)
    note = (
        f"Fitted a rotation in place of VecMap's final map: pairs of {words:,} words are too few "
        f"or too alike to whiten {dimension} dimensions."
    )
    return (rotation, np.eye(dimension, dtype=np.float32)), (note,)


def _covariance_roots(rows: Floats, power: float) -> tuple[Floats, Floats] | None:
    """C to the powers -1/2 and `power`, for C = rows.T @ rows."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    if variances[0] <= RANK_TOLERANCE * variances[-1]:
        return None
    return (axes / np.sqrt(variances)) @ axes.T, (axes * variances**power) @ axes.T
