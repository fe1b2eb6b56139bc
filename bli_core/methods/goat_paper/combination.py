"""The combination system: graph matching and iterative Procrustes seed each other in turn."""

from dataclasses import replace

import numpy as np

from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.goat_paper.graph_matching import NO_PAIRS
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.goat_paper.schedules import CYCLES, PROCRUSTES_ROUNDS
from bli_core.methods.goat_paper.stages import GraphStage, ProcrustesStage, Stage
from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress, part


def ending_in_procrustes(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, graph: str
) -> Alignment:
    return _alternate(_stages(problem, graph), rng, progress)


def ending_in_graph(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, graph: str
) -> Alignment:
    return _alternate(_stages(problem, graph)[::-1], rng, progress)


def _stages(problem: Problem, graph: str) -> list[tuple[Stage, int]]:
    """The graph stage and the Procrustes stage, each with its number of rounds in a cycle."""
    nodes = Nodes.of(problem)
    solver = FrankWolfe(SoftDirection() if graph == "goat" else hard_direction)
    return [
        (GraphStage(graph.upper(), problem, nodes, solver), 1),
        (ProcrustesStage(problem, nodes), PROCRUSTES_ROUNDS),
    ]


def _alternate(
    stages: list[tuple[Stage, int]], rng: np.random.Generator, progress: Progress
) -> Alignment:
    """Every round hands the next all the pairs that its two directions agree on."""
    parts = CYCLES * sum(repeats for _, repeats in stages)
    passed, rounds, done = NO_PAIRS, [], 0
    for cycle in range(1, CYCLES + 1):
        for stage, repeats in stages:
            for _ in range(repeats):
                report = part(
                    progress, done / parts, (done + 1) / parts, f"Cycle {cycle} of {CYCLES}"
                )
                passed, done = stage.agreed(passed, passed, rng, report), done + 1
            rounds.append(stage.record(passed))
    return replace(stages[-1][0].alignment(rng), rounds=tuple(rounds))
