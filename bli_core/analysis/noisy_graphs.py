"""How much FAQ's and GOAT's answers on two noisy copies of a graph depend on node order."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.matching.directions import DirectionRule, SoftDirection, hard_direction
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.retrieval.pairs import forward_pairs

NODES = 30
DENSITY = 0.2
SHUFFLES = 12
DIRECTIONS: dict[str, DirectionRule] = {"sgm": hard_direction, "goat": SoftDirection()}


def correlated_graphs(
    correlation: float, rng: np.random.Generator, nodes: int = NODES
) -> tuple[Floats, Floats]:
    """Two undirected random graphs of one density, whose edges have this Pearson correlation."""
    first, fresh = rng.random((2, nodes, nodes)) < DENSITY
    second = np.where(rng.random((nodes, nodes)) < correlation, first, fresh)
    a, b = (np.triu(edges, 1).astype(np.float64) for edges in (first, second))
    return a + a.T, b + b.T


@dataclass(frozen=True, eq=False)
class Reruns:
    """One method on one pair of graphs, once a shuffle. Node i's true match is node i.

    `permutations` is (shuffles, nodes), and its first `seeds` columns were given.
    """

    permutations: Indices
    seeds: int
    step_sizes: tuple[Floats, ...]

    @property
    def percent_right(self) -> Floats:
        right = self.permutations == np.arange(self.permutations.shape[1])
        percent: Floats = 100 * right[:, self.seeds :].mean(axis=1)
        return percent

    @property
    def distinct_answers(self) -> int:
        return len(np.unique(self.permutations, axis=0))

    @property
    def steps(self) -> int:
        return sum(map(len, self.step_sizes))

    @property
    def fractional_steps(self) -> int:
        return sum(int(((sizes > 0) & (sizes < 1)).sum()) for sizes in self.step_sizes)


@dataclass(frozen=True, eq=False)
class ShuffleTrial:
    """Two adjacency matrices, and the reruns on them by method name."""

    source: Floats
    target: Floats
    reruns: dict[str, Reruns]


def shuffle_trial(correlation: float, seeds: int, draw: int) -> ShuffleTrial:
    """Match the pair of graphs numbered `draw`. Both methods get the same node orders."""
    source, target = correlated_graphs(correlation, np.random.default_rng(draw))
    given = forward_pairs(np.arange(seeds))
    reruns = {}
    for method, direction in DIRECTIONS.items():
        # The solver shuffles the free nodes with its generator, and uses it for nothing else.
        matchings = [
            FrankWolfe(direction).match_graphs(source, target, given, np.random.default_rng(order))
            for order in range(SHUFFLES)
        ]
        reruns[method] = Reruns(
            np.array([matching.permutation for matching in matchings]),
            seeds,
            tuple(np.array([s.step_size for s in each.trace.steps[1:]]) for each in matchings),
        )
    return ShuffleTrial(source, target, reruns)
