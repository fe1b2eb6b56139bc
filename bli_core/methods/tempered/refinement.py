"""From matched frequent words to maps of the whole vocabulary."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.common.whitened_map import (
    SOUND_SEEDS_PER_DIMENSION,
    distinct_words,
    whitened_or_orthogonal_map,
)
from bli_core.methods.problem import Problem
from bli_core.methods.tempered.schedule import RESTORING, REWEIGHTING
from bli_core.retrieval.pairs import forward_pairs, with_seeds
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
        principal: tuple[PrincipalAxes, PrincipalAxes],
        induced: Indices,
        rng: np.random.Generator,
        *,
        ranked: bool = False,
    ) -> "Maps":
        """Whitened, reweighted maps, on as many principal axes as the pairs can determine.

        If `induced` is `ranked`, surest first, the weight of its pairs falls evenly towards zero.
        """
        pairs = with_seeds(problem.seeds, induced)
        determined = max(distinct_words(pairs) // SOUND_SEEDS_PER_DIMENSION, 2)
        kept = min(determined, *(side.rank for side in principal))
        axes = [side.axes[:, :kept] for side in principal]
        weights = np.ones((len(pairs), 1), np.float32)
        if ranked:
            seeds = len(problem.seeds)
            weights[seeds:, 0] = np.linspace(1, 0, len(pairs) - seeds, endpoint=False) ** 0.5
        source, target = (
            weights * problem.normalised[side][pairs[:, side]] @ axes[side] for side in (0, 1)
        )
        in_step = forward_pairs(np.arange(len(pairs)))
        (left, right), _ = whitened_or_orthogonal_map(
            source, target, in_step, rng, REWEIGHTING, RESTORING
        )
        return cls(problem, (axes[0] @ left, axes[1] @ right))

    def space(self, words: int | None = None) -> SharedSpace:
        """The shared space of each side's most frequent `words`."""
        source, target = self.problem.normalised
        left, right = self.matrices
        return SharedSpace.of(multiply(source[:words], left), multiply(target[:words], right))
