"""VecMap: supervised, self-learning and unsupervised."""

from typing import Literal, TypeAlias

import numpy as np

from bli_core.errors import InputError
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.common.whitened_map import (
    SOUND_SEEDS_PER_DIMENSION,
    distinct_words,
    whitened_map,
    whitened_or_orthogonal_map,
)
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import Problem, Size
from bli_core.methods.vecmap.self_learning import SelfLearning, self_learn, similarity_start
from bli_core.progress import Progress

Mode: TypeAlias = Literal["auto", "supervised", "self-learning", "unsupervised"]

PRESETS = {
    "fast": SelfLearning(words=4000, patience=8, gain=1e-3, longest_stage=120),
    "paper": SelfLearning(words=20_000, patience=50, gain=1e-6, longest_stage=10_000),
}


class VecMap(Method):
    """Whitens, rotates and reweights both spaces; with few seeds or none, uses self-learning.

    The automatic mode is supervised with at least four seed words per dimension.
    """

    name, label, paper = "vecmap", "VecMap", "Artetxe et al., AAAI and ACL 2018"
    needs_equal_dimensions = True

    mode: Mode = option(
        "auto",
        "auto is unsupervised without seeds, self-learning with few and supervised with many",
    )
    preset: PresetName = option("fast", "paper is the published settings; fast takes seconds")

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        (source, target), seeds, mode = problem.normalised, problem.seeds, self.mode
        words, dimension = distinct_words(seeds), source.shape[1]
        if mode in ("supervised", "self-learning") and not words:
            raise InputError(
                f"VecMap's {mode} mode needs seeds. Give some, or choose unsupervised."
            )
        if self._is_supervised(words, dimension):
            progress(0.0, "Fitting the final map")
            if matrices := whitened_map(source[seeds[:, 0]], target[seeds[:, 1]]):
                notes = ["Ran in supervised mode."]
                if words < SOUND_SEEDS_PER_DIMENSION * dimension:
                    notes.append(
                        f"{words:,} seed words whiten {dimension} dimensions poorly: "
                        "try self-learning."
                    )
                return Alignment.linear(problem.normalisers, matrices, notes=tuple(notes))
            if mode == "supervised":
                raise InputError(
                    f"VecMap's supervised mode needs seeds that span all {dimension} dimensions, "
                    f"and these {words:,} words do not. Give more seeds, or choose self-learning."
                )
        seeded = words > 0 and mode != "unsupervised"
        return self_learning_alignment(problem, seeded, PRESETS[self.preset], rng, progress)

    def expected_seconds(self, size: Size) -> float:
        if self._is_supervised(size.seeds, size.dimension):
            return 0.3
        settings = PRESETS[self.preset]
        words = min(settings.words, size.words)
        iteration = (1.5 if words < 11_000 else 3) * size.product_seconds(words, words)
        return (80 + 8 * settings.patience) * (iteration + 0.02 * (size.dimension / 300) ** 3)

    def _is_supervised(self, seed_words: int, dimension: int) -> bool:
        many = seed_words >= SOUND_SEEDS_PER_DIMENSION * dimension
        return self.mode == "supervised" or (self.mode == "auto" and many)


def self_learning_alignment(
    problem: Problem,
    seeded: bool,
    settings: SelfLearning,
    rng: np.random.Generator,
    progress: Progress,
) -> Alignment:
    """Self-learning from the seeds or, unless `seeded`, from the unsupervised start."""
    source, target = problem.normalised
    progress(0.0, "Finding a start")
    start = problem.seeds if seeded else similarity_start(source, target, settings.start_words, rng)
    pairs, converged = self_learn(source, target, start, settings, rng, progress)
    matrices, map_notes = whitened_or_orthogonal_map(source, target, pairs, rng)
    notes = [
        f"Ran in {'self-learning' if seeded else 'unsupervised'} mode.",
        *problem.too_few_words(settings.words, "for self-learning"),
        *map_notes,
    ]
    if not seeded and len(problem.seeds):
        notes.append("The unsupervised mode does not use the seeds.")
    if not converged:
        notes.append(f"A stage was cut off after {settings.longest_stage:,} iterations.")
    return Alignment.linear(problem.normalisers, matrices, notes=tuple(notes), converged=converged)
