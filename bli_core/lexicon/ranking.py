"""What a method makes of two vocabularies, before a person has a say."""

import time
from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices, Mask, brief_repr
from bli_core.inputs import limits
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.aligning import ALIGNED_WORDS, sound_alignment
from bli_core.lexicon.confidence import ranked
from bli_core.lexicon.features import features, find_candidates
from bli_core.lexicon.seeds import doubtful_seeds
from bli_core.methods.base import Method
from bli_core.methods.problem import Problem
from bli_core.progress import Progress, part, silent

# The unsupervised criterion, the held-out maps and the confidence features.
CHECKING_SECONDS = 2


@dataclass(frozen=True, eq=False)
class Ranking:
    """`columns` and `confidence` are (source words, up to 10), the most confident first.

    `seeds` is the (k, 2) rows that `method` was given, and `doubtful` marks those that look wrong.
    """

    columns: Indices
    confidence: Floats
    seeds: Indices
    doubtful: Mask
    method: str
    seconds: float
    notes: tuple[str, ...]

    __repr__ = brief_repr


def rank_translations(
    source: Vectors,
    target: Vectors,
    seeds: Indices,
    method: Method,
    spellings: bool = True,
    progress: Progress = silent,
) -> Ranking:
    """Align, check and translate. Raises `AlignmentFailed` rather than rank noise."""
    limits.require_memory(
        3 * (source.matrix.nbytes + target.matrix.nbytes),
        f"Translating {len(source):,} words",
        "Use a smaller vocabulary.",
    )
    started = time.perf_counter()
    aligning, translating = expected_stages(source, target, seeds, method)
    split = aligning / (aligning + translating)
    sound = sound_alignment(source, target, seeds, method, spellings, part(progress, 0, split))
    found = find_candidates(sound.alignment.space(source, target), part(progress, split, 1))
    order, chances = ranked(features(found, sound.held_out, source, target))
    columns = np.take_along_axis(found.columns, order, 1)
    doubtful, seconds = doubtful_seeds(seeds, sound.outranked), time.perf_counter() - started
    return Ranking(columns, chances, seeds, doubtful, method.name, seconds, sound.alignment.notes)


def expected_stages(
    source: Vectors, target: Vectors, seeds: Indices, method: Method
) -> tuple[float, float]:
    """Rough seconds on two cores for one attempt at aligning, and for translating."""
    size = Problem(source.matrix, target.matrix, seeds, closed=False).size
    aligning = method.expected_seconds(size.cut_to(min(size.words, ALIGNED_WORDS)))
    return aligning + CHECKING_SECONDS, 1.3 * size.product_seconds(len(source), len(target))
