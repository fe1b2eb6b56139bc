"""From matched frequent words to maps of the whole vocabulary."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.goat_paper.both_ways import best_both_ways
from bli_core.methods.problem import Problem
from bli_core.methods.retrieval_paper.final_map import distinct_words, sound_map
from bli_core.methods.retrieval_paper.induction import with_seeds
from bli_core.methods.retrieval_paper.presets import SOUND_SEEDS_PER_DIMENSION
from bli_core.methods.tempered.schedule import RESTORING, REWEIGHTING
from bli_core.retrieval.space import SharedSpace


@dataclass(frozen=True, eq=False)
class Maps:
    """The matrices that take the normalised sides of `problem` into a shared space."""

    problem: Problem
    matrices: tuple[Floats, Floats]

    @classmethod
    def fitted(
        cls,
        problem: Problem,
        spectra: tuple[PrincipalAxes, PrincipalAxes],
        induced: Indices,
        rng: np.random.Generator,
        *,
        ranked: bool = False,
    ) -> "Maps":
        """Whitened, reweighted maps, on as many principal axes as the pairs can bear.

        If `induced` is `ranked`, surest first, the weight of its pairs falls evenly towards zero.
        """
        pairs = with_seeds(problem.seeds, induced)
        borne = max(distinct_words(pairs) // SOUND_SEEDS_PER_DIMENSION, 2)
        kept = min(borne, *(side.rank for side in spectra))
        axes = [side.axes[:, :kept] for side in spectra]
        weights = np.ones((len(pairs), 1), np.float32)
        if ranked:
            seeds = len(problem.seeds)
            weights[seeds:, 0] = np.linspace(1, 0, len(pairs) - seeds, endpoint=False) ** 0.5
        source, target = (
            weights * problem.normalised[side][pairs[:, side]] @ axes[side] for side in (0, 1)
        )
        in_step = np.repeat(np.arange(len(pairs)), 2).reshape(-1, 2)
        (left, right), _ = sound_map(source, target, in_step, rng, REWEIGHTING, RESTORING)
        return cls(problem, (axes[0] @ left, axes[1] @ right))

    def space(self, words: int | None = None) -> SharedSpace:
        """The shared space of each side's most frequent `words`."""
        source, target = self.problem.normalised
        left, right = self.matrices
        return SharedSpace.of(multiply(source[:words], left), multiply(target[:words], right))


def mutual_best(source: Floats, target: Floats) -> tuple[Indices, Indices]:
    """Each source's best target by CSLS, and the (k, 2) pairs that are also their target's best."""
    targets, sources = best_both_ways(source, target)
    rows = np.flatnonzero(sources[targets] == np.arange(len(targets)))
    return targets, np.column_stack([rows, targets[rows]])
