"""Stage C1 of ContrastiveBLI: VecMap's map, contrastively fine-tuned."""

from dataclasses import dataclass, replace

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.clbli.contrastive import contrastive_loss
from bli_core.methods.common.neighbours import search_seconds
from bli_core.methods.common.whitened_map import (
    whitened_or_orthogonal_map,
)
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import SEARCHED_WORDS, Problem, Size
from bli_core.progress import Progress, part
from bli_core.retrieval.pairs import forward_pairs, with_seeds
from bli_core.retrieval.space import SharedSpace

LONGEST_GRADIENT = 0.15


@dataclass(frozen=True)
class Training:
    """`negatives`, `ranked` and `added` are the paper's N, V and K."""

    rounds: int
    steps: int
    rate: float
    decay: float
    negatives: int
    ranked: int
    added: int
    trains_on_added: bool
    negative_words: int = 60_000


FOR_1000_SEEDS = Training(3, 51, 2.0, 1.0, 60, ranked=20_000, added=6000, trains_on_added=True)
FOR_5000_SEEDS = Training(
    2, 201, 1.5, 0.99, 150, ranked=60_000, added=10_000, trains_on_added=False
)


class CLBLI(Method):
    """Fine-tunes VecMap's map to pull the seeds together and push their nearest rivals away.

    It takes the paper's settings for 1,000 seeds or for 5,000, whichever number is nearer.
    """

    name, label, paper = "clbli", "CLBLI (C1)", "Li et al., ACL 2022"
    fewest_seeds = 1
    needs_equal_dimensions = True

    preset: PresetName = option(
        "fast", "paper is the published settings; fast takes a few long steps on fewer words"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        seeds = pairs = problem.seeds
        settings, searched = self._training(len(seeds)), SEARCHED_WORDS[self.preset]
        preprocessing, source, target = problem.prepared(centred=self.preset == "fast")
        notes = problem.too_few_words(settings.negative_words, "as negatives")
        for number in range(settings.rounds):
            report = part(progress, number / settings.rounds, (number + 1) / settings.rounds)
            matrices, map_notes = whitened_or_orthogonal_map(source, target, pairs, rng)
            notes += tuple(f"Round {number + 1}: {note}" for note in map_notes)
            trained = pairs if settings.trains_on_added else seeds
            matrices = _fine_tune(matrices, source, target, trained, settings, part(report, 0, 0.8))
            if number + 1 < settings.rounds:
                space = SharedSpace.of(
                    multiply(source[:searched], matrices[0]),
                    multiply(target[:searched], matrices[1]),
                )
                pairs = with_seeds(seeds, _surest_pairs(space, settings, part(report, 0.8, 1)))
        return Alignment.linear(preprocessing, matrices, notes=notes)

    def expected_seconds(self, size: Size) -> float:
        settings = self._training(size.seeds)
        added = min(settings.added, size.words) * settings.trains_on_added
        pairs = size.seeds + added * (settings.rounds - 1) // settings.rounds
        step = 0.05 + 2 * search_seconds(size, pairs, settings.negative_words)
        induction = size.induction_seconds(settings.ranked, SEARCHED_WORDS[self.preset])
        return settings.rounds * settings.steps * step + (settings.rounds - 1) * induction

    def _training(self, seeds: int) -> Training:
        paper = FOR_5000_SEEDS if seeds >= 3000 else FOR_1000_SEEDS
        if self.preset == "paper":
            return paper
        # A few long steps that add up to the distance of the paper's many short ones.
        steps, words = 4 if paper.trains_on_added else 8, SEARCHED_WORDS[self.preset]
        rate = sum(paper.rate * paper.decay**step for step in range(paper.steps)) / steps
        return replace(paper, steps=steps, rate=rate, decay=1.0, ranked=words, negative_words=words)


def _fine_tune(
    matrices: tuple[Floats, Floats],
    source: Floats,
    target: Floats,
    pairs: Indices,
    settings: Training,
    progress: Progress,
) -> tuple[Floats, Floats]:
    for step in range(settings.steps):
        progress(step / settings.steps, f"Contrastive step {step + 1} on {len(pairs):,} pairs")
        _, gradients = contrastive_loss(
            matrices, source, target, pairs, settings.negatives, settings.negative_words
        )
        clip = LONGEST_GRADIENT / max(float(np.linalg.norm(gradients)), LONGEST_GRADIENT)
        rate = settings.rate * settings.decay**step * clip
        matrices = matrices[0] - rate * gradients[0], matrices[1] - rate * gradients[1]
    return matrices


def _surest_pairs(space: SharedSpace, settings: Training, progress: Progress) -> Indices:
    """The `added` best pairs of each direction, together."""
    surest = []
    answers = space.best_both_ways(settings.ranked, progress)
    for side, targets in zip((space, space.reversed()), answers, strict=True):
        pairs = forward_pairs(targets)
        # The authors rank by 2 cos - r(candidate), which is CSLS without the word's own penalty.
        scores = (
            2 * side.similarities(pairs[:, 0], targets, "cosine") - side.target_penalty[targets]
        )
        surest.append(pairs[np.argsort(-scores, kind="stable")[: settings.added]])
    return np.unique(np.vstack([surest[0], surest[1][:, ::-1]]), axis=0)
