"""Every source word's nearest targets, from one pass over all pairs of words."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.vectors import Vectors
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k
from bli_core.lexicon.formats import MOST_TRANSLATIONS
from bli_core.lexicon.held_out import FREQUENT_WORDS
from bli_core.methods.problem import Alignment
from bli_core.progress import Progress
from bli_core.retrieval.csls_penalty import CSLSPenalty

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


def find_candidates(
    alignment: Alignment, source_vectors: Vectors, target_vectors: Vectors, progress: Progress
) -> Candidates:
    source = alignment.source_map.then("unit")(source_vectors.matrix)
    target = alignment.target_map.then("unit")(target_vectors.matrix)
    progress(0, "Measuring neighbourhoods")
    source_penalty, target_penalty = _crowding(source, target), _crowding(target, source)
    blocks = []
    for start in range(0, len(source), _ROWS_PER_REPORT):
        progress(start / len(source), f"Translating word {start + 1:,} of {len(source):,}")
        doubled = 2 * source[start : start + _ROWS_PER_REPORT]
        blocks.append(top_k(Scores.product(doubled, target), MOST_TRANSLATIONS, target_penalty))
    columns, values = map(np.concatenate, zip(*blocks, strict=True))
    return Candidates(
        columns,
        scores=values - source_penalty[:, None],
        cosines=(values + target_penalty[columns]) / 2,
        spread=max(float((source[:FREQUENT_WORDS:4] @ target[:FREQUENT_WORDS:4].T).std()), 1e-3),
    )


def _crowding(words: Floats, others: Floats) -> Floats:
    stride = -(-len(others) // CROWD_WORDS)
    return CSLSPenalty(words, np.ascontiguousarray(others[::stride]))[:]
