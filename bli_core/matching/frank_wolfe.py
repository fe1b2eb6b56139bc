"""The loop shared by FAQ (Vogelstein et al., 2015), SGM and GOAT (Saad-Eldin et al., 2021)."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from bli_core.arrays import Floats, Indices, brief_repr
from bli_core.errors import InputError
from bli_core.kernels.threads import single_threaded_blas
from bli_core.matching.directions import Direction, DirectionRule, hard_direction
from bli_core.matching.graphs import GraphPair, MatrixGraphs, VectorGraphs
from bli_core.matching.plan import Plan
from bli_core.matching.trace import Step, Trace

Start: TypeAlias = Literal["barycentre", "random"]


@dataclass(frozen=True, eq=False)
class Matching:
    """`permutation[i]` is the target node of source node i, seeds included."""

    permutation: Indices
    trace: Trace
    converged: bool

    __repr__ = brief_repr

    @property
    def partners(self) -> Indices:
        """Another name for `permutation`."""
        return self.permutation


@dataclass(frozen=True)
class FrankWolfe:
    """Maximises the edge agreement trace(Aᵀ P B Pᵀ) of two graphs over permutations P.

    `hard_direction` makes it FAQ (SGM with seeds), and a `SoftDirection` makes it GOAT. It stops
    once a step moves the plan by less than `tolerance`. `on_step` gets each step's number and
    record, and may raise to cancel.

    >>> rng = np.random.default_rng(0)
    >>> a = rng.random((6, 6))
    >>> FrankWolfe().match_graphs(a, a[::-1, ::-1], np.array([[0, 5]]), rng).permutation.tolist()
    [5, 4, 3, 2, 1, 0]
    """

    direction: DirectionRule = hard_direction
    start: Start = "barycentre"
    max_steps: int = 30
    tolerance: float = 0.03
    on_step: Callable[[int, Step], None] = lambda number, step: None

    def match_vectors(
        self, source: Floats, target: Floats, seeds: Indices, rng: np.random.Generator
    ) -> Matching:
        """Match the dot-product graphs of (n, d) and (n, e) vectors, given (s, 2) seed rows."""
        seeds = _checked_seeds(source, target, seeds)
        with single_threaded_blas():
            return self._solve(VectorGraphs.of(source, target, seeds, rng), seeds, rng)

    def match_graphs(
        self, source: Floats, target: Floats, seeds: Indices, rng: np.random.Generator
    ) -> Matching:
        """Match two (n, n) adjacency matrices, given (s, 2) seed nodes."""
        seeds = _checked_seeds(source, target, seeds)
        if not source.shape == target.shape == (len(source), len(source)):
            raise InputError("An adjacency matrix must be square.")
        return self._solve(MatrixGraphs.of(source, target, seeds, rng), seeds, rng)

    def _solve(self, graphs: GraphPair, seeds: Indices, rng: np.random.Generator) -> Matching:
        size = len(graphs.source_nodes)
        permutation = np.empty(size + len(seeds), np.int32)
        permutation[seeds[:, 0]] = seeds[:, 1]
        steps: list[Step] = []
        converged = True
        if size:
            plan = Plan.random(size, rng) if self.start == "random" else Plan.barycentre(size)
            plan, steps, converged = self._climb(graphs, plan)
            permutation[graphs.source_nodes] = graphs.target_nodes[plan.nearest_permutation()]
        trace = Trace(graphs.source_nodes, graphs.target_nodes, tuple(steps))
        return Matching(permutation, trace, converged)

    def _climb(self, graphs: GraphPair, plan: Plan) -> tuple[Plan, list[Step], bool]:
        state = graphs.state(plan)
        steps = [_record(graphs, plan, state)]
        solved: deque[tuple[Floats, Floats]] = deque(maxlen=2)
        for number in range(1, self.max_steps + 1):
            direction = self.direction(graphs.gradient(state), _likely_duals(solved, state))
            solved.append((state, direction.duals))
            far_state = graphs.state(direction.plan)
            step_size = _best_step_size(graphs, state, far_state)
            movement = step_size * plan.distance(direction.plan)
            plan = plan.towards(direction.plan, step_size)
            state = (1 - step_size) * state + step_size * far_state
            steps.append(_with_move(_record(graphs, plan, state), direction, step_size))
            self.on_step(number, steps[-1])
            if movement < self.tolerance:
                return plan, steps, direction.solved
        return plan, steps, False


def _likely_duals(solved: Sequence[tuple[Floats, Floats]], state: Floats) -> Floats | None:
    """The last duals, carried on as far as the state has gone on along its last change."""
    if len(solved) < 2:
        return solved[0][1] if solved else None
    (earlier_state, earlier), (last_state, last) = solved
    change = last_state - earlier_state
    onward = np.vdot(state - last_state, change) / (np.vdot(change, change) or 1.0)
    return last + min(max(float(onward), 0.0), 1.0) * (last - earlier)


def _best_step_size(graphs: GraphPair, here: Floats, there: Floats) -> float:
    """The objective is a parabola along the way, so three of its values fix it."""
    start, middle, end = map(graphs.objective, (here, (here + there) / 2, there))
    curvature = 2 * (start + end - 2 * middle)
    slope = end - start - curvature
    # Between equal plans, rounding alone can bend the parabola.
    if curvature < -1e-12 * abs(start) and 0 <= slope <= -2 * curvature:
        return slope / (-2 * curvature)
    return 0.0 if start > end else 1.0


def _record(graphs: GraphPair, plan: Plan, state: Floats) -> Step:
    return Step(
        graphs.objective(state), plan.entropy(), state.astype(np.float32), plan.heaviest_columns()
    )


def _with_move(step: Step, direction: Direction, step_size: float) -> Step:
    if direction.inverse_temperature is None:
        return replace(step, step_size=step_size, assignment=direction.plan.heaviest_columns())
    potentials = direction.duals.astype(np.float32)
    return replace(
        step,
        step_size=step_size,
        potentials=potentials,
        inverse_temperature=direction.inverse_temperature,
    )


def _checked_seeds(source: Floats, target: Floats, seeds: Indices) -> Indices:
    if len(source) != len(target):
        raise InputError(f"The graphs must be of one size, not {len(source)} and {len(target)}.")
    if not (np.isfinite(source).all() and np.isfinite(target).all()):
        raise InputError("The graphs hold values that are not finite.")
    seeds = np.asarray(seeds, np.int64).reshape(-1, 2)
    in_range = ((seeds >= 0) & (seeds < len(source))).all()
    if not in_range or any(len(np.unique(side)) < len(seeds) for side in seeds.T):
        raise InputError("Seeds must be one-to-one pairs of nodes in the graphs.")
    return seeds
