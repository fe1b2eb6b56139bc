"""SGM and GOAT on the cosine graphs of two languages (Marchisio et al., 2022)."""

from dataclasses import replace
from typing import Literal

import numpy as np

from bli_core.arrays import Indices
from bli_core.inputs.dictionary import one_to_one
from bli_core.matching.directions import SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.description import OPEN_GRAPH_WORDS
from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress

Start = Literal["barycentre", "random"]


def sgm(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, start: Start, max_steps: int
) -> Alignment:
    return _match(problem, FrankWolfe(hard_direction, start, max_steps), rng, progress)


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
    return _match(problem, solver, rng, progress)


def graph_rows(problem: Problem) -> tuple[Indices, Indices, Indices]:
    """The source and target rows that become nodes, and one-to-one seeds as positions in them."""
    seeds = problem.seeds[one_to_one(problem.seeds.tolist())]
    free = [
        np.setdiff1d(np.arange(len(side)), seeded)
        for side, seeded in zip((problem.source, problem.target), seeds.T, strict=True)
    ]
    count = len(free[0]) if problem.closed else min(OPEN_GRAPH_WORDS, *map(len, free))
    rows, columns = (np.concatenate([seeds[:, side], free[side][:count]]) for side in (0, 1))
    return rows, columns, np.repeat(np.arange(len(seeds)), 2).reshape(-1, 2)


def _match(
    problem: Problem, solver: FrankWolfe, rng: np.random.Generator, progress: Progress
) -> Alignment:
    source, target = problem.normalised
    rows, columns, seeds = graph_rows(problem)
    solver = replace(
        solver, on_step=lambda number, _: progress(number / solver.max_steps, f"Step {number}")
    )
    matching = solver.match_vectors(source[rows], target[columns], seeds, rng)
    pairs = np.column_stack([rows, columns[matching.partners]])
    trace = replace(
        matching.trace,
        source_nodes=rows[matching.trace.source_nodes],
        target_nodes=columns[matching.trace.target_nodes],
    )
    notes = []
    if not problem.closed:
        notes.append(f"Matched {len(rows):,} frequent words and seeds, then fitted a rotation.")
    if not matching.converged:
        notes.append(f"Had not converged when it stopped at step {len(trace.steps) - 1}.")
    if trace.steps and not any(step.step_size for step in trace.steps):
        notes.append("No step improved on the start, so the matching is arbitrary.")
    return Alignment(
        *problem.rotation_maps(pairs, rng),
        partners=pairs[np.argsort(rows), 1] if problem.closed else None,
        trace=trace,
        converged=matching.converged,
        notes=tuple(notes),
    )
