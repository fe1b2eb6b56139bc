"""How a method describes itself. No numerics are imported here, so `bli --help` can read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from bli_core.errors import InputError

Value: TypeAlias = int | float | str

# Outside the closed protocol, this many frequent words of each side are matched beside the seeds.
OPEN_GRAPH_WORDS = 4000


@dataclass(frozen=True)
class Option:
    """A setting of the type of its default: one of `choices`, or a number within `bounds`."""

    name: str
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, 1e9)

    def parse(self, given: Value) -> Value:
        if self.choices:
            if given not in self.choices:
                raise InputError(f"{self.name} must be {' or '.join(self.choices)}, not {given}.")
            return given
        low, high = self.bounds
        try:
            number = float(given)
        except ValueError:
            number = float("nan")
        whole = isinstance(self.default, int)
        if not low <= number <= high or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{self.name} must be {kind} from {low:g} to {high:g}, not {given}.")
        return int(number) if whole else number


@dataclass(frozen=True)
class Size:
    """What a method's cost depends on: words a side, dimensions, seeds and graph nodes."""

    words: int
    dimension: int
    seeds: int
    nodes: int

    def product_seconds(self, rows: int, columns: int) -> float:
        """About how long a pass over a (rows, columns) block of cosines takes on two cores."""
        return rows * columns * (self.dimension + 100) / 1.3e11


@dataclass(frozen=True)
class Method:
    """`solver` names a function `(problem, rng, progress, **options) -> Alignment`.

    `seconds` estimates its time. Raise `version` when its results change, so that saved runs of the
    old one are not taken for its results.
    """

    name: str
    label: str
    description: str
    paper: str
    solver: str
    seconds: Callable[[Size, Mapping[str, Value]], float]
    options: tuple[Option, ...] = ()
    fewest_seeds: int = 0
    needs_equal_dimensions: bool = False
    version: int = 1

    def settle(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """Every option's value: the given one, checked, or its default."""
        known = [option.name for option in self.options]
        if unknown := sorted(given.keys() - known):
            offer = f"Its options are {', '.join(known)}." if known else "It has no options."
            raise InputError(f"{self.label} has no option {unknown[0]}. {offer}")
        return {o.name: o.parse(given.get(o.name, o.default)) for o in self.options}
