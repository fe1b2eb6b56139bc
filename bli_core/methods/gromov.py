"""Entropic Gromov-Wasserstein alignment, after Alvarez-Melis and Jaakkola (2018).

With cosines XXᵀ and YYᵀ, the gradient of the squared loss at a coupling T is -4 X (XᵀTY) Yᵀ, plus
terms that are constant along a row or a column and so move no mass. Seeds stay coupled to each
other.
"""

from dataclasses import replace

import numpy as np

from bli_core.arrays import Floats
from bli_core.inputs.limits import require_memory
from bli_core.kernels.mapping import Mapping
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.gromov_entry import PRESETS, Preset
from bli_core.methods.problem import Alignment, Problem
from bli_core.progress import Progress

# Sinkhorn's scalings have to undo the kernel's exponents, and float64 ends near exp(709).
LARGEST_EXPONENT = 600
SINKHORN_ROUNDS = 400
DENSE_MATRICES = 4


def gromov(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str
) -> Alignment:
    settings = PRESETS[preset]
    nodes = Nodes.of(problem, settings.words)
    seeded, free = nodes.seeded, len(nodes) - nodes.seeded
    require_memory(
        DENSE_MATRICES * 8 * free**2,
        f"Gromov-Wasserstein on {free:,} words",
        "Use a smaller vocabulary.",
    )
    source_map, target_map = problem.normalisers
    if settings.centres_coupled_words:
        raw = problem.source[nodes.rows], problem.target[nodes.columns]
        source_map, target_map = (Mapping().then("add", -side.mean(0)).then("unit") for side in raw)
        nodes = replace(nodes, source=source_map(raw[0]), target=target_map(raw[1]))
    images, converged = nodes.target.copy(), True
    fitted = "the coupling"
    if free:
        plan, converged = couple(nodes, settings, progress)
        if settings.fits_mutual_pairs:
            plan = _mutual(plan)
            fitted = f"its {plan.sum():,.0f} mutual pairs"
        images[seeded:] = plan @ nodes.target[seeded:]
    notes = [f"Coupled {free:,} words a side beside the seeds, then fitted a rotation to {fitted}."]
    if not converged:
        notes.append(f"Had not converged when it stopped at step {settings.steps:,}.")
    source_map = source_map.then("multiply", orthogonal_procrustes(nodes.source, images, rng))
    return Alignment(source_map, target_map, converged=converged, notes=tuple(notes))


def couple(nodes: Nodes, settings: Preset, progress: Progress) -> tuple[Floats, bool]:
    """The coupling of the nodes that are not seeds, each of mass one, and whether it settled."""
    (source_seeds, source), (target_seeds, target) = (
        np.split(side.astype(np.float64), [nodes.seeded]) for side in (nodes.source, nodes.target)
    )
    gradient_bound = 2 * sum(
        (side @ (whole.T @ whole) * side).sum(axis=1).max() / len(nodes)
        for side, whole in ((source, nodes.source), (target, nodes.target))
    )
    entropy_weight = max(settings.entropy_weight, gradient_bound / LARGEST_EXPONENT)
    free, of_seeds = len(source), source_seeds.T @ target_seeds
    plan: Floats = np.full((free, free), 1 / free)
    potentials: Floats = np.zeros(free)
    moved = 0.0
    for step in range(settings.steps):
        progress(step / settings.steps, f"Step {step + 1}")
        previous, moved_before = plan, moved
        middle = (of_seeds + source.T @ plan @ target) * (4 / len(nodes) / entropy_weight)
        # Sinkhorn's own error has to stay below the movement that counts as none.
        plan, potentials = _sinkhorn(source @ middle @ target.T, potentials, settings.tolerance / 2)
        moved = float(np.abs(plan - previous).sum()) / (2 * free)
        # Without seeds the first steps are small too, but they grow.
        if moved < settings.tolerance and moved <= moved_before:
            return plan, True
    return plan, False


def _sinkhorn(exponents: Floats, potentials: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """`exp(exponents)` made doubly stochastic in place, and the columns' potentials that did it.

    `potentials` is a warm start, and `tolerance` bounds the root-mean-square error of the sums.
    """
    exponents += potentials
    exponents -= exponents.max(axis=1, keepdims=True)
    peaks = exponents.max(axis=0)
    exponents -= peaks
    plan = np.exp(exponents, out=exponents)
    sums = (1 / plan.sum(axis=1)) @ plan
    for _ in range(SINKHORN_ROUNDS):
        of_columns = 1 / sums
        of_rows = 1 / (plan @ of_columns)
        sums = of_rows @ plan
        if np.mean((sums * of_columns - 1) ** 2) < tolerance**2:
            break
    plan *= of_rows[:, None]
    plan *= of_columns
    return plan, potentials - peaks + np.log(of_columns)


def _mutual(plan: Floats) -> Floats:
    """Ones where a row and a column are each other's heaviest, and zeros elsewhere."""
    rows, columns = np.arange(len(plan)), plan.argmax(axis=1)
    pairs = np.zeros_like(plan)
    pairs[rows, columns] = plan.argmax(axis=0)[columns] == rows
    return pairs
