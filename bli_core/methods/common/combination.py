"""The combination system: graph matching and iterative Procrustes seed each other in turn."""

from dataclasses import replace
from itertools import product
from typing import ClassVar, Literal

import numpy as np

from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.graph_matching import GOAT_PAPER
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.common.stages import GraphStage, ProcrustesStage, Stage
from bli_core.methods.options import option
from bli_core.methods.problem import Problem, Size
from bli_core.methods.seeds import NO_PAIRS
from bli_core.progress import Progress, part

CYCLES = 10
PROCRUSTES_ROUNDS = 5
# All the graph stages together, in passes over the nodes' cosines.
GRAPH_PASSES = 70


class Combination(Method):
    """Every round hands the next all the pairs that its two directions agree on."""

    paper = GOAT_PAPER
    needs_equal_dimensions = True
    ends_in_graph: ClassVar[bool]

    graph: Literal["goat", "sgm"] = option("goat", "The method of the graph stage")

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        nodes = Nodes.of(problem)
        solver = FrankWolfe(SoftDirection() if self.graph == "goat" else hard_direction)
        stages: list[tuple[Stage, int]] = [
            (GraphStage(self.graph.upper(), problem, nodes, solver), 1),
            (ProcrustesStage(problem, nodes), PROCRUSTES_ROUNDS),
        ]
        if self.ends_in_graph:
            stages.reverse()
        passed, rounds, done, total = NO_PAIRS, [], 0, CYCLES * (1 + PROCRUSTES_ROUNDS)
        for cycle, (stage, repeats) in product(range(1, CYCLES + 1), stages):
            for _ in range(repeats):
                title = f"Cycle {cycle} of {CYCLES}"
                report = part(progress, done / total, (done + 1) / total, title)
                passed, done = stage.agreed(passed, passed, rng, report), done + 1
            rounds.append(stage.record(passed))
        return replace(stage.alignment(rng), rounds=tuple(rounds))

    def expected_seconds(self, size: Size) -> float:
        procrustes = CYCLES * PROCRUSTES_ROUNDS * ProcrustesStage.round_seconds(size)
        return procrustes + GRAPH_PASSES * size.product_seconds(size.nodes, size.nodes)
