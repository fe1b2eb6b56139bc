"""Stage C1 of ContrastiveBLI: VecMap's map, contrastively fine-tuned (Li et al., ACL 2022)."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.retrieval_paper.contrastive import contrastive_loss
from bli_core.methods.retrieval_paper.final_map import sound_map
from bli_core.methods.retrieval_paper.induction import best_pairs, frequent, with_seeds
from bli_core.methods.retrieval_paper.presets import Clbli, clbli_settings
from bli_core.methods.retrieval_paper.reporting import clamp_notes
from bli_core.methods.retrieval_paper.spaces import linear_alignment, prepared
from bli_core.progress import Progress, part
from bli_core.retrieval.space import SharedSpace

LONGEST_GRADIENT = 0.15


def clbli(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, preset: str
) -> Alignment:
    seeds = pairs = problem.seeds
    settings = clbli_settings(preset, len(seeds))
    preprocessing, source, target = prepared(problem, settings.centred)
    notes = clamp_notes(problem, settings.negative_words, "as negatives")
    for number in range(settings.rounds):
        this_round = part(progress, number / settings.rounds, (number + 1) / settings.rounds)
        matrices, map_notes = sound_map(source, target, pairs, rng)
        notes += tuple(f"Round {number + 1}: {note}" for note in map_notes)
        training = pairs if settings.trains_on_added else seeds
        matrices = _fine_tune(
            matrices, source, target, training, settings, part(this_round, 0, 0.8)
        )
        if number + 1 < settings.rounds:
            space = SharedSpace.of(
                multiply(source[: settings.searched], matrices[0]),
                multiply(target[: settings.searched], matrices[1]),
            )
            forward = _surest_pairs(space, settings, part(this_round, 0.8, 0.9))
            backward = _surest_pairs(space.reversed(), settings, part(this_round, 0.9, 1))
            pairs = with_seeds(seeds, np.unique(np.vstack([forward, backward[:, ::-1]]), axis=0))
    return linear_alignment(preprocessing, matrices, notes)


def _fine_tune(
    matrices: tuple[Floats, Floats],
    source: Floats,
    target: Floats,
    pairs: Indices,
    settings: Clbli,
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


def _surest_pairs(space: SharedSpace, settings: Clbli, progress: Progress) -> Indices:
    pairs, scores = best_pairs(space, frequent(space, settings.ranked), progress)
    # The source ranks by 2 cos - r(candidate), which is CSLS without the word's own term.
    scores += space.source_penalty[pairs[:, 0]]
    return pairs[np.argsort(-scores, kind="stable")[: settings.added]]
