"""The typed fields of a method, which are also its command-line flags and sidebar controls."""

from dataclasses import MISSING, Field, dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

from bli_core.errors import InputError

Value: TypeAlias = int | float | str
PresetName: TypeAlias = Literal["fast", "paper"]
T = TypeVar("T")


def option(
    default: T, help: str, *, bounds: tuple[float, float] = (-1e9, 1e9), added: bool = False
) -> T:
    """Describe a field of a `Method`. Its type is int, float, or a `Literal` of its choices.

    `help` describes it in `bli methods` and the app, and a number must lie within `bounds`. Set
    `added` for an option that is new since a release: at its default it does not change a run's
    identifier, so saved runs and sweeps are still reused.
    """
    return field(default=default, metadata={"help": help, "bounds": bounds, "added": added})


@dataclass(frozen=True)
class Option:
    """A setting of the type of its default: one of `choices`, or a number within `bounds`."""

    name: str
    default: Value
    help: str = ""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (-1e9, 1e9)
    added: bool = False

    @classmethod
    def of(cls, declared: Field[Any], annotation: Any) -> "Option":
        choices = get_args(annotation) if get_origin(annotation) is Literal else ()
        if declared.default is MISSING or not (choices or annotation in (int, float)):
            raise TypeError(
                f"The option {declared.name} needs a default, and the type int, float or a Literal."
            )
        default = declared.default if choices else annotation(declared.default)
        return cls(declared.name, default, choices=choices, **declared.metadata)

    def parse(self, given: Value) -> Value:
        if self.choices:
            if given not in self.choices:
                offer = " or ".join(map(str, self.choices))
                raise InputError(f"{self.name} must be {offer}, not {given}.")
            return given
        low, high = self.bounds
        try:
            number = float(given)
        except (TypeError, ValueError):
            number = float("nan")
        whole = isinstance(self.default, int)
        if not low <= number <= high or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{self.name} must be {kind} from {low:g} to {high:g}, not {given}.")
        return int(number) if whole else number
