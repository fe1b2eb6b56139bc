"""Iterative GOAT."""

from bli_core.matching.directions import DirectionRule, SoftDirection
from bli_core.methods.common.iterative_matching import IterativeMatching


class IterativeGOAT(IterativeMatching):
    """Repeats GOAT, seeded with ever more of the pairs that both directions agree on."""

    name, label = "iter-goat", "Iterative GOAT"
    stage_label, fast_increment, passes_a_round = "GOAT", 400, 9

    def direction(self) -> DirectionRule:
        return SoftDirection()
