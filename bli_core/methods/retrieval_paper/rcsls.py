"""RCSLS: a linear map trained on a relaxation of CSLS itself (Joulin et al., EMNLP 2018)."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.retrieval_paper.neighbours import neighbours, weighted_sums
from bli_core.methods.retrieval_paper.presets import RCSLS
from bli_core.methods.retrieval_paper.reporting import clamp_notes
from bli_core.methods.retrieval_paper.spaces import linear_alignment, prepared
from bli_core.progress import Progress
from bli_core.retrieval.csls_penalty import NEIGHBOURS


def rcsls(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, constraint: str, preset: str
) -> Alignment:
    settings, seeds = RCSLS[preset], problem.seeds
    preprocessing, source, target = prepared(problem, settings.centred)
    progress(0.0, "Fitting the rotation")
    matrix = orthogonal_procrustes(source[seeds[:, 0]], target[seeds[:, 1]], rng).astype(np.float32)
    loss, gradient = rcsls_loss(matrix, source, target, seeds, settings.searched)
    rate = settings.rate
    for update in range(1, settings.updates + 1):
        progress(update / (settings.updates + 1), f"Update {update}, loss {loss:.4f}")
        moved = matrix - rate * gradient
        if constraint == "spectral":
            left, values, right = np.linalg.svd(moved)
            moved = (left * np.minimum(values, 1)) @ right
        new_loss, new_gradient = rcsls_loss(moved, source, target, seeds, settings.searched)
        if new_loss <= loss:
            matrix, loss, gradient = moved, new_loss, new_gradient
        else:
            rate /= 2
    notes = clamp_notes(problem, settings.searched, "as neighbours")
    return linear_alignment(preprocessing, (matrix, None), notes)


def rcsls_loss(
    matrix: Floats, source: Floats, target: Floats, pairs: Indices, searched: int
) -> tuple[float, Floats]:
    """The loss of `pairs` and its gradient, with neighbours among the first `searched` words."""
    x, y = source[pairs[:, 0]], target[pairs[:, 1]]
    near_x = _mean_neighbours(multiply(x, matrix), pairs[:, 0], target[:searched])
    # x'W·y = x'·yWᵀ, so the pairs are mapped back and the vocabulary stays as it is.
    near_y = _mean_neighbours(multiply(y, matrix.T), pairs[:, 1], source[:searched])
    gradient = (x.T @ (near_x - 2 * y) + near_y.T @ y) / len(pairs)
    # Given the neighbours, the loss is linear in the matrix.
    return float(np.sum(gradient * matrix, dtype=np.float64)), gradient


def _mean_neighbours(words: Floats, rows: Indices, candidates: Floats) -> Floats:
    columns, _ = neighbours(words, rows, candidates, NEIGHBOURS)
    weights = np.full(columns.shape, 1 / columns.shape[1], candidates.dtype)
    return weighted_sums(candidates, columns, weights)
