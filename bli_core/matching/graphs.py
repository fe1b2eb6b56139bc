"""The two kinds of graph pair that can be matched, behind one interface."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores, multiply
from bli_core.kernels.topk import like_rows_together
from bli_core.matching.plan import Plan

# Similar nodes have the same likely matches, which stay in the cache if they are taken together.
GROUP_NODES = 128


class GraphPair(Protocol):
    """Two graphs of one size whose seeds are matched already.

    Plans match the free nodes `source_nodes` to `target_nodes`, in that order. The order is random,
    so that no tie can fall towards the order of the input. A plan's state is an affine image of it
    that determines the objective and the gradient.
    """

    @property
    def source_nodes(self) -> Indices: ...

    @property
    def target_nodes(self) -> Indices: ...

    def state(self, plan: Plan) -> Floats: ...

    def objective(self, state: Floats) -> float: ...

    def gradient(self, state: Floats) -> Scores: ...


@dataclass(frozen=True, eq=False)
class VectorGraphs:
    """The graphs X Xᵀ and Y Yᵀ, never built: the state is the small matrix M = Xᵀ P Y."""

    source_nodes: Indices
    target_nodes: Indices
    free_source: Floats
    free_target: Floats
    seed_state: Floats

    @classmethod
    def of(
        cls, source: Floats, target: Floats, seeds: Indices, rng: np.random.Generator
    ) -> "VectorGraphs":
        def shuffled(vectors: Floats, seeded: Indices) -> Indices:
            # Sorted along a random direction: the same vectors give the same order, in whatever
            # order they came.
            direction = rng.standard_normal(vectors.shape[1])
            free = _free_nodes(len(vectors), seeded, rng)
            free = free[np.argsort(vectors[free] @ direction, kind="stable")]
            return free[like_rows_together(vectors[free], GROUP_NODES)]

        rows, columns = shuffled(source, seeds[:, 0]), shuffled(target, seeds[:, 1])
        seed_state = source[seeds[:, 0]].T.astype(np.float64) @ target[seeds[:, 1]]
        return cls(rows, columns, source[rows], target[columns], seed_state)

    def state(self, plan: Plan) -> Floats:
        return self.seed_state + multiply(self.free_source.T, plan.times(self.free_target))

    def objective(self, state: Floats) -> float:
        return float(np.vdot(state, state) - np.vdot(self.seed_state, self.seed_state))

    def gradient(self, state: Floats) -> Scores:
        doubled = (2 * state).astype(self.free_source.dtype)
        return Scores.product(self.free_source, self.free_target, doubled)


@dataclass(frozen=True, eq=False)
class MatrixGraphs:
    """Any two weighted graphs, directed or not. The state is the plan itself."""

    source_nodes: Indices
    target_nodes: Indices
    free_source: Floats
    free_target: Floats
    seed_pull: Floats

    @classmethod
    def of(
        cls, source: Floats, target: Floats, seeds: Indices, rng: np.random.Generator
    ) -> "MatrixGraphs":
        a, b = np.asarray(source, np.float64), np.asarray(target, np.float64)
        a_seeds, b_seeds = seeds.T
        rows, columns = _free_nodes(len(a), a_seeds, rng), _free_nodes(len(b), b_seeds, rng)
        seed_pull = (
            a[rows][:, a_seeds] @ b[columns][:, b_seeds].T
            + a[a_seeds][:, rows].T @ b[b_seeds][:, columns]
        )
        return cls(rows, columns, a[np.ix_(rows, rows)], b[np.ix_(columns, columns)], seed_pull)

    def state(self, plan: Plan) -> Floats:
        return plan.times(np.eye(plan.size))

    def objective(self, state: Floats) -> float:
        return float(np.vdot(state, self.seed_pull + self.free_source @ state @ self.free_target.T))

    def gradient(self, state: Floats) -> Scores:
        a, b = self.free_source, self.free_target
        return Scores.of(self.seed_pull + a @ state @ b.T + a.T @ state @ b)


def _free_nodes(count: int, seeded: Indices, rng: np.random.Generator) -> Indices:
    return rng.permutation(np.setdiff1d(np.arange(count), seeded))
