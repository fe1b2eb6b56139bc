"""Iterative SGM."""

from bli_core.matching.directions import DirectionRule, hard_direction
from bli_core.matching.frank_wolfe import Start
from bli_core.methods.common.graph_matching import START_HELP
from bli_core.methods.common.iterative_matching import IterativeMatching
from bli_core.methods.options import option


class IterativeSGM(IterativeMatching):
    """Repeats SGM, seeded with ever more of the pairs that both directions agree on."""

    name, label = "iter-sgm", "Iterative SGM"
    stage_label, fast_increment, passes_a_round = "SGM", 800, 14

    start: Start = option("random", START_HELP)

    def direction(self) -> DirectionRule:
        return hard_direction
