"""A list of translations."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Dictionary:
    """(source, target) word pairs in file order. A word may have several translations.

    `notes` says what a reader skipped or changed.
    """

    name: str
    pairs: tuple[tuple[str, str], ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.pairs)

    def swapped(self) -> "Dictionary":
        """The same pairs, in the same order, for the other direction."""
        return replace(self, pairs=tuple((target, source) for source, target in self.pairs))
