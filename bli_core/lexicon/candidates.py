"""Every source word's nearest targets, from one pass over all pairs of words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.lexicon.formats import MOST_TRANSLATIONS
from bli_core.progress import Progress
from bli_core.retrieval.crowding import Crowding
from bli_core.retrieval.space import SharedSpace

# What is usual in a space is measured on this many of its first words.
FREQUENT_WORDS = 4000
# Crowding among all words would take two more passes. An even sample of this size stands in.
CROWD_WORDS = 20_000
_ROWS_PER_REPORT = 2048


@dataclass(frozen=True, eq=False)
class Candidates:
    """(source words, up to 10) arrays, best first by CSLS, which `scores` holds.

    `spread` is the standard deviation of the cosine between unrelated words.
    """

    columns: Indices
    scores: Floats
    cosines: Floats
    spread: float


def find_candidates(space: SharedSpace, progress: Progress) -> Candidates:
    source, target = space.source, space.target
    progress(0, "Measuring neighbourhoods")
    source_crowding, target_crowding = _crowding(source, target), _crowding(target, source)
    blocks = []
    for start in range(0, len(source), _ROWS_PER_REPORT):
        progress(start / len(source), f"Translating word {start + 1:,} of {len(source):,}")
        doubled = 2 * source[start : start + _ROWS_PER_REPORT]
        blocks.append(top_k(Scores.product(doubled, target), MOST_TRANSLATIONS, target_crowding))
    columns, values = map(np.concatenate, zip(*blocks, strict=True))
    return Candidates(
        columns,
        scores=values - source_crowding[:, None],
        cosines=(values + target_crowding[columns]) / 2,
        spread=max(float((source[:FREQUENT_WORDS:4] @ target[:FREQUENT_WORDS:4].T).std()), 1e-3),
    )


def _crowding(words: Floats, others: Floats) -> Floats:
    stride = -(-len(others) // CROWD_WORDS)
    return Crowding(words, np.ascontiguousarray(others[::stride]))[:]
