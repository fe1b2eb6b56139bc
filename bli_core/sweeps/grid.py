"""What a sweep is asked to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bli_core.errors import InputError
from bli_core.evaluation.task import Protocol
from bli_core.inputs.dictionary import Columns, Dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.choices import OWN, Lookup, MethodChoice

MOST_ROWS = 100_000


@dataclass(frozen=True)
class Pair:
    """A direction and its dictionaries, each given as `load_task` takes it.

    With a `workspace`, every string is a name in that workspace and is never read as a path.
    """

    source: Vectors | Path | str
    target: Vectors | Path | str
    dictionary: Dictionary | Path | str | None = None
    test: Dictionary | Path | str | None = None
    workspace: Workspace | None = None
    columns: Columns | None = None
    encoding: str | None = None
    test_columns: Columns | None = None
    test_encoding: str | None = None


def split_codes(text: str) -> tuple[str, str]:
    source, _, target = text.partition("-")
    if not source or not target or "-" in target:
        raise InputError(f"A pair is two language codes, such as en-de, not {text}.")
    return source, target


@dataclass(frozen=True)
class Grid:
    """Every pair with every seed count, method and retrieval, `repeats` times.

    A seed count of None takes every pair. The first repeat follows the papers: its seeds are the
    dictionary's first pairs. Each later one draws its seeds at random, and has the next random
    seed. Without a `protocol`, a pair with a test dictionary is open and any other is closed.
    `isomorphism` adds a row for each pair with the three measures of how alike its spaces are.
    """

    pairs: Sequence[Pair | str]
    seeds: Sequence[int | None] = ()
    methods: Sequence[str] = ()
    retrievals: Sequence[str] = (OWN,)
    repeats: int = 1
    protocol: Protocol | None = None
    vocabulary: int | None = None
    random_seed: int = 0
    isomorphism: bool = False

    def __post_init__(self) -> None:
        for name in ("pairs", "seeds", "methods", "retrievals"):
            values = getattr(self, name)
            if isinstance(values, str) or not isinstance(values, Sequence):
                raise InputError(f"Give the {name} as a list.")
            only_measures = self.isomorphism and not self.methods and name != "pairs"
            if not values and not only_measures:
                raise InputError(f"The grid has no {name}. Give at least one.")
        lowest = {"Repeats": (self.repeats, 1), "The random seed": (self.random_seed, 0)}
        lowest["A seed count"] = (min(filter(None, self.seeds), default=0), 0)
        for name, (value, least) in lowest.items():
            if value < least:
                raise InputError(f"{name} must be {least} or more, not {value}.")
        if self.row_count > MOST_ROWS:
            raise InputError(
                f"The grid has {self.row_count:,} rows, and the limit is {MOST_ROWS:,}. Split it."
            )

    @property
    def directions(self) -> list[Pair]:
        return [Pair(*split_codes(each)) if isinstance(each, str) else each for each in self.pairs]

    @property
    def choices(self) -> list[MethodChoice]:
        return list(dict.fromkeys(map(MethodChoice.parse, self.methods)))

    @property
    def lookups(self) -> list[Lookup]:
        return list(dict.fromkeys(map(Lookup.parse, self.retrievals)))

    @property
    def row_count(self) -> int:
        runs = len(set(self.seeds)) * len(self.choices) * len(self.lookups) * self.repeats
        return len(self.pairs) * (runs + self.isomorphism)
