"""The direction step, in which alone FAQ and GOAT differ."""

from dataclasses import dataclass
from typing import Protocol

from bli_core.arrays import Floats
from bli_core.kernels.assignment import assign
from bli_core.kernels.scores import Scores
from bli_core.kernels.screening import Screening
from bli_core.kernels.sinkhorn import transport
from bli_core.matching.plan import Plan


@dataclass(frozen=True, eq=False)
class Direction:
    """The plan to move towards, and the column duals that warm-start the next step.

    A soft plan's rows are the softmax of `inverse_temperature * gradient + duals`.
    """

    plan: Plan
    duals: Floats
    inverse_temperature: float | None = None
    solved: bool = True


class DirectionRule(Protocol):
    def __call__(self, gradient: Scores, duals: Floats | None) -> Direction: ...


def hard_direction(gradient: Scores, duals: Floats | None = None) -> Direction:
    """FAQ's step: the permutation that agrees best with the gradient."""
    best = assign(gradient, duals)
    return Direction(Plan.permutation(best.columns), best.prices)


@dataclass(frozen=True)
class SoftDirection:
    """GOAT's step: entropic transport on the gradient, scaled to a largest size of one.

    `regularisation` is the inverse temperature. `tolerance` bounds the mean column error.
    """

    regularisation: float = 500.0
    tolerance: float = 1e-2

    def __call__(self, gradient: Scores, duals: Floats | None = None) -> Direction:
        screening = Screening(gradient)
        inverse_temperature = self.regularisation / (screening.magnitude() or 1.0)
        found = transport(
            screening, inverse_temperature, tolerance=self.tolerance, potentials=duals
        )
        return Direction(Plan(found.plan), found.potentials, inverse_temperature, found.converged)
