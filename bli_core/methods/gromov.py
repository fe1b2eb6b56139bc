"""Entropic Gromov-Wasserstein alignment, after Alvarez-Melis and Jaakkola (2018).

With cosines XXᵀ and YYᵀ, the gradient of the squared loss at a coupling T is -4 X (XᵀTY) Yᵀ, plus
terms that are constant along a row or a column and so move no mass. Seeds stay coupled to each
other.
"""

from dataclasses import dataclass, replace

import numpy as np

from bli_core.arrays import Floats
from bli_core.inputs.limits import require_memory
from bli_core.kernels.mapping import Mapping
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import Problem, Size
from bli_core.progress import Progress
from bli_core.retrieval.pairs import mutual_pairs

# Sinkhorn's scalings have to undo the kernel's exponents, and float64 ends near exp(709).
LARGEST_EXPONENT = 600
SINKHORN_ROUNDS = 400
DENSE_MATRICES = 4


@dataclass(frozen=True)
class Coupling:
    """`words` a side are coupled beside the seeds, for `steps` at most.

    The solver stops sooner once a step moves less than the share `tolerance` of the mass.
    """

    steps: int
    usual_steps: int
    tolerance: float
    entropy_weight: float
    centres_coupled_words: bool
    fits_mutual_pairs: bool
    words: int = 2000


PRESETS = {
    "fast": Coupling(
        steps=30,
        usual_steps=15,
        tolerance=2e-2,
        entropy_weight=5e-5,
        centres_coupled_words=False,
        fits_mutual_pairs=False,
    ),
    "paper": Coupling(
        steps=1000,
        usual_steps=60,
        tolerance=1e-3,
        # The authors' 5e-4 weighs the entropy against half the squared loss.
        entropy_weight=2 * 5e-4,
        centres_coupled_words=True,
        fits_mutual_pairs=True,
    ),
}


class GromovWasserstein(Method):
    """Couples frequent words by entropic Gromov-Wasserstein transport, then fits a rotation."""

    name, label, paper = "gromov", "Gromov-Wasserstein", "Alvarez-Melis and Jaakkola, EMNLP 2018"
    version = 2

    preset: PresetName = option(
        "fast", "paper is the settings of the authors' code; fast has less entropy and fewer steps"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        settings = PRESETS[self.preset]
        nodes = Nodes.of(problem, settings.words)
        seeded, free = nodes.seeded, len(nodes) - nodes.seeded
        require_memory(
            DENSE_MATRICES * 8 * free**2,
            f"Gromov-Wasserstein on {free:,} words",
            "Use a smaller vocabulary.",
        )
        maps = problem.normalisers
        if settings.centres_coupled_words:
            source, target = problem.source[nodes.rows], problem.target[nodes.columns]
            maps = _centring(source), _centring(target)
            nodes = replace(nodes, source=maps[0](source), target=maps[1](target))
        images, converged, fitted = nodes.target.copy(), True, "the coupling"
        if free:
            plan, converged = couple(nodes, settings, progress)
            if settings.fits_mutual_pairs:
                rows, columns = seeded + mutual_pairs(plan.argmax(axis=1), plan.argmax(axis=0)).T
                images[seeded:] = 0
                images[rows], fitted = nodes.target[columns], f"its {len(rows):,} mutual pairs"
            else:
                images[seeded:] = plan @ nodes.target[seeded:]
        notes = [
            f"Coupled {free:,} words a side beside the seeds, then fitted a rotation to {fitted}."
        ]
        if not converged:
            notes.append(f"Had not converged when it stopped at step {settings.steps:,}.")
        rotation = orthogonal_procrustes(nodes.source, images, rng)
        return Alignment.linear(maps, (rotation, None), converged=converged, notes=tuple(notes))

    def expected_seconds(self, size: Size) -> float:
        settings = PRESETS[self.preset]
        words = min(settings.words, max(size.words - size.seeds, 0) or size.words)
        # A step is two products in float64, an exponential and Sinkhorn's rounds.
        return 0.2 + settings.usual_steps * (
            4 * size.product_seconds(words, words) + words**2 / 5e7
        )


def _centring(vectors: Floats) -> Mapping:
    return Mapping().then("add", -vectors.mean(0)).then("unit")


def couple(nodes: Nodes, settings: Coupling, progress: Progress) -> tuple[Floats, bool]:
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
