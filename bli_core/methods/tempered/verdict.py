"""Whether an alignment has collapsed, judged without gold labels."""

from dataclasses import dataclass

import numpy as np

from bli_core.methods.goat_paper.both_ways import best_both_ways
from bli_core.retrieval.space import SharedSpace

JUDGED_WORDS = 4000
SOUND_EVIDENCE = 0.42


@dataclass(frozen=True)
class Verdict:
    """`evidence` grows with the agreement of the two sides; `sound` is whether it suffices."""

    sound: bool
    evidence: float


def judge(space: SharedSpace) -> Verdict:
    """Judge by the share of frequent words that are their best match's best match."""
    targets, sources = best_both_ways(space.source[:JUDGED_WORDS], space.target[:JUDGED_WORDS])
    evidence = float(np.mean(sources[targets] == np.arange(len(targets))))
    return Verdict(evidence >= SOUND_EVIDENCE, evidence)
