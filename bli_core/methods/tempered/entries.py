"""The registry entry of the tempered method."""

from collections.abc import Mapping

from bli_core.methods.description import Method, Size, Value
from bli_core.methods.tempered.schedule import ATTEMPTS, SHARPENING, refinement_words

# Two products and the passes of Sinkhorn, in units of one pass over the cosines.
PASSES_PER_STEP = 2.0
PASSES_PER_REFINEMENT = 2.5
# The judge, the decompositions and the profiles.
FIXED_SECONDS = 0.5


def _seconds(size: Size, _: Mapping[str, Value]) -> float:
    """The time if the first attempt succeeds."""
    seconds = FIXED_SECONDS
    for phase in ATTEMPTS[0].phases_for(size.nodes):
        words = min(phase.words, size.nodes)
        dimension = min(size.dimension, sum(phase.dimensions) // 2)
        cut = Size(words, dimension, size.seeds, words)
        seconds += phase.steps * PASSES_PER_STEP * cut.product_seconds(words, words)
    annealed = min(size.nodes, SHARPENING.words) + size.seeds
    for words in refinement_words(size.words, annealed, closed=annealed == size.words):
        seconds += PASSES_PER_REFINEMENT * size.product_seconds(words, words)
    return seconds


TEMPERED = Method(
    "tempered",
    "Tempered",
    "Flattens both spectra and sharpens a soft matching by degrees; needs few seeds or none.",
    "This project's own",
    "bli_core.methods.tempered.solver:tempered",
    _seconds,
    version=4,
)
