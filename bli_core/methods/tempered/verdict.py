"""Whether an alignment has collapsed, judged without gold labels.

A map with many free numbers brings any two sets of words close, so closeness alone proves nothing.
The judge takes only the alignment's pairs, and asks how well they fit a rotation in a few
dimensions. The null is how well the same words fit when self-learning starts from random pairs.
"""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.mapping import best_rotation
from bli_core.methods.tempered.refinement import mutual_best
from bli_core.methods.tempered.spectrum import Spectrum
from bli_core.retrieval.space import SharedSpace

JUDGED_WORDS = 3000
# With fewer words, luck moves the evidence by as much as a true alignment does.
FEWEST_WORDS = 30
# The rotation then has fewer free numbers than there are words.
DIMENSIONS_PER_ROOT_WORD = 1.3
SPACE_POWER = 0.3
NULL_ROUNDS = 6
# A collapsed alignment still matches broad topics, which closes up to about a fifth of the gap.
SOUND_EVIDENCE = 0.26
# Where chance pairs fit almost perfectly, the gap that is left is rounding error.
SMALLEST_GAP = 1e-3


@dataclass(frozen=True)
class Verdict:
    """`fit` is the mean cosine of the alignment's pairs, and `chance` that of the null's.

    `evidence` is the share of the gap from `chance` to 1 that `fit` closes.
    """

    sound: bool
    evidence: float
    fit: float
    chance: float


def judge(space: SharedSpace) -> Verdict:
    """Judge by each side's most frequent words. Equal spaces get equal verdicts."""
    words = min(JUDGED_WORDS, len(space.source), len(space.target))
    sides = space.source[:words], space.target[:words]
    spectra = [Spectrum.of(side) for side in sides]
    kept = min(round(DIMENSIONS_PER_ROOT_WORD * words**0.5), *(side.rank for side in spectra))
    source, target = (side.flattened(slice(None), kept, SPACE_POWER) for side in spectra)
    rng = np.random.default_rng(0)
    _, fit = _refitted(source, target, mutual_best(*sides)[1], rng)
    pairs: Indices = np.column_stack([np.arange(words), rng.permutation(words)])
    for _round in range(NULL_ROUNDS):
        pairs, chance = _refitted(source, target, pairs, rng)
    evidence = (fit - chance) / max(1 - chance, SMALLEST_GAP)
    return Verdict(words >= FEWEST_WORDS and evidence >= SOUND_EVIDENCE, evidence, fit, chance)


def _refitted(
    source: Floats, target: Floats, pairs: Indices, rng: np.random.Generator
) -> tuple[Indices, float]:
    """The mutual best pairs under the rotation that fits `pairs`, and their mean cosine."""
    turned = source @ best_rotation(source[pairs[:, 0]], target[pairs[:, 1]], rng).astype("f4")
    _, mutual = mutual_best(turned, target)
    cosines = np.einsum("ij,ij->i", turned[mutual[:, 0]], target[mutual[:, 1]])
    return mutual, float(cosines.sum()) / max(len(mutual), 1)
