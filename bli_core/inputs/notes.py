"""Counting what a reader skipped or changed."""

from collections import Counter, defaultdict

EXAMPLES = 3
EXCERPT_LENGTH = 40


def excerpt(text: str) -> str:
    """The start of a text in quotes, with invisible characters spelled out."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:EXCERPT_LENGTH])
    return f"“{shown}{'…' if len(text) > EXCERPT_LENGTH else ''}”"


class Notes:
    """Gathers one sentence for each kind of fault, with its count and first examples."""

    def __init__(self, unit: str = "line") -> None:
        self.unit = unit
        self.counts: Counter[str] = Counter()
        self.remarks: list[str] = []  # Whole sentences, which come first.
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def count(self, kind: str, line: int, text: str = "") -> None:
        self.counts[kind] += 1
        if self.counts[kind] <= EXAMPLES:
            place = f"{self.unit} {line:,}"
            self._examples[kind].append(f"{place}: {excerpt(text)}" if text else place)

    def sentence(self, kind: str) -> str:
        more = "; …" if self.counts[kind] > EXAMPLES else ""
        return f"{kind}: {self.counts[kind]:,} ({'; '.join(self._examples[kind])}{more})."

    def sentences(self) -> tuple[str, ...]:
        return (*self.remarks, *map(self.sentence, self.counts))
