"""The record of a Frank-Wolfe run."""

from dataclasses import dataclass

from bli_core.arrays import Floats, Indices, brief_repr


@dataclass(frozen=True, eq=False)
class Step:
    """The plan after one step, and how it was reached. Step 0 is the start.

    `step_size` is the share of the way moved towards the direction (1 - α in the paper).
    `heaviest_columns` is each row's argmax. The direction was the permutation `assignment`, or else
    the row softmax of `inverse_temperature * gradient + potentials` at the previous step's `state`.
    """

    objective: float
    entropy: float
    state: Floats
    heaviest_columns: Indices
    step_size: float = 0.0
    assignment: Indices | None = None
    potentials: Floats | None = None
    inverse_temperature: float | None = None

    __repr__ = brief_repr


@dataclass(frozen=True, eq=False)
class Trace:
    """Steps whose rows are the nodes `source_nodes`, and whose columns are `target_nodes`."""

    source_nodes: Indices
    target_nodes: Indices
    steps: tuple[Step, ...]

    __repr__ = brief_repr
