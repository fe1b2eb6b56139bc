"""The tempered method: annealed soft matching of partly whitened spaces."""

from dataclasses import replace

import numpy as np

from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.options import option
from bli_core.methods.problem import Problem, Size
from bli_core.methods.tempered.schedule import (
    ATTEMPTS,
    COOLING,
    SEARCH,
    Phase,
    Schedule,
    refinement_words,
)
from bli_core.methods.tempered.solver import solve
from bli_core.progress import Progress

# Two products and the rounds of Sinkhorn, in passes over the cosines.
PASSES_PER_STEP = 2.0
PASSES_PER_REFINEMENT = 2.5
# The unsupervised criterion, the decompositions and the profiles.
FIXED_SECONDS = 0.5


class Tempered(Method):
    """Anneals a soft matching of the whitened spaces; needs few seeds or none.

    It checks each attempt by the unsupervised criterion and tries another schedule if that fails.
    If all fail, the result has `converged=False` and a note. The dimensions may differ.
    """

    name, label, paper = "tempered", "Tempered", "This project's own"
    version = 4

    attempts: int = option(
        len(ATTEMPTS), "The most schedules to try", bounds=(1, len(ATTEMPTS)), added=True
    )
    search_steps: int = option(
        SEARCH.steps,
        "Steps of the first phase; retries take proportionally more",
        bounds=(1, 500),
        added=True,
    )
    whitening: float = option(
        1 - SEARCH.space_power,
        "How far the first phase whitens both spaces: 0 is not at all, and 1 is fully",
        bounds=(0, 1),
        added=True,
    )
    rank_prior: float = option(
        1.0,
        "The weight of the prior that translations are about equally frequent; 0 for unsorted rows",
        bounds=(0, 10),
        added=True,
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        return solve(problem, self._schedules(), rng, progress)

    def expected_seconds(self, size: Size) -> float:
        # The time if the first attempt succeeds.
        seconds = FIXED_SECONDS
        for phase in self._schedules()[0].phases_for(size.nodes):
            words = min(phase.words, size.nodes)
            kept = min(size.dimension, sum(phase.dimensions) // 2)
            step = replace(size, dimensions=(kept, kept)).product_seconds(words, words)
            seconds += phase.steps * PASSES_PER_STEP * step
        annealed = min(size.nodes, COOLING.words) + size.seeds
        for words in refinement_words(size.words, annealed, closed=annealed == size.words):
            seconds += PASSES_PER_REFINEMENT * size.product_seconds(words, words)
        return seconds

    def _schedules(self) -> list[Schedule]:
        return [
            replace(each, phases=tuple(map(self._adjusted, each.phases)))
            for each in ATTEMPTS[: self.attempts]
        ]

    def _adjusted(self, phase: Phase) -> Phase:
        phase = replace(phase, rank_weight=phase.rank_weight * self.rank_prior)
        if phase.name != SEARCH.name:
            return phase
        steps = round(phase.steps * self.search_steps / SEARCH.steps)
        return replace(phase, steps=steps, space_power=1 - self.whitening)
