"""Matching the cosine graphs of two languages (Marchisio et al., 2022)."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from bli_core.arrays import Indices
from bli_core.kernels.mapping import unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.matching.directions import DirectionRule
from bli_core.matching.frank_wolfe import FrankWolfe, Matching, Start
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.options import option
from bli_core.methods.problem import Problem, Size
from bli_core.methods.seeds import NO_PAIRS
from bli_core.progress import Progress
from bli_core.retrieval.pairs import forward_pairs
from bli_core.retrieval.space import SharedSpace

GOAT_PAPER = "Marchisio et al., EMNLP 2022"
START_HELP = "The first iterate: the flat matrix, or halfway from it to a random one"


class GraphMatching(Method):
    """Frank-Wolfe on trace(AᵀPBPᵀ), for A = XXᵀ and B = YYᵀ. A subclass gives the direction."""

    paper = GOAT_PAPER
    # A whole run costs about this many passes over the nodes' cosines.
    passes: ClassVar[int]

    start: Start = option("barycentre", START_HELP)
    max_steps: int = option(30, "The most Frank-Wolfe steps", bounds=(1, 200))

    @abstractmethod
    def direction(self) -> DirectionRule: ...

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        nodes, solver = Nodes.of(problem), FrankWolfe(self.direction(), self.start, self.max_steps)
        matching = match_nodes(nodes, NO_PAIRS, solver, rng, progress)
        return matched_alignment(problem, nodes, matching, rng)

    def expected_seconds(self, size: Size) -> float:
        return self.passes * size.product_seconds(size.nodes, size.nodes)

    def expected_bytes(self, size: Size) -> int:
        trace = 4 * self.max_steps * size.dimension**2
        return super().expected_bytes(size) + trace + start_bytes(self.start, size)


def start_bytes(start: Start, size: Size) -> int:
    """A random start is a dense matrix."""
    return 16 * size.nodes**2 if start == "random" else 0


def match_nodes(
    nodes: Nodes,
    hypotheses: Indices,
    solver: FrankWolfe,
    rng: np.random.Generator,
    progress: Progress,
) -> Matching:
    """Match the nodes, holding the seeds and the (k, 2) node pairs `hypotheses` fixed."""
    seeds = forward_pairs(np.arange(nodes.seeded))
    reporting = replace(
        solver, on_step=lambda number, _: progress(number / solver.max_steps, f"Step {number}")
    )
    fixed = np.concatenate([seeds, hypotheses])
    return reporting.match_vectors(nodes.source, nodes.target, fixed, rng)


def matched_alignment(
    problem: Problem, nodes: Nodes, matching: Matching, rng: np.random.Generator
) -> Alignment:
    """A matching of nodes in the problem's rows, with the orthogonal map that extends it."""
    matched = fitted = nodes.in_rows(forward_pairs(matching.permutation))
    trace = replace(
        matching.trace,
        source_nodes=nodes.rows[matching.trace.source_nodes],
        target_nodes=nodes.columns[matching.trace.target_nodes],
    )
    notes = []
    if not problem.closed:
        confirmed = nodes.in_rows(_confirmed(nodes, matching.permutation, rng))
        fitted = np.concatenate([problem.seeds, confirmed])
        notes.append(
            f"Matched {len(nodes) - nodes.seeded:,} frequent words, then fitted a rotation to the "
            f"seeds and the {len(confirmed):,} matches that are mutual neighbours."
        )
    if not matching.converged:
        notes.append(f"Had not converged when it stopped at step {len(trace.steps) - 1}.")
    if trace.steps and not any(step.step_size for step in trace.steps):
        notes.append("No step improved on the start, so the matching is arbitrary.")
    return Alignment.linear(
        problem.normalisers,
        (problem.procrustes(fitted, rng), None),
        permutation=matched[np.argsort(nodes.rows), 1] if problem.wants_permutation else None,
        trace=trace,
        converged=matching.converged,
        notes=tuple(notes),
    )


def _confirmed(nodes: Nodes, permutation: Indices, rng: np.random.Generator) -> Indices:
    """The free nodes' matches that are mutual neighbours, under the map that fits all matches.

    Many frequent words have no translation among the other side's, yet a matching must pair them.
    """
    rotation = orthogonal_procrustes(nodes.source, nodes.target[permutation], rng)
    rotated = unit(multiply(nodes.source, rotation.astype(np.float32)))
    mutual = SharedSpace.unscaled(rotated, nodes.target).mutual_neighbours()
    rows, columns = mutual.T
    confirmed: Indices = mutual[(rows >= nodes.seeded) & (permutation[rows] == columns)]
    return confirmed
