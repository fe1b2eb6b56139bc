"""Seeded graph matching."""

from bli_core.matching.directions import DirectionRule, hard_direction
from bli_core.methods.common.graph_matching import GraphMatching


class SGM(GraphMatching):
    """Seeded FAQ: matches the two similarity graphs, stepping towards permutations.

    It maximises trace(AᵀPBPᵀ) for A = XXᵀ and B = YYᵀ by Frank-Wolfe, with the seeds fixed. Each
    step's direction is the linear assignment of the gradient. The dimensions may differ.
    """

    name, label = "sgm", "SGM"
    passes = 35

    def direction(self) -> DirectionRule:
        return hard_direction
