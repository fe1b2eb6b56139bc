"""Entropic Gromov-Wasserstein alignment, after Alvarez-Melis and Jaakkola (2018), solved by POT.

Seeds stay coupled to each other. What they add to the objective is linear in the coupling of the
other words, so it is the feature cost of POT's fused solver. Without seeds that cost has no weight.
"""

import warnings

import numpy as np

from bli_core.arrays import Floats
from bli_core.inputs.limits import require_memory
from bli_core.mapping import best_rotation
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.registry import GROMOV_PRESETS
from bli_core.progress import Progress

EPSILON = 5e-5
# POT exponentiates the gradient over epsilon, and float64 ends near exp(-708).
LARGEST_EXPONENT = 600
SINKHORN_ROUNDS = 400
# Sinkhorn stops at this root-mean-square error of a word's mass.
MASS_TOLERANCE = 1e-2
# The solver stops once a step moves less than this share of the mass. It has to exceed the
# noise that Sinkhorn's own error leaves.
MOVED_TOLERANCE = 2e-2
DENSE_MATRICES = 14


def gromov(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str
) -> Alignment:
    most_words, max_steps = GROMOV_PRESETS[preset]
    nodes = Nodes.of(problem, most_words)
    seeded, free = nodes.seeded, len(nodes) - nodes.seeded
    require_memory(
        DENSE_MATRICES * 8 * free**2,
        f"Gromov-Wasserstein on {free:,} words",
        "Use the fast preset or a smaller vocabulary.",
    )
    images, converged = nodes.target.copy(), True
    if free:
        coupling, converged = couple(nodes, max_steps, progress)
        images[seeded:] = free * coupling @ nodes.target[seeded:]
    notes = [f"Coupled {free:,} words a side beside the seeds, then fitted a rotation."]
    if not converged:
        notes.append(f"Had not converged when it stopped at step {max_steps}.")
    source_map, target_map = problem.normalisers
    source_map = source_map.then("multiply", best_rotation(nodes.source, images, rng))
    return Alignment(source_map, target_map, converged=converged, notes=tuple(notes))


def couple(nodes: Nodes, max_steps: int, progress: Progress) -> tuple[Floats, bool]:
    """The coupling, of total mass one, of the nodes that are not seeds, and whether it settled."""
    progress(0.0, "Loading POT")
    import ot

    seeded, free = nodes.seeded, len(nodes) - nodes.seeded
    # Cosines, not cosine distances: the loss depends only on their differences.
    source, target = (
        side[seeded:].astype(np.float64) @ side.T for side in (nodes.source, nodes.target)
    )
    first_gradient_bound = 2 * sum((side**2).mean(axis=1).max() for side in (source, target))
    epsilon = max(EPSILON, first_gradient_bound / LARGEST_EXPONENT)
    # Twice, as each pair of a seed and a word occurs in the objective in both orders.
    seed_cost = 2 * ot.dist(source[:, :seeded], target[:, :seeded]) / max(seeded, 1)
    graphs = [np.ascontiguousarray(side[:, seeded:]) for side in (source, target)]
    coupling = np.full((free, free), 1 / free**2)
    moved = 0.0
    for step in range(max_steps):
        progress(step / max_steps, f"Step {step + 1}")
        previous, moved_before = coupling, moved
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sinkhorn did not converge")
            # One step a call, because POT has no callback to report or cancel through.
            coupling = ot.gromov.entropic_fused_gromov_wasserstein(
                seed_cost,
                *graphs,
                epsilon=epsilon,
                alpha=free / len(nodes),
                symmetric=True,
                G0=previous,
                max_iter=1,
                numItermax=SINKHORN_ROUNDS,
                stopThr=MASS_TOLERANCE / np.sqrt(free),
            )
        moved = float(np.abs(coupling - previous).sum()) / 2
        # Without seeds the first steps are small too, but they grow.
        if moved < MOVED_TOLERANCE and moved <= moved_before:
            return coupling, True
    return coupling, False
