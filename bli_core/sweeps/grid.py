"""What a sweep is asked to run."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from bli_core.errors import InputError
from bli_core.evaluation.protocols import SeedCount, seed_count
from bli_core.evaluation.task import Protocol
from bli_core.inputs.conversion import DictionaryLike, VectorsLike
from bli_core.inputs.dictionary import Columns
from bli_core.methods.base import Method
from bli_core.sweeps.choices import OWN, RetrievalChoice, parse_method

MOST_ROWS = 100_000


@dataclass(frozen=True)
class Pair:
    """A source and a target language with their dictionaries, for a `Grid`.

    Every parameter is as in `load_task`, and nothing is read until the sweep runs. In the table,
    objects without a name are called `source`, `source 2`, `target` and so on.

    Examples
    --------
    >>> Pair("es", "pt", {"perro": "cão", "gato": "gato"})
    Pair('es', 'pt', <dict>)
    """

    source: VectorsLike | Path | str
    target: VectorsLike | Path | str
    dictionary: DictionaryLike | Path | str | None = None
    test: DictionaryLike | Path | str | None = None
    columns: Columns | None = None
    encoding: str | None = None
    test_columns: Columns | None = None
    test_encoding: str | None = None

    def __repr__(self) -> str:
        shown = (
            repr(each) if isinstance(each, Path | str | None) else f"<{type(each).__name__}>"
            for each in (self.source, self.target, self.dictionary, self.test)
        )
        return f"Pair({', '.join(shown).removesuffix(', None').removesuffix(', None')})"


def split_codes(text: str) -> tuple[str, str]:
    source, _, target = text.partition("-")
    if not source or not target or "-" in target:
        raise InputError(f"A pair is two language codes, such as en-de, not {text}.")
    return source, target


@dataclass(frozen=True)
class Grid:
    """Every pair with every seed count, method and retrieval, for `run_sweep`.

    Parameters
    ----------
    pairs : list of Pair or str
        A string is two bundled languages, as in "en-de".
    seeds : list of int or "all"
    methods : list of estimators or str
        Such as `GOAT(regularisation=300)`, "goat" or "goat:regularisation=300".
    retrievals : list of str
        Such as "csls:k=15" or "brtr:tuned". "own" answers as the method's paper does.
    repeats : int
        The first repeat's seeds are the dictionary's first pairs, as in the papers. Each later one
        draws its seeds at random, and has the next `random_seed`.
    protocol, vocabulary : optional
        As in `load_task`.
    isomorphism : bool
        Adds a row for each pair with three measures of how alike its spaces are.

    Examples
    --------
    >>> from bli_core import GOAT
    >>> Grid(["en-de"], [25, "all"], ["sgm", GOAT(max_steps=10)])
    Grid(pairs=['en-de'], seeds=[25, 'all'], methods=['sgm', GOAT(max_steps=10)])
    """

    pairs: Sequence[Pair | str]
    seeds: Sequence[SeedCount] = ()
    methods: Sequence[Method | str] = ()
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
        if not all(isinstance(each, Pair | str) for each in self.pairs):
            raise InputError('Give each pair as a Pair, or as two codes such as "en-de".')
        if not all(isinstance(each, str) for each in self.retrievals):
            raise InputError('Give each retrieval as text, such as "csls" or "brtr:lambda=0.4".')
        for name, value, least in (
            ("Repeats", self.repeats, 1),
            ("The random seed", self.random_seed, 0),
            ("A seed count", min(filter(None, self.seed_counts), default=0), 0),
        ):
            if value < least:
                raise InputError(f"{name} must be {least} or more, not {value}.")
        if self.row_count > MOST_ROWS:
            raise InputError(
                f"The grid has {self.row_count:,} rows, and the limit is {MOST_ROWS:,}. Split it."
            )

    def __repr__(self) -> str:
        given = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        return f"Grid({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"

    @property
    def directions(self) -> list[Pair]:
        return [Pair(*split_codes(each)) if isinstance(each, str) else each for each in self.pairs]

    @property
    def seed_counts(self) -> list[int | None]:
        return list(dict.fromkeys(map(seed_count, self.seeds)))

    @property
    def estimators(self) -> list[Method]:
        return list(dict.fromkeys(map(parse_method, self.methods)))

    @property
    def retrieval_choices(self) -> list[RetrievalChoice]:
        return list(dict.fromkeys(map(RetrievalChoice.parse, self.retrievals)))

    @property
    def row_count(self) -> int:
        runs = len(self.seed_counts) * len(self.estimators) * len(self.retrieval_choices)
        return len(self.pairs) * (runs * self.repeats + self.isomorphism)
