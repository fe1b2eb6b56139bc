"""Whether an alignment has collapsed, judged without gold labels.

A map with many free numbers brings any two sets of words close, so closeness alone proves nothing.
The judge fits a rotation to the alignment's pairs in a few dimensions of the unmapped spaces. It
must repeat the alignment's answers, and fit better than self-learning does from random pairs.
"""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.threads import single_threaded_blas
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.tempered.refinement import mutual_best
from bli_core.retrieval.space import SharedSpace

JUDGED_WORDS = 3000
# With fewer words, luck moves the evidence by as much as a true alignment does.
FEWEST_WORDS = 30
# The rotation then has fewer free numbers than there are words.
DIMENSIONS_PER_ROOT_WORD = 1.3
SPACE_POWER = 0.3
NULL_ROUNDS = 6
# A collapsed alignment still matches broad topics, so some of its answers are repeated.
SOUND_AGREEMENT = 0.35
# As the judge's share of the dimensions grows to all, agreement proves less and evidence must rise.
SOUND_EVIDENCE = (0.05, 0.15)
# Where chance pairs fit almost perfectly, the gap that is left is rounding error.
SMALLEST_GAP = 1e-3


@dataclass(frozen=True)
class Verdict:
    """`agreement` is the share of the alignment's answers that the judge's rotation repeats.

    `evidence` is how much of the gap from the null's fit to a perfect one that rotation closes.
    """

    collapsed: bool
    evidence: float
    agreement: float
    words: int

    @property
    def sound(self) -> bool:
        """Not collapsed, on enough words to rule out luck."""
        return not self.collapsed and self.words >= FEWEST_WORDS


@dataclass(frozen=True, eq=False)
class _Refit:
    """Each source's best target under a rotation, the mutual pairs, and their mean cosine."""

    answers: Indices
    mutual: Indices
    fit: float


def has_collapsed(problem: Problem, alignment: Alignment) -> bool:
    """The verdict on any method's alignment, unless it carries one already."""
    if alignment.collapsed is not None:
        return alignment.collapsed
    with single_threaded_blas():
        space = SharedSpace.of(
            alignment.source_map(problem.source[:JUDGED_WORDS]),
            alignment.target_map(problem.target[:JUDGED_WORDS]),
        )
        return judge(problem, space).collapsed


def judge(problem: Problem, space: SharedSpace) -> Verdict:
    """Judge the `space` into which a method mapped `problem`, by the most frequent words."""
    words = min(JUDGED_WORDS, len(space.source), len(space.target))
    spectra = [PrincipalAxes.of(side[:words]) for side in problem.normalised]
    rank = min(side.rank for side in spectra)
    kept = min(round(DIMENSIONS_PER_ROOT_WORD * words**0.5), rank)
    source, target = (side.flattened(slice(None), kept, SPACE_POWER) for side in spectra)
    rng = np.random.default_rng(0)
    answers, mutual = mutual_best(space.source[:words], space.target[:words])
    found = _refitted(source, target, mutual, rng)
    pairs: Indices = np.column_stack([np.arange(words), rng.permutation(words)])
    for _ in range(NULL_ROUNDS):
        null = _refitted(source, target, pairs, rng)
        pairs = null.mutual
    evidence = (found.fit - null.fit) / max(1 - null.fit, SMALLEST_GAP)
    agreement = float(np.mean(answers == found.answers))
    needed = float(np.interp(kept / rank, (0, 1), SOUND_EVIDENCE))
    collapsed = not (evidence >= needed and agreement >= SOUND_AGREEMENT)
    return Verdict(collapsed, evidence, agreement, words)


def _refitted(source: Floats, target: Floats, pairs: Indices, rng: np.random.Generator) -> _Refit:
    turned = source @ orthogonal_procrustes(source[pairs[:, 0]], target[pairs[:, 1]], rng).astype(
        "f4"
    )
    answers, mutual = mutual_best(turned, target)
    cosines = np.einsum("ij,ij->i", turned[mutual[:, 0]], target[mutual[:, 1]])
    return _Refit(answers, mutual, float(cosines.sum()) / max(len(mutual), 1))
