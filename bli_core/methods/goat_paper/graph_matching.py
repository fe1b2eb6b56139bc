"""SGM and GOAT on the cosine graphs of two languages (Marchisio et al., 2022)."""

from dataclasses import replace
from typing import Literal

import numpy as np

from bli_core.arrays import Indices
from bli_core.kernels.mapping import unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe, Matching
from bli_core.methods.goat_paper.both_ways import best_both_ways
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress

Start = Literal["barycentre", "random"]

NO_PAIRS: Indices = np.empty((0, 2), np.int64)


def sgm(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, start: Start, max_steps: int
) -> Alignment:
    return _match_once(problem, FrankWolfe(hard_direction, start, max_steps), rng, progress)


def goat(
    problem: Problem,
    rng: np.random.Generator,
    progress: Progress,
    *,
    start: Start,
    max_steps: int,
    regularisation: float,
) -> Alignment:
    solver = FrankWolfe(SoftDirection(regularisation), start, max_steps)
    return _match_once(problem, solver, rng, progress)


def match_nodes(
    nodes: Nodes,
    hypotheses: Indices,
    solver: FrankWolfe,
    rng: np.random.Generator,
    progress: Progress,
) -> Matching:
    """Match the nodes, holding the seeds and the (k, 2) node pairs `hypotheses` fixed."""
    seeds = np.repeat(np.arange(nodes.seeded), 2).reshape(-1, 2)
    reporting = replace(
        solver, on_step=lambda number, _: progress(number / solver.max_steps, f"Step {number}")
    )
    fixed = np.concatenate([seeds, hypotheses])
    return reporting.match_vectors(nodes.source, nodes.target, fixed, rng)


def matched_alignment(
    problem: Problem, nodes: Nodes, matching: Matching, rng: np.random.Generator
) -> Alignment:
    """A matching of nodes in the problem's rows, with the rotation that extends it."""
    pairs = np.column_stack([nodes.rows, nodes.columns[matching.permutation]])
    trace = replace(
        matching.trace,
        source_nodes=nodes.rows[matching.trace.source_nodes],
        target_nodes=nodes.columns[matching.trace.target_nodes],
    )
    notes = []
    if not problem.closed:
        confirmed = pairs[_confirmed(nodes, matching.permutation, rng)]
        pairs = np.concatenate([problem.seeds, confirmed])
        notes.append(
            f"Matched {len(nodes) - nodes.seeded:,} frequent words, then fitted a rotation to the "
            f"seeds and the {len(confirmed):,} matches that are mutual neighbours."
        )
    if not matching.converged:
        notes.append(f"Had not converged when it stopped at step {len(trace.steps) - 1}.")
    if trace.steps and not any(step.step_size for step in trace.steps):
        notes.append("No step improved on the start, so the matching is arbitrary.")
    return Alignment(
        *problem.rotation_maps(pairs, rng),
        permutation=pairs[np.argsort(nodes.rows), 1] if problem.closed else None,
        trace=trace,
        converged=matching.converged,
        notes=tuple(notes),
    )


def _confirmed(nodes: Nodes, permutation: Indices, rng: np.random.Generator) -> Indices:
    """The free nodes whose match is mutual by CSLS, under the rotation that fits all matches.

    Many frequent words have no translation among the other side's, yet a matching must pair them.
    """
    rotation = orthogonal_procrustes(nodes.source, nodes.target[permutation], rng).astype(
        np.float32
    )
    forward, backward = best_both_ways(unit(multiply(nodes.source, rotation)), nodes.target)
    free = np.arange(nodes.seeded, len(nodes))
    mutual: Indices = free[
        (forward[free] == permutation[free]) & (backward[permutation[free]] == free)
    ]
    return mutual


def _match_once(
    problem: Problem, solver: FrankWolfe, rng: np.random.Generator, progress: Progress
) -> Alignment:
    nodes = Nodes.of(problem)
    matching = match_nodes(nodes, NO_PAIRS, solver, rng, progress)
    return matched_alignment(problem, nodes, matching, rng)
