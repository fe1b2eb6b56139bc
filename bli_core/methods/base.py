"""What every method has in common: its options, the checks of its input, and `fit`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import ClassVar, Self, dataclass_transform, get_type_hints

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.conversion import MatrixLike
from bli_core.kernels.scores import HELD_ENTRIES, PLAN_ENTRIES
from bli_core.kernels.threads import single_threaded_blas
from bli_core.methods.alignment import Alignment
from bli_core.methods.options import Option, Value
from bli_core.methods.problem import Problem, Size
from bli_core.methods.seeds import SeedsLike
from bli_core.progress import Progress, silent


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True, repr=False)
class Method(ABC):
    """The base class of the estimators.

    Each subclass is a frozen dataclass whose fields are its options, given by keyword. Its
    docstring's first line describes it in `bli methods` and in the app.

    Parameters
    ----------
    random_seed : int
        Seeds the random generator, so that a fit can be repeated.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    paper: ClassVar[str] = ""
    # Raise it when results change, so that saved runs of the old code are not taken for the new.
    version: ClassVar[int] = 1
    fewest_seeds: ClassVar[int] = 0
    needs_equal_dimensions: ClassVar[bool] = False
    description: ClassVar[str]
    options: ClassVar[tuple[Option, ...]]

    random_seed: int = 0

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, repr=False)(cls)
        # Not inherited, or a subclass's runs would pass for those of its parent.
        cls.name, cls.label = (vars(cls).get(each, cls.__name__) for each in ("name", "label"))
        types, own = get_type_hints(cls), [f for f in fields(cls) if f.name != "random_seed"]
        cls.options = tuple(Option.of(each, types[each.name]) for each in own)
        cls.description = (cls.__doc__ or "").partition("\n")[0]

    def __post_init__(self) -> None:
        if not isinstance(self.random_seed, int | np.integer):
            raise InputError(f"The random seed must be a whole number, not {self.random_seed}.")
        if self.random_seed < 0:
            raise InputError(f"The random seed cannot be negative, and {self.random_seed} is.")
        parsed = {each.name: each.parse(getattr(self, each.name)) for each in self.options}
        vars(self).update(parsed, random_seed=int(self.random_seed))

    def __repr__(self) -> str:
        values = [(each.name, getattr(self, each.name), each.default) for each in fields(self)]
        changed = (f"{name}={value!r}" for name, value, default in values if value != default)
        return f"{type(self).__name__}({', '.join(changed)})"

    @classmethod
    def with_options(cls, options: Mapping[str, Value], random_seed: int = 0) -> Self:
        # For options that a person typed, so an unknown one is an InputError and not a TypeError.
        known = [each.name for each in cls.options]
        if unknown := sorted(options.keys() - known):
            offer = f"Its options are {', '.join(known)}." if known else "It has no options."
            raise InputError(f"{cls.label} has no option {unknown[0]}. {offer}")
        return cls(random_seed=random_seed, **options)

    @property
    def option_values(self) -> dict[str, Value]:
        """Every option by name."""
        return {each.name: getattr(self, each.name) for each in self.options}

    def fit(
        self,
        X: MatrixLike,
        Y: MatrixLike,
        seeds: SeedsLike = None,
        *,
        closed: bool | None = None,
        progress: Progress = silent,
    ) -> Alignment:
        """Align two sets of vectors. Neither they nor the estimator are changed.

        Parameters
        ----------
        X, Y : real arrays of shape (n, d) and (m, e), Vectors or gensim KeyedVectors
            The source and the target, one row a word, most frequent first. Give them raw: each
            method normalises as its paper does.
        seeds : (k, 2) array, list of pairs, dict, Dictionary, "all" or None
            Known translations, as row numbers or, where both sides have words, as words. Pairs of
            words without vectors are skipped, with a note. "all" pairs row i of X with row i of Y.
        closed : bool, optional
            True says that every row has exactly one translation, as in the closed protocol, and
            False that this is not so. By default it is not assumed, but the graph methods and
            Tempered still return a permutation if n = m ≤ 10,000.
        progress : callable, optional
            Called with the share done and a message. It may raise to cancel.

        Returns
        -------
        Alignment

        Examples
        --------
        >>> from bli_core import GOAT
        >>> X = np.random.default_rng(0).standard_normal((50, 8))
        >>> GOAT().fit(X, X[::-1], seeds=[(i, 49 - i) for i in range(8)]).permutation[-3:].tolist()
        [2, 1, 0]
        """
        problem = Problem.of(X, Y, seeds, closed)
        self.check(problem.size)
        with single_threaded_blas():
            alignment = self.solve(problem, np.random.default_rng(self.random_seed), progress)
        return alignment.with_notes(*problem.notes)

    @abstractmethod
    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        """The algorithm, on input that `fit` has checked. A new method implements this."""

    def expected_seconds(self, size: Size) -> float:
        """About how long `solve` takes on two cores, which the app says before it starts."""
        return 0.1

    def expected_bytes(self, size: Size) -> int:
        # Copies of the vectors, an SVD's d x d matrices, and the scores or else a few sparse plans.
        scores = min(size.nodes**2, max(HELD_ENTRIES, 10 * PLAN_ENTRIES))
        return 4 * (8 * size.words * size.dimension + 12 * size.dimension**2 + scores)

    def check(self, size: Size) -> None:
        # Public, so that a page or a sweep can refuse work before it is queued.
        if size.seeds < self.fewest_seeds:
            raise InputError(
                f"{self.label} needs at least {self.fewest_seeds} seed"
                f"{'s' * (self.fewest_seeds > 1)}, and has {size.seeds}."
            )
        if self.needs_equal_dimensions and size.dimensions[0] != size.dimensions[1]:
            raise InputError(
                f"{self.label} rotates one space onto the other, so it needs equal dimensions, not "
                f"{size.dimensions[0]} and {size.dimensions[1]}. SGM and GOAT compare graphs and "
                "do not."
            )
        fitting = size
        while fitting.words > 10 and self.expected_bytes(fitting) > 0.9 * limits.free_memory():
            fitting = fitting.cut_to(int(0.8 * fitting.words))
        limits.require_memory(
            self.expected_bytes(size),
            f"{self.label} on {size.words:,} words",
            f"A vocabulary of about {fitting.words:,} words would fit."
            if fitting.words > 10
            else "Use fewer dimensions or steps.",
        )
