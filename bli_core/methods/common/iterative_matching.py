"""Graph matching in rounds, each seeded by what both directions of the last agreed on."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from bli_core.matching.directions import DirectionRule
from bli_core.matching.frank_wolfe import FrankWolfe, Start
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.graph_matching import GOAT_PAPER, START_HELP, start_bytes
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.common.stages import GraphStage
from bli_core.methods.common.stochastic_add import PAPER_INCREMENT, expected_rounds, stochastic_add
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import Problem, Size
from bli_core.progress import Progress


class IterativeMatching(Method):
    """Stochastic-add around the graph matcher whose `direction` a subclass gives."""

    paper = GOAT_PAPER
    stage_label: ClassVar[str]
    fast_increment: ClassVar[int]
    # In passes over the free nodes' cosines. A round averages few, as ever fewer nodes are free.
    passes_a_round: ClassVar[int]

    preset: PresetName = option(
        "fast", "paper adds 100 pairs a round; fast adds more, in fewer rounds"
    )
    start: Start = option("barycentre", START_HELP)

    @abstractmethod
    def direction(self) -> DirectionRule: ...

    @property
    def _increment(self) -> int:
        return PAPER_INCREMENT if self.preset == "paper" else self.fast_increment

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        solver = FrankWolfe(self.direction(), self.start)
        stage = GraphStage(self.stage_label, problem, Nodes.of(problem), solver)
        return stochastic_add(stage, self._increment, rng, progress)

    def expected_seconds(self, size: Size) -> float:
        passes = expected_rounds(self._increment, size) * self.passes_a_round
        return passes * size.product_seconds(size.nodes, size.nodes)

    def expected_bytes(self, size: Size) -> int:
        return super().expected_bytes(size) + start_bytes(self.start, size)
