"""MUSE: Procrustes or an adversarial game, then refinement."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import Mapping
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.muse.adversarial import Game, adversarial_map
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import SEARCHED_WORDS, Problem, Size
from bli_core.progress import Progress, part
from bli_core.retrieval.pairs import forward_pairs, mutual_pairs
from bli_core.retrieval.space import SharedSpace

RANKED_WORDS = 10_000
GAMES = {
    "fast": Game(
        hidden=256,
        sampled=5000,
        scored=2000,
        epochs=50,
        steps=1000,
        patience=15,
        discriminator_steps=1,
        map_rate=0.5,
        rate_shrink=1,
        beta=0.1,
        steps_per_pull=10,
    ),
    "paper": Game(
        hidden=2048,
        sampled=75_000,
        scored=200_000,
        epochs=5,
        steps=1_000_000 // 32,
        patience=None,
        discriminator_steps=5,
        map_rate=0.1,
        rate_shrink=0.5,
        beta=0.001,
        steps_per_pull=1,
    ),
}
REFINEMENTS = {"fast": 3, "paper": 5}
RANKED_WITHOUT_SEEDS = {"fast": RANKED_WORDS, "paper": 15_000}
# A game that takes off has settled after about this many.
USUAL_EPOCHS = 35


class MUSE(Method):
    """Refits a rotation to the pairs it induces; without seeds, it first trains adversarially."""

    name, label, paper = "muse", "MUSE", "Conneau et al., ICLR 2018"
    needs_equal_dimensions = True
    version = 2

    preset: PresetName = option(
        "fast", "paper is the published settings; fast takes seconds, or a minute without seeds"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        seeds, game, searched = problem.seeds, GAMES[self.preset], SEARCHED_WORDS[self.preset]
        supervised = len(seeds) > 0
        # No rotation hides a difference in length or mean, so a discriminator would win on that.
        centred = self.preset == "fast" or not supervised
        preprocessing, source, target = problem.prepared(centred, otherwise=Mapping())
        refinements = REFINEMENTS[self.preset]
        ranked = RANKED_WORDS if supervised else RANKED_WITHOUT_SEEDS[self.preset]
        refiner = Refiner(source[:searched], target[:searched], refinements, ranked, supervised)
        notes, converged = problem.too_few_words(ranked, "for refinement"), True
        if supervised:
            start = orthogonal_procrustes(source[seeds[:, 0]], target[seeds[:, 1]], rng)
        else:
            scorer = Refiner(source[: game.scored], target[: game.scored], 0, RANKED_WORDS, False)
            playing, progress = part(progress, 0, 0.9), part(progress, 0.9, 1)
            outcome = adversarial_map(source, target, game, scorer.criterion, rng, playing)
            start, converged = outcome.matrix, outcome.converged
            notes += (
                *problem.too_few_words(game.sampled, "for the adversarial game"),
                outcome.note,
            )
        matrix, kept, score = refiner.refine(start, rng, progress)
        notes += (
            f"Kept the map after {kept} of {refinements} refinements, whose induced pairs "
            f"have the greatest mean cosine: {score:.3f}.",
        )
        return Alignment.linear(preprocessing, (matrix, None), notes=notes, converged=converged)

    def expected_seconds(self, size: Size) -> float:
        induction = size.induction_seconds(RANKED_WORDS, SEARCHED_WORDS[self.preset])
        refining, game = (REFINEMENTS[self.preset] + 1) * induction, GAMES[self.preset]
        if size.seeds:
            return refining
        weights = game.hidden * (game.hidden + size.dimension)
        step = (game.discriminator_steps + 0.5) * (2e-4 + 5e-9 * weights)
        pull = 1e-3 * (size.dimension / 300) ** 3 / game.steps_per_pull
        epoch = game.steps * (step + pull) + size.induction_seconds(RANKED_WORDS, game.scored)
        return min(game.epochs, USUAL_EPOCHS) * epoch + refining


@dataclass(frozen=True, eq=False)
class Refiner:
    """Refits a map to the pairs that it induces, and scores it by MUSE's unsupervised criterion."""

    source: Floats
    target: Floats
    refinements: int
    ranked: int
    mutual: bool

    def criterion(self, matrix: Floats, progress: Progress) -> float:
        return self._induced(matrix, progress)[1]

    def refine(
        self, matrix: Floats, rng: np.random.Generator, progress: Progress
    ) -> tuple[Floats, int, float]:
        """The best map by the criterion, the refinements that led to it, and its criterion."""
        rounds, tried = self.refinements + 1, []
        for number in range(rounds):
            report = part(progress, number / rounds, (number + 1) / rounds)
            pairs, score = self._induced(matrix, report)
            tried.append((matrix, number, score))
            if number + 1 == rounds or not len(pairs):
                break
            matrix = orthogonal_procrustes(self.source[pairs[:, 0]], self.target[pairs[:, 1]], rng)
        return max(tried, key=lambda entry: entry[2])

    def _induced(self, matrix: Floats, progress: Progress) -> tuple[Indices, float]:
        """The pairs among the `ranked` words, and the criterion: frequent pairs' mean cosine."""
        space = SharedSpace.of(multiply(self.source, matrix.astype(np.float32)), self.target)
        targets, sources = space.best_both_ways(self.ranked, progress)
        forward = forward_pairs(targets)[targets < self.ranked]
        scored = forward[forward.max(axis=1) < RANKED_WORDS]
        cosines = space.similarities(scored[:, 0], scored[:, 1], "cosine")
        score = float(cosines.mean()) if len(scored) else -1.0
        return mutual_pairs(targets, sources) if self.mutual else forward, score
