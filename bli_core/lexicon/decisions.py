"""What a person has said about pairs of words, and what that comes to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bli_core.inputs.vectors import Vectors

Pair: TypeAlias = tuple[str, str]
Kind: TypeAlias = Literal["seeds", "accept", "reject", "correct", "withdraw"]
Ruling: TypeAlias = Literal["seed", "accepted", "corrected", "rejected"]


@dataclass(frozen=True)
class Decision:
    """One step that can be undone.

    `seeds` replaces the list of known pairs. `correct` puts its first pair in the place of the
    others, which it rejects. `withdraw` takes back what was accepted, rejected or corrected.
    """

    kind: Kind
    pairs: tuple[Pair, ...]


def listed_seeds(history: Sequence[Decision]) -> tuple[Pair, ...]:
    return next((step.pairs for step in reversed(history) if step.kind == "seeds"), ())


def rulings(history: Iterable[Decision], source: Vectors, target: Vectors) -> dict[Pair, Ruling]:
    """The last word on each pair, in the vectors' spelling: the seeds, then the rest in order."""
    seeds: dict[Pair, Ruling] = {}
    decided: dict[Pair, Ruling] = {}
    for step in history:
        pairs = [(_spelled(left, source), _spelled(right, target)) for left, right in step.pairs]
        if step.kind == "seeds":
            # Typing a pair anew overrules its rejection. Leaving it in the list does not.
            for pair in pairs:
                if pair not in seeds and decided.get(pair) == "rejected":
                    del decided[pair]
            seeds = dict.fromkeys(pairs, "seed")
            continue
        for place, pair in enumerate(pairs):
            decided.pop(pair, None)
            if step.kind == "accept":
                decided[pair] = "accepted"
            elif step.kind == "correct" and place == 0:
                decided[pair] = "corrected"
            elif step.kind != "withdraw":
                decided[pair] = "rejected"
    return {pair: ruling for pair, ruling in seeds.items() if pair not in decided} | decided


def known_pairs(ruled: dict[Pair, Ruling]) -> tuple[Pair, ...]:
    """The seeds of the next run."""
    return tuple(pair for pair, ruling in ruled.items() if ruling != "rejected")


def _spelled(word: str, vectors: Vectors) -> str:
    return word if (row := vectors.find(word)) is None else vectors.words[row]
