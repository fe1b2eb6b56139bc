"""The unsupervised criterion: whether an alignment has collapsed, found without a dictionary.

A d x d map brings any two small vocabularies close, so closeness alone proves nothing. The
criterion fits orthogonal Procrustes to the alignment's mutual neighbours in a few dimensions of the
unmapped spaces. That small map must repeat the alignment's answers, and must fit better than one
that self-learning reaches from random pairs.
"""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.threads import single_threaded_blas
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.retrieval.pairs import forward_pairs, mutual_pairs
from bli_core.retrieval.space import SharedSpace

CRITERION_WORDS = 3000
# With fewer words, luck moves the evidence by as much as a true alignment does.
FEWEST_WORDS = 30
# The small map then has fewer parameters than there are words.
DIMENSIONS_PER_ROOT_WORD = 1.3
SPACE_POWER = 0.3
NULL_ROUNDS = 6
# A collapsed alignment still matches broad topics, so some of its answers are repeated.
SOUND_AGREEMENT = 0.35
# The more of the dimensions the small map sees, the less agreement proves, so evidence must rise.
SOUND_EVIDENCE = (0.05, 0.15)
# Where chance pairs fit almost perfectly, the gap that is left is rounding error.
SMALLEST_GAP = 1e-3


@dataclass(frozen=True)
class Verdict:
    """`agreement` is the share of the alignment's answers that the small map repeats.

    `evidence` is (fit - chance) / (1 - chance), where a fit is the mean cosine of mutual neighbours
    under the small map, and chance is the fit that random pairs lead to.
    """

    collapsed: bool
    evidence: float
    agreement: float
    words: int

    @property
    def sound(self) -> bool:
        """Not collapsed, on enough words to rule out luck."""
        return not self.collapsed and self.words >= FEWEST_WORDS


def unsupervised_criterion(source: Floats, target: Floats, space: SharedSpace) -> Verdict:
    """Check the `space` into which a method mapped the normalised `source` and `target`."""
    words = min(CRITERION_WORDS, len(space.source), len(space.target))
    rng = np.random.default_rng(0)
    with single_threaded_blas():
        axes = [PrincipalAxes.of(side[:words]) for side in (source, target)]
        rank = min(side.rank for side in axes)
        kept = min(round(DIMENSIONS_PER_ROOT_WORD * words**0.5), rank)
        source, target = (side.whitened(slice(None), kept, SPACE_POWER) for side in axes)
        best = SharedSpace.unscaled(space.source[:words], space.target[:words]).best_both_ways()
        answers, _, fit = _refitted(source, target, mutual_pairs(*best), rng)
        pairs = forward_pairs(rng.permutation(words))
        for _ in range(NULL_ROUNDS):
            _, pairs, chance = _refitted(source, target, pairs, rng)
    evidence = (fit - chance) / max(1 - chance, SMALLEST_GAP)
    agreement = float(np.mean(answers == best[0]))
    needed = float(np.interp(kept / rank, (0, 1), SOUND_EVIDENCE))
    collapsed = not (evidence >= needed and agreement >= SOUND_AGREEMENT)
    return Verdict(collapsed, evidence, agreement, words)


def _refitted(
    source: Floats, target: Floats, pairs: Indices, rng: np.random.Generator
) -> tuple[Indices, Indices, float]:
    """Under the map that fits `pairs`: the best targets, the mutual pairs and their mean cosine."""
    rotation = orthogonal_procrustes(source[pairs[:, 0]], target[pairs[:, 1]], rng)
    space = SharedSpace.unscaled(source @ rotation.astype(np.float32), target)
    answers, sources = space.best_both_ways()
    mutual = mutual_pairs(answers, sources)
    cosines = space.similarities(mutual[:, 0], mutual[:, 1], "cosine")
    return answers, mutual, float(cosines.sum()) / max(len(mutual), 1)
