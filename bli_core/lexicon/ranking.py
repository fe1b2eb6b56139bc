"""What a method makes of two vocabularies, before a person has a say."""

import time
from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Settings, expected_seconds
from bli_core.inputs import limits
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.aligning import alignment_task, sound_alignment
from bli_core.lexicon.candidates import CROWD_WORDS, find_candidates
from bli_core.lexicon.confidence import ranked
from bli_core.lexicon.features import features
from bli_core.lexicon.seeds import doubtful_seeds
from bli_core.methods.description import Size
from bli_core.progress import Progress, part, silent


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


def rank_translations(
    source: Vectors,
    target: Vectors,
    seeds: Indices,
    settings: Settings,
    spellings: bool = True,
    progress: Progress = silent,
) -> Ranking:
    """Align, judge and translate. Raises `AlignmentFailed` rather than rank noise."""
    limits.require_memory(
        3 * (source.matrix.nbytes + target.matrix.nbytes),
        f"Translating {len(source):,} words",
        "Use a smaller vocabulary.",
    )
    started = time.perf_counter()
    aligning, translating = expected_stages(source, target, seeds, settings)
    split = aligning / (aligning + translating)
    maps, held_out = sound_alignment(
        source, target, seeds, settings, spellings, part(progress, 0, split)
    )
    found = find_candidates(maps, source, target, part(progress, split, 1))
    order, chances = ranked(features(found, held_out, source, target))
    columns = np.take_along_axis(found.columns, order, 1)
    doubtful = doubtful_seeds(seeds, held_out.outranked(seeds))
    seconds = time.perf_counter() - started
    return Ranking(columns, chances, seeds, doubtful, settings.method, seconds, maps.notes)


def expected_stages(
    source: Vectors, target: Vectors, seeds: Indices, settings: Settings
) -> tuple[float, float]:
    """Rough seconds on two cores for one attempt at aligning, and for translating."""
    words = max(len(source), len(target))
    size = Size(words, max(source.dimension, target.dimension), len(seeds), 0)
    translating = size.product_seconds(len(source), len(target))
    translating += size.product_seconds(len(source) + len(target), min(words, CROWD_WORDS))
    return expected_seconds(alignment_task(source, target, seeds), settings), translating
