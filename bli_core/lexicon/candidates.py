"""Every source word's nearest targets by CSLS."""

from dataclasses import dataclass

from bli_core.arrays import Floats, Indices
from bli_core.lexicon.held_out import FREQUENT_WORDS
from bli_core.progress import Progress
from bli_core.retrieval.space import SharedSpace

MOST_TRANSLATIONS = 10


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
    columns, scores = space.nearest_of_all(MOST_TRANSLATIONS, progress)
    cosines = (scores + space.source_penalty[:][:, None] + space.target_penalty[:][columns]) / 2
    unrelated = space.source[:FREQUENT_WORDS:4] @ space.target[:FREQUENT_WORDS:4].T
    return Candidates(columns, scores, cosines, spread=max(float(unrelated.std()), 1e-3))
