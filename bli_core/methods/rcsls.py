"""RCSLS: a linear map trained on a relaxation of CSLS itself."""

from typing import Literal

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.neighbours import neighbours, search_seconds, weighted_sums
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import SEARCHED_WORDS, Problem, Size
from bli_core.progress import Progress
from bli_core.retrieval.csls_penalty import NEIGHBOURS

FIRST_RATE = 25.0
UPDATES = 11


class RCSLS(Method):
    """Trains a linear map to raise the seeds' CSLS.

    It starts from orthogonal Procrustes, and halves its rate whenever an update does not help.
    """

    name, label, paper = "rcsls", "RCSLS", "Joulin et al., EMNLP 2018"
    fewest_seeds = 1
    needs_equal_dimensions = True

    constraint: Literal["none", "spectral"] = option(
        "none", "spectral clips the map's singular values at 1"
    )
    preset: PresetName = option(
        "fast", "paper is the published settings; fast centres, and searches fewer words"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        seeds, searched = problem.seeds, SEARCHED_WORDS[self.preset]
        preprocessing, source, target = problem.prepared(centred=self.preset == "fast")
        progress(0.0, "Fitting the rotation")
        start = orthogonal_procrustes(source[seeds[:, 0]], target[seeds[:, 1]], rng)
        matrix, rate = start.astype(np.float32), FIRST_RATE
        loss, gradient = rcsls_loss(matrix, source, target, seeds, searched)
        for update in range(1, UPDATES + 1):
            progress(update / (UPDATES + 1), f"Update {update}, loss {loss:.4f}")
            moved = matrix - rate * gradient
            if self.constraint == "spectral":
                left, values, right = np.linalg.svd(moved)
                moved = (left * np.minimum(values, 1)) @ right
            new_loss, new_gradient = rcsls_loss(moved, source, target, seeds, searched)
            if new_loss <= loss:
                matrix, loss, gradient = moved, new_loss, new_gradient
            else:
                rate /= 2
        notes = problem.too_few_words(searched, "as neighbours")
        return Alignment.linear(preprocessing, (matrix, None), notes=notes)

    def expected_seconds(self, size: Size) -> float:
        search = search_seconds(size, size.seeds, SEARCHED_WORDS[self.preset])
        return 0.3 + (UPDATES + 1) * search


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
