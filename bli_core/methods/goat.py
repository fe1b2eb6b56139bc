"""Graph matching via optimal transport."""

from bli_core.matching.directions import DirectionRule, SoftDirection
from bli_core.methods.common.graph_matching import GraphMatching
from bli_core.methods.options import option


class GOAT(GraphMatching):
    """Matches the two similarity graphs, stepping towards soft transport plans.

    It is `SGM` with another direction: the Sinkhorn plan of exp(regularisation · G / max|G|) for
    the gradient G. The dimensions may differ.
    """

    name, label = "goat", "GOAT"
    passes = 25

    regularisation: float = option(
        500.0, "The inverse temperature: greater is nearer a permutation", bounds=(1, 1e5)
    )

    def direction(self) -> DirectionRule:
        return SoftDirection(self.regularisation)
