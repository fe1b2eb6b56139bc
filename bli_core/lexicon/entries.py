"""A lexicon: a method's ranking under a person's decisions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from bli_core.arrays import Mask
from bli_core.atomic import atomic_write
from bli_core.errors import InputError
from bli_core.inputs.dictionary import Pair
from bli_core.inputs.exports import TableFormat, table_bytes
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.confidence import CONFIDENT
from bli_core.lexicon.decisions import Decision, Ruling, known_pairs, own_row, rulings, spelled
from bli_core.lexicon.ranking import Ranking

FORMATS = {"tsv": "TSV", "csv": "CSV", "xlsx": "Excel", "txt": "MUSE"}
DEFAULT_TOP = 5
MODEL, DOUBTFUL = "model", "doubtful seed"
_PRECEDENCE = ("corrected", "accepted", "seed", DOUBTFUL, MODEL)


class Entry(NamedTuple):
    """`status` is "model", or how a person gave it. Then confidence is 1, unless doubtful."""

    source: str
    target: str
    rank: int
    confidence: float
    status: str


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Ranked translations of every source word, as `induce` returns them.

    Attributes
    ----------
    source, target : Vectors
    ranking : Ranking
        The model's `columns` (target rows) and `confidence`, each of shape (source words, 10).
    history : tuple of Decision
        What a person has decided, oldest first. It overrides the model.

    Examples
    --------
    >>> from bli_core import induce
    >>> lexicon = induce("es", "pt", method="procrustes", vocabulary=1000)
    >>> best = lexicon.translations("ciudad")[0]
    >>> best.target, best.rank
    ('cidade', 1)
    """

    source: Vectors
    target: Vectors
    ranking: Ranking
    history: tuple[Decision, ...] = ()

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.source):,} words, {self.source.name} to {self.target.name}>"

    def decided(self, *decisions: Decision) -> "Lexicon":
        """The same lexicon after more decisions."""
        return replace(self, history=(*self.history, *decisions))

    @cached_property
    def rulings(self) -> dict[Pair, Ruling]:
        """The latest decision on each pair."""
        return rulings(self.history, self.source, self.target)

    @cached_property
    def doubtful(self) -> tuple[Pair, ...]:
        """The seeds that look wrong, and that nobody has accepted or rejected since."""
        rows = set(map(tuple, self.ranking.seeds[self.ranking.doubtful].tolist()))
        return tuple(
            (word, typed)
            for (word, typed), ruling in self.rulings.items()
            if ruling == "seed" and (self.source.find(word), self.target.find(typed)) in rows
        )

    @cached_property
    def undecided(self) -> Mask:
        """The source rows to which no person has given a translation."""
        settled = {word for word, _ in known_pairs(self.rulings)}
        return np.array([word not in settled for word in self.source.words])

    @property
    def confident_share(self) -> float:
        """The share of all words whose best translation the model itself puts at 0.9 or above."""
        return float(np.mean(self.ranking.confidence[:, 0] >= CONFIDENT))

    def translations(self, word: str) -> list[Entry]:
        """A word's entries, best first. A word without a vector has only those a person gave."""
        chances: dict[str, float] = {}
        if (row := own_row(word, self.source)) is not None:
            word = self.source.words[row]
            targets = [self.target.words[column] for column in self.ranking.columns[row].tolist()]
            chances = dict(zip(targets, self.ranking.confidence[row].tolist(), strict=True))
        given = self._statuses.get(word, {})
        ruled = {spelled(each, self.target) for each in given}
        statuses = {each: MODEL for each in chances if each not in ruled} | given
        kept = [target for target, status in statuses.items() if status != "rejected"]
        if given:
            kept.sort(key=lambda target: _PRECEDENCE.index(statuses[target]))

        def chance(each: str) -> float:
            if statuses[each] == DOUBTFUL:
                return _shown(chances.get(spelled(each, self.target), 0))
            return _shown(chances[each]) if statuses[each] == MODEL else 1.0

        return [
            Entry(word, each, rank, chance(each), statuses[each])
            for rank, each in enumerate(kept, 1)
        ]

    def rejected(self, word: str) -> list[str]:
        """The translations of a word that a person has rejected."""
        return [
            each for each, status in self._statuses.get(word, {}).items() if status == "rejected"
        ]

    def entries(
        self,
        top: int = DEFAULT_TOP,
        least_confidence: float = 0,
        fits: Callable[[Entry], bool] = lambda _: True,
    ) -> Iterator[Entry]:
        """Up to `top` entries for each word that pass both filters, most frequent word first."""
        without_vectors = [word for word in self._statuses if own_row(word, self.source) is None]
        for word in (*self.source.words, *without_vectors):
            listed = self.translations(word)
            yield from [e for e in listed if e.confidence >= least_confidence and fits(e)][:top]

    def write(self, path: Path | str, top: int | None = None, least_confidence: float = 0) -> None:
        """Write .tsv, .csv, .xlsx or MUSE's .txt, whole or not at all."""
        content = self.to_bytes(format_of(Path(path)), top, least_confidence)
        with atomic_write(Path(path)) as file:
            file.write(content)

    def to_bytes(self, kind: str, top: int | None = None, least_confidence: float = 0) -> bytes:
        """What `write` writes. `top` is 5 by default, but 1 for "txt", which has no ranks."""
        if kind == "txt":
            entries = self.entries(top or 1, least_confidence, _fits_muse)
            return "".join(f"{entry.source} {entry.target}\n" for entry in entries).encode()
        entries = self.entries(top or DEFAULT_TOP, least_confidence)
        return table_bytes(Entry._fields, entries, cast(TableFormat, kind))

    @cached_property
    def _statuses(self) -> dict[str, dict[str, str]]:
        doubtful = set(self.doubtful)
        by_word: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for pair, ruling in self.rulings.items():
            by_word[pair[0]][pair[1]] = DOUBTFUL if pair in doubtful else ruling
        return dict(by_word)


def format_of(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise InputError(
            f"Cannot tell the format of {path.name or path}. End its name in .tsv, .csv, .xlsx, "
            "or .txt for MUSE's format."
        )
    return kind


def _fits_muse(entry: Entry) -> bool:
    """MUSE's format cannot mark a doubt, and its readers split a line at any white space."""
    return entry.status != DOUBTFUL and len(f"{entry.source} {entry.target}".split()) == 2


def _shown(confidence: float) -> float:
    """Three decimals, rounded down so that no entry crosses a threshold by being printed."""
    return int(confidence * 1000) / 1000
