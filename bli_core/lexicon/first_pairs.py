"""The part of a dictionary that becomes the known pairs."""

from bli_core.evaluation.protocols import one_to_one_rows
from bli_core.inputs.coverage import covered_rows
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.vectors import Vectors


def first_pairs(
    dictionary: Dictionary, source: Vectors, target: Vectors, count: int | None = None
) -> tuple[Pair, ...]:
    """Every pair as it is spelled, unless more than `count` have vectors.

    Then they are the first `count` one-to-one pairs, and those among them that have no vectors.
    """
    rows, _ = covered_rows(dictionary, source, target)
    if count is None or len(rows) <= count:
        return dictionary.pairs
    wanted = set(map(tuple, one_to_one_rows(dictionary, source, target)[:count].tolist()))
    pairs = []
    for left, right in dictionary.pairs:
        if not wanted:
            break
        found = (source.find(left), target.find(right))
        if None in found or found in wanted:
            pairs.append((left, right))
            wanted.discard(found)
    return tuple(pairs)
