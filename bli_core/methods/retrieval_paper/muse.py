"""MUSE: Procrustes or an adversarial game, then refinement (Conneau et al., ICLR 2018)."""

from dataclasses import dataclass, replace

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import Mapping
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.retrieval_paper.adversarial import adversarial_map
from bli_core.methods.retrieval_paper.induction import forward_pairs, returned_pairs
from bli_core.methods.retrieval_paper.presets import MUSE, Muse
from bli_core.methods.retrieval_paper.reporting import clamp_notes
from bli_core.methods.retrieval_paper.spaces import linear_alignment, prepared
from bli_core.progress import Progress, part
from bli_core.retrieval.space import SharedSpace


def muse(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str
) -> Alignment:
    settings, seeds = MUSE[preset], problem.seeds
    supervised = len(seeds) > 0
    # No rotation hides a difference in length or mean, so a discriminator would win on that alone.
    centred = settings.centred or not supervised
    preprocessing, source, target = prepared(problem, centred, otherwise=Mapping())
    refiner = Refiner(
        source[: settings.searched], target[: settings.searched], settings, supervised
    )
    notes, converged = clamp_notes(problem, refiner.ranked, "for refinement"), True
    if supervised:
        start = orthogonal_procrustes(source[seeds[:, 0]], target[seeds[:, 1]], rng)
    else:
        game = settings.game
        judge = replace(refiner, source=source[: game.judged], target=target[: game.judged])
        outcome = adversarial_map(
            source, target, game, judge.criterion, rng, part(progress, 0, 0.9)
        )
        start, converged, progress = outcome.matrix, outcome.converged, part(progress, 0.9, 1)
        notes += (*clamp_notes(problem, game.sampled, "for the adversarial game"), outcome.note)
    matrix, kept, score = refiner.refine(start, rng, progress)
    notes += (
        f"Kept the map after {kept} of {settings.refinements} refinements, whose induced pairs "
        f"have the greatest mean cosine: {score:.3f}.",
    )
    return linear_alignment(preprocessing, (matrix, None), notes, converged)


@dataclass(frozen=True, eq=False)
class Refiner:
    """Refits a map to the pairs that it induces, and judges it without a dictionary."""

    source: Floats
    target: Floats
    settings: Muse
    supervised: bool

    @property
    def ranked(self) -> int:
        return self.settings.ranked if self.supervised else self.settings.ranked_unsupervised

    def criterion(self, matrix: Floats, progress: Progress) -> float:
        space = self._space(matrix)
        return self._mean_cosine(space, forward_pairs(space, self.settings.ranked, progress))

    def refine(
        self, matrix: Floats, rng: np.random.Generator, progress: Progress
    ) -> tuple[Floats, int, float]:
        """The best map by the criterion, the refinements that led to it, and its criterion."""
        rounds, tried = self.settings.refinements + 1, []
        for number in range(rounds):
            this_round = part(progress, number / rounds, (number + 1) / rounds)
            space = self._space(matrix)
            pairs = forward_pairs(space, self.ranked, part(this_round, 0, 0.6))
            tried.append((matrix, number, self._mean_cosine(space, pairs)))
            if number + 1 == rounds:
                break
            if self.supervised:
                pairs = returned_pairs(space, pairs, part(this_round, 0.6, 1))
            if not len(pairs):
                break
            matrix = orthogonal_procrustes(self.source[pairs[:, 0]], self.target[pairs[:, 1]], rng)
        return max(tried, key=lambda entry: entry[2])

    def _space(self, matrix: Floats) -> SharedSpace:
        return SharedSpace.of(multiply(self.source, matrix.astype(np.float32)), self.target)

    def _mean_cosine(self, space: SharedSpace, pairs: Indices) -> float:
        pairs = pairs[pairs.max(axis=1) < self.settings.ranked]
        cosines = space.similarities(pairs[:, 0], pairs[:, 1], "cosine")
        return float(cosines.mean()) if len(pairs) else -1.0
