"""A person's decisions on pairs of words, and the state in which they leave each pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from bli_core.inputs.dictionary import Pair
from bli_core.inputs.spelling import BY_HEADWORD
from bli_core.inputs.vectors import Vectors

Kind: TypeAlias = Literal["seeds", "accept", "reject", "correct", "withdraw"]
Ruling: TypeAlias = Literal["seed", "accepted", "corrected", "rejected"]


@dataclass(frozen=True)
class Decision:
    """One step of a person's review of a `Lexicon`.

    Parameters
    ----------
    kind : {"seeds", "accept", "reject", "correct", "withdraw"}
        "seeds" replaces the list of known pairs. "correct" ranks its first pair first and rejects
        the others. "withdraw" takes back what was accepted, rejected or corrected.
    pairs : tuple of (str, str)
        Source words and their translations.

    Examples
    --------
    >>> from bli_core import Decision, induce
    >>> lexicon = induce("es", "pt", method="procrustes", vocabulary=1000)
    >>> lexicon.decided(Decision("correct", (("ciudad", "urbe"),))).translations("ciudad")[0]
    Entry(source='ciudad', target='urbe', rank=1, confidence=1.0, status='corrected')
    """

    kind: Kind
    pairs: tuple[Pair, ...]

    def __repr__(self) -> str:
        shown = self.pairs if len(self.pairs) <= 3 else f"<{len(self.pairs):,} pairs>"
        return f"Decision({self.kind!r}, {shown})"


def listed_seeds(history: Sequence[Decision]) -> tuple[Pair, ...]:
    return next((step.pairs for step in reversed(history) if step.kind == "seeds"), ())


def edited_seeds(
    listed: tuple[Pair, ...], before: tuple[Pair, ...], after: tuple[Pair, ...]
) -> tuple[Pair, ...]:
    """Apply the edit from `before` to `after` to `listed`, which another tab may have changed."""
    if listed == before:
        return after
    old, new = set(before), set(after)
    kept = (pair for pair in listed if pair in new or pair not in old)
    return tuple(dict.fromkeys([*kept, *(pair for pair in after if pair not in old)]))


def rulings(history: Iterable[Decision], source: Vectors, target: Vectors) -> dict[Pair, Ruling]:
    """The latest decision on each pair: the seeds, then the rest in order.

    A word is spelled as in the vectors, and its translation as the person gave it. Spellings that
    share a vector, such as `March` and `march`, are decided together.
    """
    listed: tuple[Pair, ...] = ()
    decided: dict[Pair, tuple[Pair, Ruling]] = {}
    for step in history:
        if step.kind == "seeds":
            # Typing a pair anew overrules its rejection. Leaving it in the list does not.
            if rejected := {pair for pair, (_, ruling) in decided.items() if ruling == "rejected"}:
                now, before = (_listed(each, source, target) for each in (step.pairs, listed))
                for shared in rejected.intersection(now.values()).difference(before.values()):
                    del decided[shared]
            listed = step.pairs
            continue
        for place, (pair, shared) in enumerate(_respelled(step.pairs, source, target).items()):
            decided.pop(shared, None)
            if step.kind == "accept":
                decided[shared] = (pair, "accepted")
            elif step.kind == "correct" and place == 0:
                decided[shared] = (pair, "corrected")
            elif step.kind != "withdraw":
                decided[shared] = (pair, "rejected")
    seeds = _listed(listed, source, target).items()
    ruled: dict[Pair, Ruling] = {pair: "seed" for pair, shared in seeds if shared not in decided}
    return ruled | dict(decided.values())


def known_pairs(ruled: dict[Pair, Ruling]) -> tuple[Pair, ...]:
    """The seeds of the next run."""
    return tuple(pair for pair, ruling in ruled.items() if ruling != "rejected")


def rejected_seeds(history: Sequence[Decision], source: Vectors, target: Vectors) -> list[Pair]:
    """The pairs that are still listed, although they have been rejected."""
    ruled = rulings(history, source, target)
    rejected = tuple(pair for pair, ruling in ruled.items() if ruling == "rejected")
    unused = set(_respelled(rejected, source, target).values())
    listed = _listed(listed_seeds(history), source, target)
    return [pair for pair, shared in listed.items() if shared in unused]


def own_row(word: str, vectors: Vectors) -> int | None:
    """The row of this very word. A headword can guide a build, but `a lot` is not `lot`."""
    found = vectors.index.match(word)
    return None if found is None or found.how == BY_HEADWORD else found.row


def spelled(word: str, vectors: Vectors) -> str:
    """The vectors' spelling of a word, if they have it."""
    return word if (row := own_row(word, vectors)) is None else vectors.words[row]


def _respelled(pairs: tuple[Pair, ...], source: Vectors, target: Vectors) -> dict[Pair, Pair]:
    """From each pair as `rulings` spells it, to the pair of its vectors' words."""
    named = ((spelled(left, source), right) for left, right in pairs)
    return {(word, typed): (word, spelled(typed, target)) for word, typed in named}


# A list can hold a whole dictionary, and is ruled on again after every decision.
_listed = lru_cache(maxsize=4)(_respelled)
