"""Iterative Procrustes."""

import numpy as np

from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.graph_matching import GOAT_PAPER
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.common.stages import ProcrustesStage
from bli_core.methods.common.stochastic_add import PAPER_INCREMENT, expected_rounds, stochastic_add
from bli_core.methods.problem import Problem, Size
from bli_core.progress import Progress


class IterativeProcrustes(Method):
    """Refits the rotation on ever more of the pairs that both directions agree on.

    After round t, each direction draws 100 t of the mutual CSLS neighbours to join its seeds.
    """

    name, label, paper = "iter-procrustes", "Iterative Procrustes", GOAT_PAPER
    fewest_seeds = 1
    needs_equal_dimensions = True

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        stage = ProcrustesStage(problem, Nodes.of(problem))
        return stochastic_add(stage, PAPER_INCREMENT, rng, progress)

    def expected_seconds(self, size: Size) -> float:
        return 2 * expected_rounds(PAPER_INCREMENT, size) * ProcrustesStage.round_seconds(size)
