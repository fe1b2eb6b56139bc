"""VecMap's self-learning and its unsupervised start (Artetxe et al., ACL 2018)."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import unit_centre_unit
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.methods.vecmap.noisy_matching import noisy_matches
from bli_core.progress import Progress
from bli_core.retrieval.pairs import forward_pairs

KEEP_RATES = (0.1, 0.2, 0.4, 0.8, 1.0)


@dataclass(frozen=True)
class SelfLearning:
    """A stage ends after `patience` iterations without a `gain`, or after `longest_stage`."""

    words: int
    patience: int
    gain: float
    longest_stage: int
    start_words: int = 4000


def self_learn(
    source: Floats,
    target: Floats,
    start: Indices,
    settings: SelfLearning,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Indices, bool]:
    """The pairs that grow from the pairs `start`, and whether every stage came to rest."""
    rotation = orthogonal_procrustes(source[start[:, 0]], target[start[:, 1]], rng)
    source, target = source[: settings.words], target[: settings.words]
    pairs, best, iteration, converged = start, -np.inf, 0, True
    for stage, keep in enumerate(KEEP_RATES):
        stalled = 0
        for step in range(settings.longest_stage):
            iteration += 1
            share = (stage + step / (step + 2 * settings.patience)) / len(KEEP_RATES)
            progress(share, f"Iteration {iteration}, keeping {keep:.0%} of the scores")
            mapped = multiply(source, rotation.astype(np.float32))
            targets, sources, objective = noisy_matches(mapped, target, keep, rng)
            previous, pairs = pairs, _both_directions(targets, sources)
            rotation = orthogonal_procrustes(source[pairs[:, 0]], target[pairs[:, 1]], rng)
            stalled += 1
            if objective - best >= settings.gain:
                best, stalled = objective, 0
            # Without noise, pairs that repeat once would repeat until patience ran out.
            if stalled >= settings.patience or (keep == 1 and np.array_equal(pairs, previous)):
                break
        else:
            converged = False
    return pairs, converged


def similarity_start(
    source: Floats, target: Floats, words: int, rng: np.random.Generator
) -> Indices:
    """Pairs of frequent words whose similarities within their own language are spread alike."""
    words = min(words, len(source), len(target))
    profiles = _similarity_profiles(source[:words]), _similarity_profiles(target[:words])
    return _both_directions(*noisy_matches(*profiles, 1.0, rng)[:2])


def _similarity_profiles(vectors: Floats) -> Floats:
    left, values, _ = np.linalg.svd(vectors, full_matrices=False)
    profiles = multiply(left * values, left.T)
    profiles.sort(axis=1)
    return unit_centre_unit(profiles)(profiles)


def _both_directions(targets: Indices, sources: Indices) -> Indices:
    return np.concatenate([forward_pairs(targets), forward_pairs(sources)[:, ::-1]])
