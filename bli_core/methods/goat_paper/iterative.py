"""Iterative Procrustes, SGM and GOAT with stochastic-add (Marchisio et al., 2021 and 2022)."""

from dataclasses import replace

import numpy as np

from bli_core.arrays import Indices
from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.goat_paper.graph_matching import NO_PAIRS, Start
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.goat_paper.schedules import PAPER_INCREMENT, increment, round_count
from bli_core.methods.goat_paper.stages import GraphStage, ProcrustesStage, Stage
from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress, part


def iterative_procrustes(
    problem: Problem, rng: np.random.Generator, progress: Progress
) -> Alignment:
    stage = ProcrustesStage(problem, Nodes.of(problem))
    return stochastic_add(stage, PAPER_INCREMENT, rng, progress)


def iterative_sgm(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str, start: Start
) -> Alignment:
    stage = GraphStage("SGM", problem, Nodes.of(problem), FrankWolfe(hard_direction, start))
    return stochastic_add(stage, increment("sgm", preset), rng, progress)


def iterative_goat(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str, start: Start
) -> Alignment:
    stage = GraphStage("GOAT", problem, Nodes.of(problem), FrankWolfe(SoftDirection(), start))
    return stochastic_add(stage, increment("goat", preset), rng, progress)


def stochastic_add(
    stage: Stage, step: int, rng: np.random.Generator, progress: Progress
) -> Alignment:
    """After round t, each direction draws `t * step` hypotheses from that round's agreed pairs."""
    nodes = stage.nodes
    count = round_count(step, nodes.seeded, len(nodes) - nodes.seeded, stage.problem.closed)
    forward = reverse = NO_PAIRS
    rounds = []
    for number in range(1, count + 1):
        report = part(progress, (number - 1) / count, number / count, f"Round {number} of {count}")
        agreed = stage.agreed(forward, reverse, rng, report)
        forward, reverse = _draw(agreed, number * step, rng), _draw(agreed, number * step, rng)
        rounds.append(stage.record(forward))
    return replace(stage.alignment(rng), rounds=tuple(rounds))


def _draw(pairs: Indices, most: int, rng: np.random.Generator) -> Indices:
    if len(pairs) <= most:
        return pairs
    return pairs[np.sort(rng.choice(len(pairs), most, replace=False))]
