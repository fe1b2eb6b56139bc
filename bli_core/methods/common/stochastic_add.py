"""Stochastic-add, the schedule of the iterative methods (Marchisio et al., 2021 and 2022)."""

from dataclasses import replace

import numpy as np

from bli_core.arrays import Indices
from bli_core.methods.alignment import Alignment
from bli_core.methods.common.stages import Stage
from bli_core.methods.problem import Size
from bli_core.methods.seeds import NO_PAIRS
from bli_core.progress import Progress, part

# It stops once seeds and hypotheses could number this many: about a MUSE dictionary.
PAPER_PAIRS = 4800
PAPER_INCREMENT = 100


def round_count(step: int, seeds: int, free_nodes: int, closed: bool) -> int:
    """In an open problem the seeds use up none of the words that can be hypothesised."""
    return max(PAPER_PAIRS - seeds if closed else free_nodes, 0) // step + 1


def expected_rounds(step: int, size: Size) -> int:
    return round_count(step, size.seeds, size.nodes, size.nodes + size.seeds == size.words)


def stochastic_add(
    stage: Stage, step: int, rng: np.random.Generator, progress: Progress
) -> Alignment:
    """After round t, each direction draws `t * step` hypotheses from that round's agreed pairs."""
    nodes = stage.nodes
    count = round_count(step, nodes.seeded, len(nodes) - nodes.seeded, bool(stage.problem.closed))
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
