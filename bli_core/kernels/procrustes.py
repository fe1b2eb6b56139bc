"""The orthogonal Procrustes problem."""

import numpy as np

from bli_core.arrays import Floats


def orthogonal_procrustes(source: Floats, target: Floats, rng: np.random.Generator) -> Floats:
    """The orthogonal W that minimises |source @ W - target| (Schönemann, 1966).

    Too few rows leave W free in some directions. There it is drawn from `rng`, where a plain SVD
    would let rounding error and row order decide. With unequal dimensions W is semi-orthogonal.
    """
    left, values, right = np.linalg.svd(source.T.astype(np.float64) @ target)
    rank = int((values > 1e-10 * values[0]).sum())
    rotation: Floats = left[:, :rank] @ right[:rank]
    if rank < len(values):
        free_left, free_right = left[:, rank:], right[rank:]
        draw = free_left.T @ rng.standard_normal(rotation.shape) @ free_right.T
        turn_left, _, turn_right = np.linalg.svd(draw, full_matrices=False)
        rotation += free_left @ turn_left @ turn_right @ free_right
    return rotation
